package trace

import (
	"math"

	"mkreport/internal/paper/audit/quantity"
)

// setNoise gives the estimates, limits and statistics of a row their standard errors. A correction
// of the data moves a result by some part of that, however near zero the result itself lies.
func setNoise(row []cell) {
	const farthest, width = 5, 2 * 1.96
	estimate := -1
	for i := range row {
		switch c := &row[i]; {
		case c.Kind == quantity.Statistic && c.Symbol == "t":
			c.noise = 1
		case c.Kind == quantity.Statistic && c.Symbol != "w":
			c.noise = 2 * math.Sqrt(math.Abs(c.X)) // as the square of one that has 1
		case c.Kind == quantity.SE && estimate >= 0 && i-estimate <= 2 && row[estimate].Kind != quantity.Ratio:
			row[estimate].noise = c.X
		case c.Kind == quantity.Upper && i > 0 && row[i-1].Kind == quantity.Lower:
			lower := &row[i-1]
			lower.noise, c.noise = (c.X-lower.X)/width, (c.X-lower.X)/width
			if estimate >= 0 && i-estimate <= farthest && row[estimate].noise == 0 && lower.X < row[estimate].X && row[estimate].X < c.X {
				row[estimate].noise = c.noise
			}
			if c.IsOfRatio && lower.X > 0 {
				share := math.Log(c.X/lower.X) / width
				lower.noise, c.noise = share*lower.X, share*c.X
			}
		case !c.Kind.Follows() && !c.class.isWhole:
			estimate = i
		}
	}
}

// noiseOf returns the noise of a result under a reading.
func (c *cell) noiseOf(r Reading) float64 {
	const step = 1e-3
	return math.Abs(r.Apply(c.X+step*c.noise)-r.Apply(c.X)) / step
}
