package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/base/memory"
	"mkreport/internal/files/spelling"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// class is what a word turns out to be.
type class uint8

const (
	missing class = iota
	failed        // the error of a spreadsheet's formula
	marker        // a usual sign of a missing value, other than NA
	number
	bound      // such as <0.001
	identifier // digits that are no quantity
	truth
	date
	label
	classes
)

// classify also returns the word's value as a number, which is NaN if it has
// none, or if it is a date that depends on the order of its parts.
func (d *draft) classify(text string) (class, wide.Number) {
	none := wide.New(math.NaN())
	switch {
	case text == "", text == "NA" && !d.asText,
		slices.ContainsFunc(d.options.Missing, func(m string) bool { return spelling.Tidy(m) == text }):
		return missing, none
	case spelling.IsFormulaError(text) && !slices.Contains(d.levels, text):
		return failed, none
	case d.asText:
		return label, none
	}
	if len(text) <= len("-infinity") && !spelling.IsDigit(rune(text[len(text)-1])) {
		switch strings.ToLower(text) {
		case "n/a", "n.a.", "na", "<na>", "nan", "null", ".", `\n`:
			return marker, none
		case "true", "wahr", "vrai":
			return truth, wide.One
		case "false", "falsch", "faux":
			return truth, wide.Number{}
		case "inf", "+inf", "infinity", "∞":
			return number, wide.New(math.Inf(1))
		case "-inf", "-infinity", "-∞", "−∞":
			return number, wide.New(math.Inf(-1))
		}
	}
	// Among numbers with decimals, 05 is only padded.
	if spelling.IsDigits(text) && (len(text) > spelling.ExactDigits || len(text) > 1 && text[0] == '0') && d.seen.Marks() == 0 && !listed(d.options.Numbers, d.name) {
		return identifier, none
	}
	if x, ok := d.notation.Plain(text); ok {
		return number, wide.New(x)
	}
	if listed(d.options.Numbers, d.name) {
		if seconds, ok := spelling.Clock(text); ok {
			return number, wide.New(seconds)
		}
	}
	if r := spelling.ParseDate(text); r.IsSure() {
		return date, wide.New(r.Days[0])
	} else if r.Orders != 0 {
		return date, none
	}
	if spelling.MayBeNumber(text) {
		if n, err := d.notation.Parse(text); err == nil && n.Relation == printed.Equal {
			return number, n.Value
		} else if err == nil {
			return bound, none
		}
	}
	return label, none
}

// census is the words of a column by class.
type census struct {
	classes []class
	numbers []wide.Number
	count   [classes]int
	first   [classes]word
}

func (d *draft) census() *census {
	if d.counted != nil {
		return d.counted
	}
	c := &census{classes: make([]class, len(d.words)), numbers: memory.Make[wide.Number](len(d.words))}
	codes := d.missingCodes()
	work.Ranges(len(d.words), func(from, to int) {
		for i := from; i < to; i++ {
			c.classes[i], c.numbers[i] = d.classify(d.words[i].text)
			if c.classes[i] == number && slices.Contains(codes, c.numbers[i].Float()) {
				c.classes[i], c.numbers[i] = missing, wide.New(math.NaN())
			}
		}
	})
	for i, kind := range c.classes {
		c.count[kind]++
		if c.count[kind] == 1 {
			c.first[kind] = d.words[i]
		}
	}
	d.counted = c
	return c
}

// value returns a word as a cell.
func (d *draft) value(c *census, i int) result.Value {
	switch x := c.numbers[i]; {
	case c.classes[i] <= marker:
		return result.Value{}
	case x.IsNaN():
		return result.Text(d.words[i].text)
	case c.classes[i] == truth:
		return result.Bool(!x.IsZero())
	case c.classes[i] == date:
		return result.Date(x.Float())
	default:
		return result.Number(x)
	}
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
	if c.count[failed] > 0 {
		d.note("the errors of a spreadsheet's formulas count as missing", "The first is %s, on %s.", c.first[failed].text, d.grid.Place(d.records[c.first[failed].first]))
	}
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
		d.note("the usual signs for no value count as missing", "The first is %q.", c.first[marker].text)
	}
	d.checkRecodedNumbers()
	blanked := d.blankMissingNumbers()
	compact := main == number || d.numbers == 0
	if !compact {
		d.doubtStray(slices.Index(d.codes, 0), kind)
	}
	for i, class := range c.classes {
		if class != main && class > marker {
			d.doubtStray(d.words[i].first, kind)
		}
		compact = compact && (class <= marker || class == main && !c.numbers[i].IsNaN() && c.numbers[i].FitsFloat())
	}
	if compact {
		column := result.Measures(d.name, kind, d.measures(c))
		column.GroupDoubt = d.checkCodes()
		d.checkMissingCodes(kind, blanked)
		if kind == result.KindNumber && d.seen.HasLong() {
			removeNoise(d.floats)
		}
		return d.finish(column)
	}
	var cells result.Builder
	for row, code := range d.codes {
		if code == 0 {
			cells.Append(result.Float(d.floats[row]))
		} else {
			cells.Append(d.value(c, int(code-1)))
		}
	}
	return d.finish(cells.Column(d.name))
}

func (d *draft) doubtStray(row int, kind result.Kind) {
	if d.doubt != nil {
		return
	}
	text := d.Text(row)
	if kind == result.KindNumber && spelling.LooksNumeric(text) {
		if n, err := d.notation.Parse(text); err == nil && n.Relation != printed.Equal {
			d.doubtf(row, "is %w; say what it stands for with `recode: {%s: {%q: VALUE}}`, or write `text: [%[2]s]`", result.ErrBound, d.yamlName(), text)
		} else {
			d.doubtf(row, "has another decimal mark than the rest; correct it, or set `decimal` to the right one")
		}
	}
	advice := ""
	if line := d.grid.Line(d.records[row]); row <= 1 && !strings.ContainsFunc(text, spelling.IsDigit) && !slices.ContainsFunc(d.grid.Cells(d.records[row]), spelling.LooksMeasured) {
		advice = fmt.Sprintf(", `header: %d` if this row names the columns, `skip: [%[1]d]` if it gives their units", line)
	}
	d.doubtf(row, "is not %v, as the rest are; correct it, or write `missing: [%q]` if it means no value%s, or `text: [%s]` if the column holds labels", kind, text, advice, d.yamlName())
}

// measures fills the words' values in among the plain numbers.
func (d *draft) measures(c *census) []float64 {
	if len(d.words) == 0 {
		return d.floats
	}
	if d.floats == nil {
		d.floats = memory.Make[float64](len(d.codes))
	}
	for row, code := range d.codes {
		if code != 0 {
			d.floats[row] = c.numbers[code-1].Float()
		}
	}
	return d.floats
}

// removeNoise rounds a column in which every value is a short decimal but for the
// noise of another program's arithmetic, as 0.09999999999999432 is.
func removeNoise(values []float64) {
	const digits, noise = 7, 1e-11
	short := func(x float64) float64 {
		if size := math.Abs(x); 1e-15 < size && size < math.Pow10(digits-1) { // where the power of ten is exact
			unit := math.Pow10(digits - 1 - int(math.Floor(math.Log10(size))))
			return math.Round(x*unit) / unit
		}
		return x
	}
	if slices.ContainsFunc(values, func(x float64) bool { return math.Abs(x-short(x)) > noise*math.Abs(x) }) {
		return
	}
	for row, x := range values {
		values[row] = short(x)
	}
}
