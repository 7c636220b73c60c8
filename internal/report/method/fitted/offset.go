package fitted

import (
	"math"

	"mkreport/internal/report/method"
	"mkreport/stats/model"
)

// CheckOffset refuses an exposure that is given where its logarithm is meant. Logarithms
// are not all whole numbers, and no two exposures are e^widest times each other.
func CheckOffset(args *method.Args, link model.Link) error {
	const widest = 30
	offset := args.Column("offset")
	if link != model.Log || offset == nil || !args.Table(method.DataName).Has(offset.Name) {
		return nil
	}
	values, _ := offset.Raw()
	low, high, areWhole := math.Inf(1), math.Inf(-1), true
	for _, x := range values {
		if !math.IsNaN(x) {
			low, high, areWhole = min(low, x), max(high, x), areWhole && x == math.Trunc(x)
		}
	}
	if low >= 0 && (areWhole && high-low > 1 || high-low > widest) {
		return args.Errorf("offset", "%s runs from %g to %g, as an exposure does, but an offset is on the scale of logarithms; write `offset: log(%[1]s)`, or `1 * %[1]s` if it is one already", offset.Name, low, high)
	}
	return nil
}
