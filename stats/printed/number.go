// Package printed reads and writes numbers as journals print them.
//
// A printed [Number] is a claim of a certain precision: 0.10 stands for
// anything from 0.095 to 0.105, and "< .001" for anything below 0.001. [Parse]
// makes one from text, and the formatting functions make one from a value.
package printed

import "mkreport/stats/wide"

// Relation says how the true value stands to the printed one.
type Relation uint8

// The relations.
const (
	Equal Relation = iota
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
)

// Number is a number as printed.
type Number struct {
	Relation Relation
	Value    wide.Number // 28.8% has the value 0.288
}

// Parse reads text that holds one printed number and nothing else.
func Parse(text string) (Number, error) {
	value, err := wide.Parse(text)
	return Number{Value: value}, err
}
