package regression_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mkreport/stats/regression"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

func numbers(name string, values ...float64) *result.Column { return result.Floats(name, values) }

// letters returns a factor with one letter for each row.
func letters(name, levels string) *result.Column {
	return result.Texts(name, strings.Split(levels, ""))
}

// model explains y by terms such as "a x a:x"; the term "-1" drops the intercept.
func model(family regression.Family, terms string, columns ...*result.Column) regression.GLM {
	g := regression.GLM{Model: regression.Model{Response: "y"}, Columns: columns, Family: family, Level: 0.95}
	for term := range strings.FieldsSeq(terms) {
		if term == "-1" {
			g.Model.NoIntercept = true
		} else {
			g.Model.Terms = append(g.Model.Terms, strings.Split(term, ":"))
		}
	}
	return g
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
		t.Errorf("%s = %.15g, want %.15g", what, got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The line that docs/methods/regression.md works by hand.
func TestLineByHand(t *testing.T) {
	x := numbers("x", 0, 1, 2, 3)
	fit := mustFit(t, model(regression.Gaussian, "x twice", x, numbers("twice", 0, 2, 4, 6), numbers("y", 1, 3, 2, 6)))
	slope, overall := fit.Coefficients[1], must(fit.Overall(t.Context()))
	near(t, "intercept", fit.Coefficients[0].Estimate, 0.9, 1e-14)
	near(t, "slope", slope.Estimate, 1.4, 1e-14)
	near(t, "se", slope.SE, math.Sqrt(0.42), 1e-14)
	near(t, "p", slope.P.Float(), 1-math.Sqrt(0.7), 1e-13) // with 4 points, p = 1 − |r|
	near(t, "deviance", fit.Deviance, 4.2, 1e-14)
	near(t, "R²", overall.R2, 0.7, 1e-14)
	near(t, "adjusted R²", overall.AdjustedR2, 0.55, 1e-14)
	near(t, "F", overall.Statistic, 9.8/2.1, 1e-14)
	near(t, "AIC", fit.AIC, 4*(math.Log(2*math.Pi*4.2/4)+1)+6, 1e-14)
	if got := fit.Coefficients[2].Problem; got != "it is collinear with x" {
		t.Errorf("the problem of twice is %q", got)
	}
	at := must(fit.Predict(map[string]result.Value{"x": result.Float(1.5), "twice": result.Float(3)}))
	near(t, "mean at the centre", at.Mean, 3, 1e-14)
	near(t, "its upper end", at.High, 3+0.95*math.Sqrt(2/(1-0.95*0.95))*math.Sqrt(2.1/4), 1e-12) // t's quantile for 2 df
	if off := must(fit.Predict(map[string]result.Value{"x": result.Float(1.5), "twice": result.Float(0)})); !math.IsNaN(off.Mean) {
		t.Errorf("a point that no data resemble has the prediction %v", off.Mean)
	}
}

// The separated groups that docs/methods/regression.md works by hand.
func TestSeparatedGroupByHand(t *testing.T) {
	g := model(regression.Binomial, "g", letters("g", "abc"), numbers("y", 1, 3, 0))
	g.Trials = numbers("n", 4, 4, 3)
	fit := mustFit(t, g)
	near(t, "intercept", fit.Coefficients[0].Estimate, -math.Log(3), 1e-12)
	near(t, "g=b", fit.Coefficients[1].Estimate, math.Log(9), 1e-12)
	near(t, "its se", fit.Coefficients[1].SE, math.Sqrt(8.0/3), 1e-8)
	if c := fit.Coefficients[2]; !math.IsNaN(c.Estimate) || !c.P.IsNaN() || !strings.Contains(c.Problem, "quasi-complete separation") {
		t.Errorf("g=c is %+v", c)
	}
	near(t, "fitted share of c", must(fit.Residuals(t.Context()))[2].Fitted, 0, 0)
	null := -2 * (4*math.Log(4.0/11) + 7*math.Log(7.0/11) - 2*(math.Log(0.25)+3*math.Log(0.75)))
	near(t, "likelihood ratio", must(fit.Anova(t.Context()))[0].Statistic, null, 1e-10)
}

// A cubic in the year has a condition number near 1e19. The residuals are a
// fourth difference, which is orthogonal to every cubic, so the fit is known.
func TestIllConditionedPolynomial(t *testing.T) {
	var x, square, cube, y []float64
	for i, residual := range []float64{1, -4, 6, -4, 1} {
		year := 2000 + 10*float64(i)
		x, square, cube = append(x, year), append(square, year*year), append(cube, year*year*year)
		y = append(y, 7+3*year-2*year*year+year*year*year/1024+residual)
	}
	fit := mustFit(t, model(regression.Gaussian, "x square cube", numbers("x", x...), numbers("square", square...), numbers("cube", cube...), numbers("y", y...)))
	near(t, "deviance", fit.Deviance, 70, 1e-9)
	near(t, "cube", 1024*fit.Coefficients[3].Estimate, 1, 1e-7)
	near(t, "square", fit.Coefficients[2].Estimate, -2, 1e-7)
	near(t, "se of cube", 1000*fit.Coefficients[3].SE, math.Sqrt(70/14.4), 1e-8)
}

func TestDegenerateDataAreNamed(t *testing.T) {
	x, binary := numbers("x", 1, 2, 3, 4, 5, 6), numbers("y", 0, 1, 0, 1, 1, 0)
	for _, c := range []struct {
		name  string
		model regression.GLM
		// For each coefficient, "" or a part of its problem.
		want []string
	}{
		{"complete separation", model(regression.Binomial, "x", x, numbers("y", 0, 0, 0, 1, 1, 1)), []string{"complete sep", "complete sep"}},
		{"a narrow gap", model(regression.Binomial, "x", numbers("x", 1, 2, 3, 3.000001, 5, 6), numbers("y", 0, 0, 0, 1, 1, 1)), []string{"separation", "separation"}},
		{"a tie at the border", model(regression.Binomial, "x", numbers("x", -2, -1, 0, 0, 1, 2), numbers("y", 0, 0, 0, 1, 1, 1)), []string{"", "quasi-complete"}},
		{"a narrow overlap", model(regression.Binomial, "x", numbers("x", 1, 2, 3.001, 3, 5, 6), numbers("y", 0, 0, 0, 1, 1, 1)), []string{"", ""}},
		{"a far outlier", model(regression.Binomial, "x", numbers("x", 1, 2, 3, 4, 5, 1e9), numbers("y", 0, 1, 0, 1, 1, 1)), []string{"", ""}},
		{"no events", model(regression.Binomial, "x", x, numbers("y", 0, 0, 0, 0, 0, 0)), []string{"separation", "separation"}},
		{"a group of zeros", model(regression.Poisson, "g", letters("g", "aabbcc"), numbers("y", 1, 2, 0, 0, 4, 0)), []string{"", "all 0", ""}},
		{"zeros in the reference", model(regression.QuasiPoisson, "g", letters("g", "bbaacc"), numbers("y", 1, 2, 0, 0, 4, 0)), []string{"all 0", "all 0", "all 0"}},
		{"a constant", model(regression.Binomial, "k x", numbers("k", .1, .1, .1, .1, .1, .1), x, binary), []string{"", "constant", ""}},
		{"a constant but for rounding", model(regression.Binomial, "x k", numbers("k", .3, .30000000000000004, .3, .3, .3, .3), x, binary), []string{"", "", "constant"}},
		{"one level", model(regression.Binomial, "g x", letters("g", "aaaaaa"), x, binary), []string{"", "constant", ""}},
		{"an empty cell", model(regression.Gaussian, "a b a:b", letters("a", "ppppqq"), letters("b", "uuvvuu"), binary), []string{"", "", "", "empty"}},
		{"a nested factor", model(regression.Gaussian, "a b", letters("a", "ppppqq"), letters("b", "uuvvww"), binary), []string{"", "", "", "collinear with a=q"}},
		{"a perfect fit", model(regression.Gaussian, "x", x, numbers("y", .1, .2, .3, .4, .5, .6)), []string{"perfect", "perfect"}},
		{"a perfect fit far from 0", model(regression.Gaussian, "x", numbers("x", 2000.1, 2000.2, 2000.3, 2000.7), numbers("y", .1, .2, .3, .7)), []string{"perfect", "perfect"}},
		{"a constant response", model(regression.Gamma, "x", x, numbers("y", 3, 3, 3, 3, 3, 3)), []string{"perfect", "perfect"}},
		{"no residual df", model(regression.Gaussian, "x", numbers("x", 1, 2), numbers("y", 5, 3)), []string{"no residual", "no residual"}},
	} {
		fit := mustFit(t, c.model)
		if len(fit.Coefficients) != len(c.want) {
			t.Fatalf("%s: the coefficients are %+v", c.name, fit.Coefficients)
		}
		for k, got := range fit.Coefficients {
			sound := c.want[k] == ""
			if !strings.Contains(got.Problem, c.want[k]) || (got.Problem == "") != sound || math.IsNaN(got.SE) == sound || !sound && fit.Notes == nil {
				t.Errorf("%s: got %+v with notes %q, want the problem %q", c.name, got, fit.Notes, c.want[k])
			}
		}
	}
}

// Centring b:x leans on b, which repeats a and so is left out.
func TestSlopesOfACollinearFactor(t *testing.T) {
	fit := mustFit(t, model(regression.Gaussian, "a b x b:x", letters("a", "pppqqq"), letters("b", "uuuvvv"),
		numbers("x", 1, 2, 3, 1, 2, 3), numbers("y", 2, 3, 4, 8, 11, 14)))
	near(t, "a=q", fit.Coefficients[1].Estimate, 4, 1e-13)
	near(t, "b=v:x", fit.Coefficients[4].Estimate, 2, 1e-13)
}

// The columns are those of R 4.2.2's model.matrix.
func TestContrasts(t *testing.T) {
	columns := []*result.Column{letters("a", "pqrpqr"), letters("b", "uuuvvv"), numbers("x", 1, 4, 2, 8, 5, 7), numbers("y", 3, 1, 4, 1, 5, 9)}
	for terms, want := range map[string]string{
		"a b a:b":    "intercept a=q a=r b=v a=q:b=v a=r:b=v",
		"a b -1":     "a=p a=q a=r b=v",
		"b b:a":      "intercept b=v b=u:a=q b=v:a=q b=u:a=r b=v:a=r",
		"b:x":        "intercept b=u:x b=v:x",
		"x b:x":      "intercept x b=v:x",
		"x b:x -1":   "x b=u:x b=v:x",
		"x:a x:b -1": "x:a=p x:a=q x:a=r x:b=v",
		"-1":         "",
	} {
		var names []string
		for _, c := range mustFit(t, model(regression.Gaussian, terms, columns...)).Coefficients {
			names = append(names, c.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s gives %s, want %s", terms, got, want)
		}
	}
}

// Expected values are from R 4.2.2: glm(y ~ g + x + offset(o), weights = w) and anova.
func TestFamiliesAgainstR(t *testing.T) {
	for family, want := range map[regression.Family][6]float64{ // x, its se, deviance, dispersion, AIC, p of g
		regression.Gaussian:      {0.9304288321, 0.2104675012, 13.8711542, 2.774230839, 32.62106912, 0.06371899321},
		regression.Binomial:      {0.341674934, 0.09894685366, 3.897106728, 1, 40.67370172, 0.01465061873},
		regression.Poisson:       {0.1803849767, 0.05728478122, 4.628899999, 1, 48.33171674, 0.1677617246},
		regression.QuasiBinomial: {0.341674934, 0.08913455722, 3.897106728, 0.8114994783, math.NaN(), 0.04229602975},
		regression.QuasiPoisson:  {0.1803849767, 0.05539828489, 4.628899999, 0.9352207221, math.NaN(), 0.2130886913},
		regression.Gamma:         {0.2416725355, 0.05014179442, 0.8375991142, 0.1574607259, 40.10875246, 0.1535081563},
	} {
		g := model(family, "g x", letters("g", "abababab"), numbers("x", 1, 2, 3, 4, 5, 6, 7, 9), numbers("y", 1, 3, 2, 6, 2, 8, 7, 9))
		g.Weights, g.Offset = numbers("w", 1, 2, 1, 1, 3, 1, 2, 1), numbers("o", 0, .1, .2, 0, -.3, .1, 0, .2)
		if strings.HasSuffix(string(family), "binomial") {
			g.Trials = numbers("n", 9, 9, 10, 10, 11, 11, 12, 12)
		}
		fit := mustFit(t, g)
		x := fit.Coefficients[2]
		for i, got := range []float64{x.Estimate, x.SE, fit.Deviance, fit.Dispersion, fit.AIC, must(fit.Anova(t.Context()))[0].P.Float()} {
			if !math.IsNaN(got) || !math.IsNaN(want[i]) {
				near(t, fmt.Sprint(family, " value ", i), got, want[i], 1e-7)
			}
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	x := numbers("x", 1, 2, 3)
	with := func(g regression.GLM, trials, weights *result.Column) regression.GLM {
		g.Trials, g.Weights = trials, weights
		return g
	}
	var identifiers []string
	for i := range linear.MostColumns + 1 {
		identifiers = append(identifiers, fmt.Sprint("id", i))
	}
	for want, g := range map[string]regression.GLM{
		"give `trials`":       model(regression.Binomial, "x", x, numbers("y", 1, 2, 1)),
		"needs 2 categories":  model(regression.Binomial, "x", x, letters("y", "abc")),
		"holds text":          model(regression.Gaussian, "x", x, letters("y", "aba")),
		"cannot be negative":  model(regression.Poisson, "x", x, numbers("y", 1, -2, 1)),
		"above 0":             model(regression.Gamma, "x", x, numbers("y", 1, 0, 1)),
		`2: "x" is infinite`:  model(regression.Gaussian, "x", numbers("x", 0, math.Inf(-1), 1), numbers("y", 1, 2, 4)),
		"too small":           model(regression.Gaussian, "x", numbers("x", 0, 1e-200, 0), numbers("y", 1, 2, 4)),
		"missing value":       model(regression.Gaussian, "x", x, numbers("y", 1, math.NaN(), 1)),
		"has no rows":         model(regression.Gaussian, "x", numbers("x"), numbers("y")),
		"the others have 3":   model(regression.Gaussian, "x", x, numbers("y", 1, 2)),
		`no column "z"`:       model(regression.Gaussian, "z", x, numbers("y", 1, 2, 4)),
		"no family":           model("normal", "x", x, numbers("y", 1, 2, 4)),
		"only 2 trials":       with(model(regression.Binomial, "x", x, numbers("y", 1, 3, 1)), x, nil),
		"trials belong":       with(model(regression.Poisson, "x", x, numbers("y", 1, 2, 1)), x, nil),
		"nothing to fit":      with(model(regression.Gaussian, "x", x, numbers("y", 1, 2, 1)), nil, numbers("w", 0, 0, 0)),
		"leave out identifie": model(regression.Gaussian, "id", result.Texts("id", identifiers), numbers("y", make([]float64, len(identifiers))...)),
	} {
		if _, err := g.Fit(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSecondCategoryIsTheEvent(t *testing.T) {
	y := letters("y", "nnny")
	fit := mustFit(t, model(regression.Binomial, "", y))
	y.Levels = []string{"y", "n"}
	reversed := mustFit(t, model(regression.Binomial, "", y))
	if fit.Event != "y" || reversed.Event != "n" {
		t.Errorf("the events are %q and %q", fit.Event, reversed.Event)
	}
	near(t, "log odds", fit.Coefficients[0].Estimate, -math.Log(3), 1e-12)
	near(t, "reversed log odds", reversed.Coefficients[0].Estimate, math.Log(3), 1e-12)
}

// A whole weight is that many copies of the row, in any order.
func TestWeightsRepeatRows(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		g := simulated(120, 3)
		var rows []int
		weights := make([]float64, 120)
		for row := range weights {
			copies := random.IntN(4)
			weights[row], rows = float64(copies), append(rows, slices.Repeat([]int{row}, copies)...)
		}
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		repeated := g
		g.Weights, repeated.Columns = numbers("w", weights...), result.NewTable(g.Columns...).Select(rows).Columns
		a, b := mustFit(t, g), mustFit(t, repeated)
		near(t, "deviance", a.Deviance, b.Deviance, 1e-11)
		for k, c := range a.Coefficients {
			near(t, c.Name, c.Estimate, b.Coefficients[k].Estimate, 1e-10)
			near(t, "se of "+c.Name, c.SE, b.Coefficients[k].SE, 1e-7)
		}
	}
}

func TestAnovaEqualsSeparateFits(t *testing.T) {
	g := simulated(20_000, 4)
	for i, step := range must(mustFit(t, g).Anova(t.Context())) {
		short := g
		short.Model.Terms = g.Model.Terms[:i+1]
		near(t, "deviance up to "+step.Name, step.Residual, mustFit(t, short).Deviance, 1e-10)
	}
}

func TestSameBytesOnAnyCores(t *testing.T) {
	g := simulated(50_000, 3)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := mustFit(t, g).Coefficients
	runtime.GOMAXPROCS(5)
	if five := mustFit(t, g).Coefficients; !reflect.DeepEqual(one, five) {
		t.Errorf("one core gives %v, and five %v", one, five)
	}
}

func TestBudgetAndCancellation(t *testing.T) {
	g := simulated(1000, 3)
	if _, err := g.Fit(work.WithBudget(t.Context(), 100_000)); !errors.Is(err, work.ErrExhausted) {
		t.Errorf("over budget: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := g.Fit(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestCurve(t *testing.T) {
	x, y := numbers("x", 0, 1, 0, 1), numbers("y", 2, 4, 3, 27)
	curve := mustFit(t, model(regression.Poisson, "g x g:x", letters("g", "aabb"), x, y)).Curve(2, 8)
	for i, want := range []float64{2, math.Sqrt(8), 4, 3, 9, 27} {
		near(t, fmt.Sprint("point ", i), curve.Points[i].Mean, want, 1e-12)
	}
	near(t, "upper end", curve.Points[2].High, 4*math.Exp(1.959963984540054/2), 1e-8) // Var log 4 = 1/4
	if mustFit(t, model(regression.Poisson, "x z", x, numbers("z", 0, 0, 1, 1), y)).Curve(2, 8) != nil {
		t.Error("two numeric variables have a curve")
	}
}

func ExampleGLM_Fit() {
	fit, err := regression.GLM{
		Model:   regression.Model{Response: "deaths", Terms: [][]string{{"dose"}}},
		Columns: []*result.Column{result.Floats("dose", []float64{0, 1}), result.Floats("deaths", []float64{5, 15})},
		Trials:  result.Floats("animals", []float64{20, 20}),
		Family:  regression.Binomial,
		Level:   0.95,
	}.Fit(context.Background())
	if err != nil {
		panic(err)
	}
	dose := fit.Coefficients[1]
	fmt.Printf("odds ratio %.1f, from %.1f to %.1f\n", math.Exp(dose.Estimate), math.Exp(dose.Low), math.Exp(dose.High))
	// Output: odds ratio 9.0, from 2.2 to 37.7
}
