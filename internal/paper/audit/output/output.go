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
	"slices"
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

func (b *Block) settle() {
	b.restoreZeros()
	for i := range b.Rows {
		b.Rows[i].settle()
	}
	b.shareResidualDF()
}

func (r *Row) has(kind quantity.Kind) bool {
	return slices.ContainsFunc(r.Values, func(v Value) bool { return v.Kind == kind })
}

// shareResidualDF gives each F test of an analysis of variance the degrees of
// freedom of the row below that has no test of its own.
func (b *Block) shareResidualDF() {
	var residual []Value
	for i := len(b.Rows) - 1; i >= 0; i-- {
		row := &b.Rows[i]
		var degrees []Value
		for _, v := range row.Values {
			if v.Kind == quantity.DF {
				degrees = append(degrees, v)
			}
		}
		switch {
		case len(degrees) != 1:
			residual = nil
		case !row.has(quantity.P):
			residual, degrees[0].Heading = degrees, "residual "+degrees[0].Heading
		case residual != nil && row.Values[0].Kind != quantity.Estimate:
			row.Values = append(row.Values, residual[0])
		}
	}
}

// settle corrects the kinds of a row's values by the values themselves, and by
// one another.
func (r *Row) settle() {
	r.nameShares()
	var has [quantity.Kinds]bool
	for i := range r.Values {
		v := &r.Values[i]
		if v.Kind.IsPair() && i+1 < len(r.Values) && r.Values[i+1].Kind == v.Kind {
			v.Kind, r.Values[i+1].Kind = v.Kind.Ends()
		}
		if i+1 < len(r.Values) {
			nameByNeighbour(v, &r.Values[i+1])
		}
		if v.Kind == quantity.Unknown && !v.IsWhole() && i+1 < len(r.Values) {
			v.Kind = r.Values[i+1].Kind.Centre()
		}
		if v.Kind == quantity.Estimate && isRatio(r.Values[i:]) {
			v.Kind = quantity.Ratio
		} else if v.Kind == quantity.Ratio && v.X < 0 {
			v.Kind = quantity.Estimate // its logarithm
		}
		has[v.Kind] = true
		// Low, medium and high are levels, and not limits around an estimate.
		if i > 1 && v.Kind == quantity.Upper && r.Values[i-2].Kind == quantity.Lower && r.Values[i-1].Kind == quantity.Unknown && (r.Values[i-1].X-r.Values[i-2].X)*(v.X-r.Values[i-1].X) < 0 {
			v.Name, r.Values[i-2].Name = quantity.Name{}, quantity.Name{}
		}
	}
	for i := range r.Values {
		v := &r.Values[i]
		switch {
		case v.Kind == quantity.P && (v.X < 0 || v.X > 1),
			v.Kind == quantity.Count && v.X != math.Trunc(v.X),
			v.Kind == quantity.Correlation && math.Abs(v.X) > 1,
			v.Kind == quantity.Lower && !has[quantity.Upper], v.Kind == quantity.Upper && !has[quantity.Lower]:
			v.Name = quantity.Name{}
		case v.Kind == quantity.P && i > 0 && r.Values[i-1].IsWhole() && strings.HasSuffix(v.Heading, "p") && len(v.Heading) > 3 && strings.HasPrefix(r.Values[i-1].Heading, v.Heading[:len(v.Heading)-2]):
			v.Kind = quantity.Share // as "died_p" is beside "died"
		case (v.Symbol == "deviance" || v.Heading == "L.Ratio") && i+1 < len(r.Values) && r.Values[i+1].Kind == quantity.P:
			v.Name = quantity.Name{Kind: quantity.Statistic, Symbol: "chi2"}
		case v.Kind == quantity.Upper && i > 1 && r.Values[i-1].Kind == quantity.Lower && r.Values[i-2].Kind == quantity.Median && !censusOf([]string{v.Heading}).isOfInterval():
			r.Values[i-1].Kind, v.Kind = quantity.From, quantity.To // they may be quartiles
		case v.Kind == quantity.Count:
			v.Low, v.High = v.X, v.X
		case v.Kind == quantity.Upper && i > 0 && r.Values[i-1].Kind == quantity.Lower:
			const farthest = 16 // that an estimate stands from its limits
			v.IsOfRatio = areOfRatio(r.Values[i-1].X, v.X, r.Values[max(0, i-farthest):min(len(r.Values), i+farthest)])
			r.Values[i-1].IsOfRatio = v.IsOfRatio
		}
	}
	if has[quantity.SE] && !has[quantity.Lower] {
		r.addWaldLimits()
	}
}

// nameByNeighbour names two values by endings that mean little alone, as in "sens_l" and "sens_u".
func nameByNeighbour(v, next *Value) {
	if stem, ok := strings.CutSuffix(v.Heading, "_l"); ok && next.Heading == stem+"_u" {
		v.Name, next.Name = quantity.Name{Kind: quantity.Lower}, quantity.Name{Kind: quantity.Upper}
	} else if stem, ok := strings.CutSuffix(next.Heading, "_err"); ok && stem == v.Heading {
		next.Name = quantity.Name{Kind: quantity.SE}
	}
}

// nameShares calls a row's values shares if they add up to 1 or to 100, without their count or their total.
func (r *Row) nameShares() {
	var parts []*Value
	low, high, isCounts := 0.0, 0.0, true
	for i := range r.Values {
		v := &r.Values[i]
		isLevel := v.Kind == quantity.Unknown || slices.Contains([]string{"no", "low", "high"}, strings.ToLower(v.Heading))
		switch {
		case v.Symbol == "n", v.X == 100:
		case v.X < 0 || !isLevel:
			return
		default:
			parts, low, high, isCounts = append(parts, v), low+v.Low, high+v.High, isCounts && v.IsWhole()
		}
	}
	reaches := func(total float64) bool { return low <= total*(1+1e-9) && total*(1-1e-9) <= high }
	if !isCounts && len(parts) > 1 && (reaches(1) || reaches(100)) {
		for _, v := range parts {
			v.Kind = quantity.Share
		}
	}
}

// areOfRatio reports whether two limits hold a ratio of their row and no other
// estimate, or are centred on an estimate only once their logarithms are taken.
func areOfRatio(lower, upper float64, row []Value) bool {
	holds := func(kind quantity.Kind) bool {
		return slices.ContainsFunc(row, func(e Value) bool { return e.Kind == kind && lower < e.X && e.X < upper })
	}
	return lower > 0 && (holds(quantity.Ratio) && !holds(quantity.Estimate) || slices.ContainsFunc(row, func(e Value) bool {
		return e.Kind == quantity.Estimate && math.Abs(math.Log(lower*upper)/2-e.X) < math.Log(upper/lower)/20 && math.Abs((lower+upper)/2-e.X) > (upper-lower)/4
	}))
}

// isRatio reports whether an estimate is exponentiated, as the error and statistic after it show, or else its limits.
func isRatio(v []Value) bool {
	const farthest = 4
	if len(v) >= 3 && v[1].Kind == quantity.SE && v[2].Kind == quantity.Statistic {
		product := v[1].X * v[2].X
		return math.Abs(math.Log(v[0].X)-product) < math.Abs(v[0].X-product)/20
	}
	for i := 1; i <= farthest && i+1 < len(v) && v[i].Kind != quantity.SE; i++ {
		if v[i].Kind == quantity.Lower && v[i+1].Kind == quantity.Upper {
			return v[i].X > 0 && math.Abs(math.Sqrt(v[i].X*v[i+1].X)-v[0].X) < math.Abs((v[i].X+v[i+1].X)/2-v[0].X)/20
		}
	}
	return false
}

// addWaldLimits adds the 95% limits that authors work out from an estimate and its error.
func (r *Row) addWaldLimits() {
	const critical = 1.959964
	for i := 1; i < len(r.Values); i++ {
		estimate, se := r.Values[0], r.Values[i]
		if se.Kind != quantity.SE {
			continue
		}
		if before := r.Values[i-1]; before.Kind != quantity.Ratio {
			estimate = before
		}
		if estimate.Kind != quantity.Estimate && estimate.Kind != quantity.Mean {
			return
		}
		lower, upper := estimate, estimate
		lower.Kind, upper.Kind, lower.IsDerived, upper.IsDerived = quantity.Lower, quantity.Upper, true, true
		lower.Heading, upper.Heading = estimate.Heading+" − 1.96 SE", estimate.Heading+" + 1.96 SE"
		lower.X, lower.Low, lower.High = estimate.X-critical*se.X, estimate.Low-critical*se.High, estimate.High-critical*se.Low
		upper.X, upper.Low, upper.High = estimate.X+critical*se.X, estimate.Low+critical*se.Low, estimate.High+critical*se.High
		r.Values = append(r.Values, lower, upper)
		return
	}
}
