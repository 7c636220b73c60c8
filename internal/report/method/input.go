package method

import (
	"math"

	"mkreport/internal/base/lists"
	"mkreport/stats/wide"
)

// Input declares one key of an analysis.
type Input struct {
	Name     string
	Kind     Kind
	Doc      string
	Required bool
	Default  string   // as it would be typed
	Choices  []string // for Choice
	Domain   Domain   // for Number, Printed, Matrix and Lists
	Random   bool     // for Model: whether it may have random effects
	Fields   []Input  // for Groups and NamedGroups
	// Unlike names another input of columns, with which this one must have none in common.
	Unlike string
	// Aggregate marks an input by which an author says that each row of the data
	// stands for many records, so that its labels name no single one.
	Aggregate bool
}

// Kind says what an author writes for an input, and which method of [Args]
// returns it.
type Kind uint8

// The kinds of input.
const (
	// Number is a formula: Args.Number, Float or Int.
	Number Kind = iota
	// Printed is a number as it was printed, so that its precision is known:
	// Args.Printed. Args.Number gives its value, which the checker moves within
	// its rounding when it judges a claim on an output.
	Printed
	// Flag is true or false: Args.Flag.
	Flag
	// Choice is one of Choices, or any text if there are none: Args.Choice.
	Choice
	// Table is a dataset, a path to any table, or a literal matrix: Args.Table.
	Table
	// Matrix is a number for all cells, or else as Table: Args.Matrix.
	Matrix
	// Column is a column of the input "data", or a formula over its columns:
	// Args.Column.
	Column
	// Columns is one Column or a list of them: Args.Columns.
	Columns
	// Model is a model formula over the input "data": Args.Model.
	Model
	// Function is a formula in variables that the method binds: Args.Function.
	Function
	// Definitions maps names to formulas: Args.Definitions.
	Definitions
	// Recomputed is one formula, or formulas by name, to be computed again on other
	// rows of the input "data": Args.Recomputed.
	Recomputed
	// Lists maps names to a number or a list of numbers: Args.Lists.
	Lists
	// Groups is a list of mappings with the keys in Fields, or one mapping of
	// lists under those keys' plurals: Args.Groups.
	Groups
	// File is the path of a file: Args.File.
	File
	// Fit is the name of an analysis that fits a model: Args.Fit. Columns are then
	// those of its data.
	Fit
	// Numbers is a number, a list of them or a range: Args.Numbers.
	Numbers
	// NamedGroups maps names to mappings with the keys in Fields, or to a value for the
	// first of those: Args.Groups. Each group has its name as the Choice "name".
	NamedGroups
	// RowFunction is a formula for one row of the input "data", in further variables that
	// the method binds: Args.RowFunction. Args.Columns gives the columns that it names.
	RowFunction
)

// String describes what an author writes.
func (k Kind) String() string {
	return [...]string{
		"number", "printed number", "true or false", "text", "table", "number or matrix", "column", "columns",
		"model", "formula", "formulas by name", "formula, or formulas by name", "numbers by name", "list", "file", "fitted model", "numbers",
		"settings by name", "formula",
	}[k]
}

// Domain is the set of numbers that an input accepts.
type Domain uint8

// The domains. All but Wide hold only finite numbers within float64's range.
const (
	Real Domain = iota
	Positive
	NonNegative
	Whole       // 0, 1, 2, …
	Natural     // 1, 2, 3, …
	Probability // from 0 to 1
	Fraction    // between 0 and 1, exclusive
	Wide        // any number
)

// String describes the domain, to follow "must be".
func (d Domain) String() string {
	return [...]string{
		"a finite number", "above 0", "0 or more", "a whole number, 0 or more", "a whole number, 1 or more",
		"from 0 to 1", "between 0 and 1", "a number",
	}[d]
}

// Contains reports whether x is in the domain.
func (d Domain) Contains(number wide.Number) bool {
	if d == Wide || !number.FitsFloat() || !number.IsFinite() {
		return d == Wide
	}
	x := number.Float()
	whole := x == math.Trunc(x) && x <= 1<<53
	return [...]bool{true, x > 0, x >= 0, whole && x >= 0, whole && x >= 1, 0 <= x && x <= 1, 0 < x && x < 1}[d]
}

// DataName is the input whose columns Column, Columns and Model inputs name.
const DataName = "data"

// Inputs that many methods share.
var (
	DataInput  = Input{Name: DataName, Kind: Table, Required: true, Doc: "the dataset"}
	LevelInput = Input{Name: LevelName, Domain: Fraction, Default: "0.95", Doc: "the level of intervals"}
)

// ChoicesOf lists named values as the Choices of an input.
func ChoicesOf[T ~string](values ...T) []string {
	return lists.Map(values, func(value T) string { return string(value) })
}
