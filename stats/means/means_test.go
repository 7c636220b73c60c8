package means

import (
	"context"
	"fmt"
	"math"
	"testing"

	"mkreport/stats/dist"
	"mkreport/stats/regression"
	"mkreport/stats/result"
)

// Expected values are from R 4.2.2's ptukey and qtukey, which keep about six digits.
func TestTukeyAgainstR(t *testing.T) {
	for _, c := range [][2]float64{
		{tukey{&normalRange{means: 4}, 10}.beyond(3).Float(), 0.05494327329}, {tukey{&normalRange{means: 10}, dist.NormalDF}.beyond(2).Float(), 0.59902436375}, {tukey{&normalRange{means: 5}, 20}.critical(0.95), 2.99237455751},
	} {
		if math.Abs(c[0]/c[1]-1) > 1e-6 {
			t.Errorf("got %.10g, want %.10g", c[0], c[1])
		}
	}
}

// The chance for the largest of 15 pairs is from 1 to 15 times that for one, however small both are.
func TestTukeyLiesBetweenOnePairAndAll(t *testing.T) {
	for _, df := range []float64{1, 2.5, 30, 1e6, dist.NormalDF} {
		for _, x := range []float64{0, 0.5, 4, 19, 60} {
			multiple := tukey{&normalRange{means: 6}, df}.beyond(x).Div(dist.TwoSided(df, x)).Float()
			if !(1-1e-9 <= multiple && multiple <= 15+1e-9) || df >= 1e6 && x >= 19 && multiple < 14.99 {
				t.Errorf("on %v df at %v, the multiple is %v", df, x, multiple)
			}
		}
	}
}

func TestMultiplesAreInterpolatedClosely(t *testing.T) {
	for _, means := range []float64{3, 12, 200} {
		d := normalRange{means: means}
		for z := 0.003; z < widestRange; z *= 1.1 {
			if got, want := d.multiple(z), d.integrate(z); !(math.Abs(got/want-1) < 1e-10) {
				t.Errorf("for %v means at %v, the multiple is %v and not %v", means, z, got, want)
			}
		}
	}
}

func ExampleGrid_Compare() {
	ctx := context.Background()
	fit, _ := regression.GLM{
		Model:   regression.Model{Response: "y", Terms: [][]string{{"arm"}}},
		Columns: []*result.Column{result.Texts("arm", []string{"a", "a", "b", "b", "c", "c"}), result.Floats("y", []float64{1, 3, 4, 6, 11, 13})},
		Family:  regression.Gaussian, Level: 0.95,
	}.Fit(ctx)
	grid, _ := New(fit.Fit, nil, 0.95)
	var means []Mean
	for _, arm := range []string{"a", "b", "c"} {
		mean, _ := grid.At(ctx, Setting{"arm": result.Text(arm)})
		means = append(means, mean)
	}
	for _, adjust := range []Adjustment{None, Holm, Bonferroni} {
		contrasts, _ := grid.Compare(ctx, means, Reference, adjust)
		fmt.Printf("%s: %.0f, p = %.4f; %.0f, p = %.4f\n", adjust, contrasts[0].Estimate, contrasts[0].P.Float(), contrasts[1].Estimate, contrasts[1].P.Float())
	}
	// Output:
	// none: 3, p = 0.1240; 10, p = 0.0058
	// holm: 3, p = 0.1240; 10, p = 0.0116
	// bonferroni: 3, p = 0.2481; 10, p = 0.0116
}
