// Package output reads the results of an analysis: a study's values, tables in
// CSV, XLSX and JSON files, and what statistical programs print.
//
// Whatever is laid out in rows and columns becomes a sheet (sheet.go), which is
// kept only if it is not a table of records (records.go). Console output is cut
// into sheets and named numbers by its layout alone (console.go).
package output

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/stats/printed"
)

// Block is the results that were written together: a file's table, one analysis
// of a study, or the output of one command.
type Block struct {
	File  string
	Sheet string // of a workbook
	Title string // words that describe it, which are never quoted
	Rows  []Row
}

// Row is the numbers that belong together, as an estimate and its p-value do.
type Row struct {
	Keys   []string // that name it, the most particular last
	Words  string   // other words that describe it
	Path   string   // in a study or a JSON file
	Values []Value
	// IsDoubtful means that nothing shows it to be a result and not a record, so
	// that its names are never quoted.
	IsDoubtful bool
	// IsShown marks a row that a console printed, unless it is a numbered line of a dataset.
	IsShown bool
	// IsTally marks counts that a command made, which are no record's values whatever their labels are.
	IsTally bool

	isNamed bool // it is a line such as "t = 2.1, df = 18"
}

// Value is one result.
type Value struct {
	X float64
	// Low and High bound what it was before it was rounded for printing.
	Low, High float64
	quantity.Name
	Heading string
	// Printed is set if it is taken from the text of a study's report.
	Printed *mention.Mention
	Line    int32
	column  uint16 // of its sheet
	// Part counts the numbers before it under the same heading, as in "12 (34%)".
	Part uint8
	// IsOfRatio marks a limit of a ratio, which is not to be exponentiated again.
	IsOfRatio bool
	// IsBound marks a result such as "<2e-16".
	IsBound bool
	// IsDerived marks a number that is not in the output but follows from it, in a
	// way that the author need not have used.
	IsDerived bool
}

// IsWhole reports whether v may be a count.
func (v *Value) IsWhole() bool { return v.Low == v.High && v.X == math.Trunc(v.X) }

// IsComputed reports whether v has more digits than anyone measures.
func (v *Value) IsComputed() bool { return v.Low < v.High && v.High-v.Low < 1e-5*math.Abs(v.X) }

// Where names a value's file and line, or its path, and then the value itself.
func (b *Block) Where(row *Row, v *Value) string {
	const longest = 40
	place := b.File
	switch {
	case b.Sheet != "":
		place += fmt.Sprintf(", sheet %s, row %d", b.Sheet, v.Line)
	case v.Line > 0:
		place += ":" + strconv.Itoa(int(v.Line))
	}
	if row.IsDoubtful {
		return place
	}
	if v.Printed != nil {
		return strings.TrimSuffix(place+": "+row.Path+", "+v.Heading, ", ")
	}
	if v.Line == 0 {
		return place + ": " + strings.TrimPrefix(row.Path+"."+v.Heading, ".")
	}
	var names []string
	for _, name := range append(row.Keys[:len(row.Keys):len(row.Keys)], v.Heading) {
		if name != "" {
			names = append(names, english.Shorten(strings.ReplaceAll(name, "\n", " "), longest))
		}
	}
	return strings.TrimSuffix(place+": "+strings.Join(names, ", "), ": ")
}

// withWords adds a line to a description, as far as that stays short.
func withWords(description, line string) string {
	const longestLine, longest = 200, 1500
	if len(description) >= longest || line == "" {
		return description
	}
	return description + "\n" + english.Shorten(line, longestLine)
}

// exact returns a value that was not rounded.
func exact(x float64) Value { return Value{X: x, Low: x, High: x} }

// valueOf returns the value of a printed number. A percentage keeps its digits,
// since output that prints 92.2% and output that prints 92.2 mean the same.
func valueOf(n printed.Number) (Value, bool) {
	scale := 1.0
	if n.IsPercent() {
		scale = 100
	}
	v := exact(n.Value.Float() * scale)
	if !n.IsWhole() {
		low, high := n.Range()
		v.Low, v.High, v.IsBound = low.Float()*scale, high.Float()*scale, n.Relation != printed.Equal
	}
	if math.IsInf(v.Low, -1) && v.X > 0 {
		v.Low = 0
	}
	return v, !math.IsNaN(v.X) && !math.IsInf(v.X, 0)
}

// plainValue reads a number as programs write it, faster than package printed.
func plainValue(text string) (Value, bool) {
	if text == "" || text[len(text)-1] > '9' || text[0] > '9' || strings.ContainsAny(text, "x_") {
		return Value{}, false
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return Value{}, false
	}
	digits, power := text, 0
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		digits = text[:at]
		power, _ = strconv.Atoi(text[at+1:]) // ParseFloat has checked it
	}
	_, fraction, hasPoint := strings.Cut(digits, ".")
	if !hasPoint && power >= 0 {
		return exact(x), true
	}
	half := max(math.Pow10(power-len(fraction))/2, 1e-15*math.Abs(x))
	return Value{X: x, Low: x - half, High: x + half}, true
}
