package dataset

import (
	"context"
	"strconv"
	"strings"

	"mkreport/stats/wide"
)

// chunkRows is the size of the jobs of a scan. It does not depend on the cores.
const chunkRows = 1 << 14

// marks is a set of decimal marks.
type marks uint8

const (
	point marks = 1 << iota
	comma
)

// reading says which cells of a field a scan reads as numbers.
type reading struct {
	skip    bool
	numbers bool  // if not, every cell is a word
	marks   marks // the decimal marks that a number may have
}

// scanned holds a field's cells. Each is either a plain number or a word, which
// is any other text. Memory that is never written costs nothing, so a column
// pays for only one of floats and codes unless it has both kinds.
type scanned struct {
	floats []float64
	codes  []int32 // 0 for a plain number, else 1 + an index into words
	words  []word  // in order of appearance
	tally
}

// word is a distinct text of a field.
type word struct {
	text  string
	first int // row
}

// tally describes the plain numbers of a field.
type tally struct {
	numbers int
	sure    marks // seen where they can only be decimal marks
	unsure  marks // seen as in 1,200, where they might group thousands
}

// chunk is what one job finds in one field.
type chunk struct {
	tally
	codeOf map[string]int32
	words  []word
}

func (c *chunk) code(text []byte, row int) int32 {
	code, ok := c.codeOf[string(text)]
	if !ok {
		if c.codeOf == nil {
			c.codeOf = map[string]int32{}
		}
		c.words = append(c.words, word{string(text), row})
		code = int32(len(c.words))
		c.codeOf[c.words[code-1].text] = code
	}
	return code
}

// scan reads the fields of the records. It also returns the rows that are short.
func (l *layout) scan(ctx context.Context, records []offset, readings []reading) ([]scanned, []int, error) {
	fields := make([]scanned, len(readings))
	for i, r := range readings {
		if !r.skip {
			fields[i] = scanned{floats: make([]float64, len(records)), codes: make([]int32, len(records))}
		}
	}
	jobs := (len(records) + chunkRows - 1) / chunkRows
	chunks, short := make([][]chunk, jobs), make([][]int, jobs)
	err := inParallel(ctx, jobs, func(job int) error {
		chunks[job] = make([]chunk, len(readings))
		for row := job * chunkRows; row < min((job+1)*chunkRows, len(records)); row++ {
			width, end := l.scanRow(records[row], row, readings, fields, chunks[job])
			if width < len(readings) {
				short[job] = append(short[job], row)
			}
			if err := l.checkRest(records[row], end); err != nil {
				return err
			}
		}
		for i := range chunks[job] {
			chunks[job][i].codeOf = nil
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	var shortRows []int
	for _, rows := range short {
		shortRows = append(shortRows, rows...)
	}
	return fields, shortRows, inParallel(ctx, len(fields), func(field int) error {
		fields[field].merge(chunks, field)
		return nil
	})
}

// scanRow returns how many of the fields the row has, and where the last ends.
func (l *layout) scanRow(start offset, row int, readings []reading, fields []scanned, chunks []chunk) (width, end int) {
	text, separator := l.text, l.separator
	inline := point | comma // the marks that can stand in a cell without quotes
	if separator == ',' {
		inline = point
	}
	end = int(start) - 1
	for field, r := range readings {
		var content []byte
		if field == 0 || !l.endsRow(end) {
			width++
			i := end + 1
			if r.numbers {
				x, length, seen := plainNumber(text[i:], r.marks&inline)
				if end = i + length; length > 0 && end < len(text) && (text[end] == separator || text[end] == '\n') {
					fields[field].floats[row] = x
					chunks[field].add(seen)
					continue
				}
			}
			content, end = l.cell(i)
		}
		if r.numbers {
			if x, length, seen := plainNumber(content, r.marks); length > 0 && length == len(content) {
				fields[field].floats[row] = x
				chunks[field].add(seen)
				continue
			}
		}
		if !r.skip {
			fields[field].codes[row] = chunks[field].code(content, row)
		}
	}
	return width, end
}

// checkRest refuses a row that holds something beyond the last field.
func (l *layout) checkRest(row offset, end int) error {
	for field := len(l.names); !l.endsRow(end); field++ {
		var content []byte
		if content, end = l.cell(end + 1); tidy(string(content)) != "" {
			return l.locate(row, field, errBeyondHeader(tidy(string(content)), l))
		}
	}
	return nil
}

// merge joins the chunks of a field, and renumbers its codes to match.
func (s *scanned) merge(chunks [][]chunk, field int) {
	codeOf := map[string]int32{}
	for job := range chunks {
		c := &chunks[job][field]
		s.numbers, s.sure, s.unsure = s.numbers+c.numbers, s.sure|c.sure, s.unsure|c.unsure
		if len(c.words) == 0 {
			continue
		}
		recode := make([]int32, len(c.words)+1)
		for i, w := range c.words {
			w.text = tidy(w.text)
			if recode[i+1] = codeOf[w.text]; recode[i+1] == 0 {
				s.words = append(s.words, w)
				recode[i+1] = int32(len(s.words))
				codeOf[w.text] = recode[i+1]
			}
		}
		codes := s.codes[job*chunkRows : min((job+1)*chunkRows, len(s.codes))]
		for i, code := range codes {
			if code != 0 {
				codes[i] = recode[code]
			}
		}
	}
}

// markSeen is a decimal mark in one number: a set of sure marks, and above it
// a set of unsure ones.
type markSeen uint8

const unsureShift = 2

func (t *tally) add(seen markSeen) {
	t.numbers++
	t.sure |= marks(seen) & (point | comma)
	t.unsure |= marks(seen >> unsureShift)
}

// exactDigits is how many decimal digits a float64 always holds.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// plainNumber reads a number such as -12.5 or 3e-04 at the start of text. Its
// length is 0 if there is none, or if it might be an identifier, as 007 and
// integers too long for a float64 might.
func plainNumber(text []byte, allowed marks) (x float64, length int, seen markSeen) {
	if len(text) == 0 {
		return 0, 0, 0
	}
	start, sign := 0, 1.0
	if text[0] == '-' {
		start, sign = 1, -1
	}
	var digits uint64
	i := start
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		digits = digits*10 + uint64(text[i]-'0')
	}
	whole, decimals := i-start, 0
	if whole == 0 || whole > exactDigits || whole > 1 && text[start] == '0' {
		return 0, 0, 0
	}
	if i+1 < len(text) && text[i+1]-'0' < 10 {
		if text[i] == '.' {
			seen = markSeen(allowed & point)
		} else if text[i] == ',' {
			seen = markSeen(allowed & comma)
		}
	}
	if seen != 0 {
		for i++; i < len(text) && text[i]-'0' < 10; i++ {
			digits = digits*10 + uint64(text[i]-'0')
		}
		decimals = i - start - whole - 1
	}
	if whole+decimals > exactDigits || i < len(text) && text[i]|0x20 == 'e' {
		x, length = longNumber(text, i)
		return x, length, seen
	}
	if decimals == 3 && whole <= 3 && text[start] != '0' {
		seen <<= unsureShift
	}
	// Both operands are exact, so the quotient is correctly rounded.
	return sign*float64(int64(digits))/powersOfTen[decimals] + 0, i, seen
}

// longNumber finishes a number that has many digits, or an exponent at end.
func longNumber(text []byte, end int) (float64, int) {
	if end < len(text) && text[end]|0x20 == 'e' {
		if end++; end < len(text) && (text[end] == '-' || text[end] == '+') {
			end++
		}
		for end < len(text) && text[end]-'0' < 10 {
			end++
		}
	}
	x, err := strconv.ParseFloat(strings.Replace(string(text[:end]), ",", ".", 1), 64)
	if err != nil || !wide.IsNormal(x) {
		return 0, 0
	}
	return x, end
}
