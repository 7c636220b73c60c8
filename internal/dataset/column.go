package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"mkreport/stats/printed"
	"mkreport/stats/result"
)

// class is what a word turns out to be.
type class uint8

const (
	missing class = iota
	marker        // a usual sign of a missing value, other than NA
	number
	bound      // such as <0.001
	identifier // digits that are no quantity
	truth
	date
	label
	classes
)

func isMissing(text string) bool { return text == "" || text == "NA" }

func (d *draft) classify(text string) (class, result.Value) {
	if isMissing(text) || slices.ContainsFunc(d.options.Missing, func(m string) bool { return tidy(m) == text }) {
		return missing, result.Value{}
	}
	if d.asText {
		return label, result.Text(text)
	}
	if len(text) <= len("-infinity") {
		switch strings.ToLower(text) {
		case "n/a", "#n/a", "n.a.", "na", "<na>", "nan", "null", ".", `\n`:
			return marker, result.Value{}
		case "true", "wahr", "vrai":
			return truth, result.Bool(true)
		case "false", "falsch", "faux":
			return truth, result.Bool(false)
		case "inf", "+inf", "infinity", "∞":
			return number, result.Float(math.Inf(1))
		case "-inf", "-infinity", "-∞", "−∞":
			return number, result.Float(math.Inf(-1))
		}
	}
	// Among numbers with decimals, 05 is only padded.
	if isDigits(text) && (len(text) > exactDigits || len(text) > 1 && text[0] == '0') && d.sure|d.unsure == 0 && !d.listed(d.options.Numbers) {
		return identifier, result.Text(text)
	}
	if x, ok := d.notation.plain(text); ok {
		return number, result.Float(x)
	}
	if r := parseDate(text); r.isSure() {
		return date, result.Date(r.days[0])
	} else if r.orders != 0 {
		return date, result.Text(text)
	}
	if mayBeNumber(text) {
		if n, err := d.notation.parse(text); err == nil && n.Relation == printed.Equal {
			return number, result.Number(n.Value)
		} else if err == nil {
			return bound, result.Text(text)
		}
	}
	return label, result.Text(text)
}

// census is the words of a column by class.
type census struct {
	classes []class
	values  []result.Value
	count   [classes]int
	first   [classes]word
}

func (d *draft) census() *census {
	if d.counted != nil {
		return d.counted
	}
	c := &census{classes: make([]class, len(d.words)), values: make([]result.Value, len(d.words))}
	for i, w := range d.words {
		kind, value := d.classify(w.text)
		if c.classes[i], c.values[i] = kind, value; c.count[kind] == 0 {
			c.first[kind] = w
		}
		c.count[kind]++
	}
	d.counted = c
	return c
}

// holdsLabels reports whether the column is text, though some cells may spell
// numbers: it has identifiers, more distinct words than numbers, or is a scale
// such as 0, 1, 2, 3+ or <18, 18–64, ≥65.
func (d *draft) holdsLabels() bool {
	c := d.census()
	if c.count[identifier] > 0 || c.count[bound] > 0 && d.numbers+c.count[number] == 0 {
		return true
	}
	if c.count[label] == 0 {
		return false
	}
	const mostInScale = 20
	others := c.count[number] + c.count[bound] + c.count[truth] + c.count[date]
	plain := map[float64]bool{}
	for row := 0; d.numbers > 0 && row < len(d.codes) && len(plain) <= max(c.count[label], mostInScale); row++ {
		if d.codes[row] == 0 {
			plain[d.floats[row]] = true
		}
	}
	others += len(plain)
	top, open := strings.CutSuffix(c.first[label].text, "+")
	end, err := strconv.ParseFloat(top, 64)
	for x := range plain {
		open = open && x < end
	}
	return c.count[label] > others || c.count[label] == 1 && open && err == nil && others <= mostInScale
}

// column types the cells.
func (d *draft) column() *result.Column {
	c := d.census()
	numbers := d.numbers + c.count[number] + c.count[bound]
	if d.numbers == 0 && (d.asText || d.holdsLabels()) {
		return d.finish(d.labels(c))
	}
	kind, main := result.KindNumber, number
	switch {
	case c.count[date] > numbers:
		kind, main = result.KindDate, date
		d.readDates(c)
	case c.count[truth] > 0 && numbers == 0:
		kind, main = result.KindBool, truth
	default:
		d.checkAmounts(c)
	}
	if c.count[marker] > 0 {
		d.notef("%q counts as missing", c.first[marker].text)
	}
	d.blankMissingNumbers()
	compact := main == number || d.numbers == 0
	if !compact {
		d.doubtStray(slices.Index(d.codes, 0), kind)
	}
	for i, class := range c.classes {
		if class != main && class > marker {
			d.doubtStray(d.words[i].first, kind)
		}
		x, isNumber := c.values[i].Number()
		compact = compact && (class <= marker || class == main && isNumber && x.FitsFloat())
	}
	if compact {
		return d.finish(result.Measures(d.name, kind, d.measures(c)))
	}
	var cells result.Builder
	for row, code := range d.codes {
		if code == 0 {
			cells.Append(result.Float(d.floats[row]))
		} else {
			cells.Append(c.values[code-1])
		}
	}
	return d.finish(cells.Column(d.name))
}

func (d *draft) doubtStray(row int, kind result.Kind) {
	if d.doubt != nil {
		return
	}
	text := d.Text(row)
	if kind == result.KindNumber && looksNumeric(text) {
		if n, err := d.notation.parse(text); err == nil && n.Relation != printed.Equal {
			d.doubtf(row, "is a bound, not a number; say what it stands for with `recode: {%s: {%q: VALUE}}`, or write `text: [%[1]s]`", d.name, text)
		} else {
			d.doubtf(row, "has another decimal mark than the rest; correct it, or set `decimal` to the right one")
		}
	}
	advice := ""
	if line := d.grid.line(d.records[row]); row <= 1 && !strings.ContainsFunc(text, isDigit) && !slices.ContainsFunc(d.grid.cells(d.records[row]), looksMeasured) {
		advice = fmt.Sprintf(", `header: %d` if this row names the columns, `skip: [%[1]d]` if it gives their units", line)
	}
	d.doubtf(row, "is not %v, as the rest are; correct it, or write `missing: [%q]` if it means no value%s, or `text: [%s]` if the column holds labels", kind, text, advice, d.name)
}

// blankMissingNumbers applies codes such as -99, however they are spelled.
func (d *draft) blankMissingNumbers() {
	for _, text := range d.options.Missing {
		code, err := d.notation.parse(tidy(text))
		if err != nil || code.Relation != printed.Equal || d.numbers == 0 {
			continue
		}
		for row, x := range d.floats {
			if x == code.Value.Float() {
				d.floats[row] = math.NaN()
			}
		}
	}
}

// measures fills the words' values in among the plain numbers.
func (d *draft) measures(c *census) []float64 {
	if len(d.words) == 0 {
		return d.floats
	}
	values := make([]float64, len(c.values))
	for i, v := range c.values {
		values[i] = math.NaN()
		if x, ok := v.Number(); ok {
			values[i] = x.Float()
		}
	}
	for row, code := range d.codes {
		if code != 0 {
			d.floats[row] = values[code-1]
		}
	}
	return d.floats
}
