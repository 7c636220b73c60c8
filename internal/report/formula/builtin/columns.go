package builtin

import (
	"sync"

	"mkreport/stats/result"
)

// ColumnFunction declares a function of a whole column: a summary, which gives
// one value, or a series, which gives one for each row.
type ColumnFunction struct {
	signature
	Summary summariser
	Series  func(column *result.Column, arguments []result.Value) (*result.Column, error)
	// Picks says that the function gives row numbers, which stand for the cells in
	// those rows. The cells thus keep their levels and their place in the source.
	Picks bool
	// SpansGroups says that the function is not applied group by group.
	SpansGroups bool
	Ordered     bool    // whether it depends on the order of the rows
	Sums        bool    // whether it only adds its values up
	Cost        float64 // steps of work for each cell
}

type summariser func(column *result.Column, arguments []result.Value) (result.Value, error)

func ofColumn(name, doc string) signature {
	return signature{Name: name, parameters: []string{"column"}, doc: doc}
}

var columnFunctions = sync.OnceValue(func() []ColumnFunction { return append(summaries(), series()...) })

// FindColumnFunction returns the one with that name that takes count arguments, or nil.
func FindColumnFunction(name string, count int) *ColumnFunction {
	return fitting(columnFunctions(), name, count)
}
