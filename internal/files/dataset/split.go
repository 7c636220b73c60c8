package dataset

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"mkreport/internal/base/english"
	"mkreport/internal/files/spelling"
	"mkreport/stats/printed"
	"mkreport/stats/result"
)

// Split parts cells as journals print them, such as "0.04** (0.02)",
// "1.85 [1.20, 2.85]", "1.85 (1.20–2.85)", "12.1 ± 3.4" or "23/80", into one
// column for each of names. An empty cell is missing in all of them.
func Split(column *result.Column, names []string) ([]*result.Column, error) {
	parts := make([]*partOrigin, len(names))
	for i := range parts {
		parts[i] = &partOrigin{whole: column, texts: make([]string, column.Len()), numbers: make([]printed.Number, column.Len())}
	}
	cells := make([]result.Builder, len(names))
	for row := range column.Len() {
		if column.At(row).Kind() == result.KindUndefined {
			for i := range cells {
				cells[i].Append(result.Value{})
			}
			continue
		}
		texts, numbers := splitCell(column.Text(row), len(names))
		if texts == nil {
			return nil, column.Errorf(row, "%q in column %q does not split into the %s %s; correct it, or write `missing: [%[1]q]` if it means no value",
				column.Text(row), column.Name, english.Count(len(names), "number"), strings.Join(names, ", "))
		}
		for i, n := range numbers {
			parts[i].texts[row], parts[i].numbers[row] = texts[i], n
			if n.Relation == printed.Equal {
				cells[i].Append(result.Number(n.Value))
			} else {
				cells[i].Append(result.Text(texts[i]))
			}
		}
	}
	columns := make([]*result.Column, len(names))
	for i, name := range names {
		columns[i] = cells[i].Column(name)
		columns[i].Origin, columns[i].Private = parts[i], column.Private
	}
	return columns, nil
}

// splitCell returns the numbers of a cell, or nil unless it has count of them. A
// comma may part them, or stand inside them; the count tells which.
func splitCell(text string, count int) ([]string, []printed.Number) {
	for _, try := range []struct {
		commaParts bool
		notation   spelling.Notation
	}{{false, spelling.Notation{}}, {false, spelling.Notation{DecimalComma: true}}, {true, spelling.Notation{}}} {
		var texts []string
		var numbers []printed.Number
		for _, piece := range pieces(text, try.commaParts) {
			if n, err := try.notation.Parse(piece); err == nil {
				texts, numbers = append(texts, piece), append(numbers, n)
			} else if strings.ContainsFunc(piece, spelling.IsDigit) {
				texts = nil
				break
			}
		}
		if len(texts) == count {
			return texts, numbers
		}
	}
	return nil, nil
}

// pieces cuts a cell at brackets, at words, and at the signs that join numbers.
func pieces(text string, commaParts bool) []string {
	text = strings.NewReplacer("+/-", "±", "+-", "±", " to ", ";").Replace(withoutLevel(text))
	var cut []string
	var piece []rune
	runes := []rune(text)
	for i, r := range runes {
		after := rune(0)
		if i+1 < len(runes) {
			after = runes[i+1]
		}
		ended := endsNumber(piece)
		switch {
		case strings.ContainsRune("()[];:=±/", r), r == ',' && (commaParts || !spelling.IsDigit(after)), strings.ContainsRune("-–—−", r) && ended,
			unicode.IsLetter(r) && (!ended || !strings.ContainsRune("eEx", r) || unicode.IsLetter(after)):
			cut, piece = append(cut, strings.TrimSpace(string(piece))), nil
		default:
			piece = append(piece, r)
		}
	}
	return append(cut, strings.TrimSpace(string(piece)))
}

// endsNumber reports whether a dash after piece would join a range, and not be a sign.
func endsNumber(piece []rune) bool {
	for i := len(piece) - 1; i >= 0; i-- {
		if piece[i] != ' ' {
			return spelling.IsDigit(piece[i]) || piece[i] == '%'
		}
	}
	return false
}

// withoutLevel removes the "95%" of "95% CI", which is not one of a cell's numbers.
func withoutLevel(text string) string {
	for _, name := range []string{"% CI", "%CI", "% CrI", "%-CI"} {
		if before, after, ok := strings.Cut(text, name); ok {
			return strings.TrimRight(strings.TrimSuffix(before, " "), "0123456789.") + ";" + after
		}
	}
	return text
}

// partOrigin is the origin of one of the numbers in each cell of a column.
type partOrigin struct {
	whole   *result.Column
	texts   []string
	numbers []printed.Number
}

func (o *partOrigin) Text(row int) string { return o.texts[row] }

func (o *partOrigin) Printed(row int) (printed.Number, error) {
	if o.texts[row] == "" {
		return printed.Number{}, fmt.Errorf("the cell of column %q is %s", o.whole.Name, cmp.Or(o.whole.Text(row), "empty"))
	}
	return o.numbers[row], nil
}

func (o *partOrigin) Locate(row int, problem error) error { return o.whole.Locate(row, problem) }
