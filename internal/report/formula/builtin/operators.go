package builtin

import (
	"mkreport/stats/interval"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

func binary(apply func(a, b wide.Number) wide.Number) func([]wide.Number) (wide.Number, error) {
	return func(x []wide.Number) (wide.Number, error) { return apply(x[0], x[1]), nil }
}

func unary(apply func(wide.Number) wide.Number) func([]wide.Number) (wide.Number, error) {
	return func(x []wide.Number) (wide.Number, error) { return apply(x[0]), nil }
}

var (
	oneOperand  = []string{"x"}
	twoOperands = []string{"a", "b"}
)

var operators = []Function{
	{Name: "+", Parameters: twoOperands, Apply: binary(wide.Number.Add), Bounds: ofAll(interval.Range.Add), Block: addBlock, Adds: true},
	{Name: "-", Parameters: twoOperands, Apply: binary(wide.Number.Sub), Bounds: ofAll(interval.Range.Sub), Block: subtractBlock, Adds: true},
	{Name: "*", Parameters: twoOperands, Apply: binary(wide.Number.Mul), Bounds: ofAll(interval.Range.Mul), Block: multiplyBlock, Grows: true},
	{Name: "/", Parameters: twoOperands, Apply: binary(wide.Number.Div), Bounds: ofAll(interval.Range.Div), Block: divideBlock, Grows: true},
	{Name: "^", Parameters: twoOperands, Apply: binary(wide.Number.Pow), Bounds: ofAll(interval.Range.Pow), Block: powerBlock, Grows: true, Cost: 50},
	{Name: "+", Parameters: oneOperand, Apply: unary(func(x wide.Number) wide.Number { return x }), Bounds: ofAll(nil)},
	{Name: "-", Parameters: oneOperand, Apply: unary(wide.Number.Neg), Bounds: ofOne(interval.Range.Neg), Block: negateBlock},
	{Name: "not", Parameters: oneOperand, Kind: result.KindBool, Block: notBlock, Apply: unary(func(x wide.Number) wide.Number { return wide.New(Indicator(x.IsZero())) }), Bounds: ofOne(isZero)},
}

func isZero(x interval.Range) interval.Range { return x.Compare(interval.Range{}, [3]bool{1: true}) }

// FindOperator returns an operator that the parser has read.
func FindOperator(symbol string, operands int) *Function {
	for i := range operators {
		if operators[i].Name == symbol && operators[i].Accepts(operands) {
			return &operators[i]
		}
	}
	panic("formula: the parser made an unknown operator " + symbol)
}

// Indicator returns 1 for true and 0 for false.
func Indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
