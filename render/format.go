package render

import (
	"mkreport/render/internal/prose"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// numberFormat prints a number with the given number of digits or decimals.
type numberFormat func(x wide.Number, digits int) printed.Number

const mostDigits = 30

// formatter returns the function that prints its last argument with the digits of its first, or else one.
func formatter(fewest int, format numberFormat) func(call) (*term, error) {
	return func(c call) (_ *term, err error) {
		digits, arg := 1, c.args[len(c.args)-1]
		if len(c.args) > 1 {
			digits, err = c.whole(c.args[0], fewest, mostDigits)
			if err != nil {
				return nil, err
			}
		}
		if x, ok := arg.value.Number(); ok {
			return arg.shownAs(numberPhrase(format(x, digits))), nil
		}
		if arg.isScalar() && arg.value.Kind() == result.KindUndefined {
			return arg, nil
		}
		return nil, c.misuse("a number", arg)
	}
}

func (c call) pvalue() (*term, error) {
	arg, style := c.args[0], c.material.Style
	if arg.isScalar() && arg.value.Kind() == result.KindUndefined {
		return arg.shownAs(prose.Phrase{Symbol: style.PSymbol(), Text: " " + arg.printed().Text}), nil
	}
	p, ok := arg.value.Number()
	if !ok || p.Sign() < 0 || p.Float() > 1+1e-9 {
		return nil, c.misuse("a number from 0 to 1", arg)
	}
	number, relation := style.PValue(p), " "
	if number.Relation == printed.Equal {
		relation = " = "
	}
	return arg.shownAs(prose.Phrase{Symbol: style.PSymbol(), Text: relation + number.String(), TeX: style.PSymbol() + relation + number.TeX()}), nil
}
