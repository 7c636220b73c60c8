// Package result is the one shape of all data and all results.
//
// A [Value] is a single number, text, date or truth value, or else a [Column],
// a [Table] or a [Result] with named fields. Datasets and result tables are the
// same type, so formulas, figures, claims and templates treat them alike.
// [Value.Field] and [Value.Index] are the two steps of every path.
//
// Values, and what they refer to, are not changed once they are shared.
package result

import (
	"math"
	"time"

	"mkreport/stats/wide"
)

// Kind says what a [Value] holds.
type Kind uint8

// The kinds. The first five are scalars.
const (
	KindUndefined Kind = iota // a missing cell, or a statistic that the data leave undefined
	KindNumber
	KindBool
	KindDate
	KindText
	KindColumn
	KindTable
	KindRow // the rows of a table that match the keys given so far
	KindResult
)

// String names the kind as an error message would.
func (k Kind) String() string {
	return [...]string{"an undefined value", "a number", "a truth value", "a date", "text", "a column", "a table", "a row", "a set of results"}[k]
}

// Style says how a number is best printed.
type Style uint8

// The styles.
const (
	StylePlain  Style = iota
	StyleCount        // an exact integer, printed with all its digits
	StylePValue       // printed as .036 or < .001 in tables and inline forms
	StyleReason       // an undefined value that is printed as its reason, such as "not reached"
)

// Value is a scalar or a collection. The zero Value is a missing one.
type Value struct {
	kind   Kind
	style  Style
	number wide.Number
	text   string     // a text, or why the value is undefined
	parts  collection // set for the kinds that are not scalars
}

// collection is a *Column, *Table, *Row or *Result.
type collection interface {
	field(name string) (Value, error)
	index(key Value) (Value, error)
	// Names lists what field accepts.
	Names() []string
}

// Number returns x as a Value. NaN gives an undefined one.
func Number(x wide.Number) Value {
	if x.IsNaN() {
		return Value{}
	}
	return Value{kind: KindNumber, number: x}
}

// Float is [Number] for a float64.
func Float(x float64) Value { return Number(wide.New(x)) }

// Count returns an exact integer.
func Count(n int) Value { return Float(float64(n)).Styled(StyleCount) }

// PValue returns a p-value.
func PValue(p wide.Number) Value { return Number(p).Styled(StylePValue) }

// Bool returns a truth value, which counts as 0 or 1.
func Bool(b bool) Value {
	if b {
		return Value{kind: KindBool, number: wide.One}
	}
	return Value{kind: KindBool}
}

// Date returns the date that lies the given number of days after 1970-01-01.
func Date(days float64) Value { return Value{kind: KindDate, number: wide.New(days)} }

// Text returns a text.
func Text(text string) Value { return Value{kind: KindText, text: text} }

// Undefined returns a statistic that has no value, for a reason such as
// "all values are equal". With no reason it is a missing value.
func Undefined(reason string) Value { return Value{text: reason} }

// Kind says what v holds.
func (v Value) Kind() Kind { return v.kind }

// IsScalar reports whether v is a single value, defined or not.
func (v Value) IsScalar() bool { return v.parts == nil }

// Style says how v is best printed.
func (v Value) Style() Style { return v.style }

// Styled returns v with that style.
func (v Value) Styled(style Style) Value {
	v.style = style
	return v
}

// Number returns a number, a truth value as 0 or 1, or a date as days.
func (v Value) Number() (wide.Number, bool) {
	return v.number, KindNumber <= v.kind && v.kind <= KindDate
}

// Quantity returns a number, or a truth value as 0 or 1, but no date. Unlike the
// other methods it does not copy v, which counts in the loops of a formula.
func (v *Value) Quantity() (wide.Number, bool) {
	return v.number, v.kind == KindNumber || v.kind == KindBool
}

// Reason says why v is undefined. It is empty for a value that is only missing.
func (v Value) Reason() string {
	if v.kind != KindUndefined {
		return ""
	}
	return v.text
}

// Column returns the column that v holds, or nil.
func (v Value) Column() *Column { return part[*Column](v) }

// Table returns the table that v holds, or nil.
func (v Value) Table() *Table { return part[*Table](v) }

// Row returns the row that v holds, or nil.
func (v Value) Row() *Row { return part[*Row](v) }

// Result returns the result that v holds, or nil.
func (v Value) Result() *Result { return part[*Result](v) }

func part[T collection](v Value) T {
	parts, _ := v.parts.(T)
	return parts
}

const secondsPerDay = 86400

// String returns a scalar as plain text at full precision, "" if it is
// undefined, and the kind of anything else.
func (v Value) String() string {
	switch v.kind {
	case KindUndefined:
		return ""
	case KindNumber:
		return v.number.String()
	case KindBool:
		if v.number.IsZero() {
			return "false"
		}
		return "true"
	case KindDate:
		seconds := int64(math.Round(v.number.Float() * secondsPerDay))
		if seconds%secondsPerDay == 0 {
			return time.Unix(seconds, 0).UTC().Format(time.DateOnly)
		}
		return time.Unix(seconds, 0).UTC().Format(time.DateTime)
	case KindText:
		return v.text
	}
	return v.kind.String()
}
