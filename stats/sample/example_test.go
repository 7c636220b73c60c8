package sample_test

import (
	"fmt"

	"mkreport/stats/sample"
)

func ExampleDescribe() {
	fmt.Println(sample.Describe([]float64{1, 2, 3, 10}).Q3)
	// Output: 4.75
}

func ExampleWelchT() {
	test, _ := sample.WelchT(sample.MomentsOf([]float64{1, 2, 6}), sample.MomentsOf([]float64{5, 5}), 0.95)
	fmt.Printf("t(%.0f) = %.2f, p = %.3f\n", test.DF, test.T, test.P.Float())
	// Output: t(2) = -1.31, p = 0.321
}

func ExampleWilcoxon() {
	test, _ := sample.Wilcoxon([]float64{1, 3}, []float64{2, 4, 5})
	fmt.Printf("W = %v, p = %.1f, exact: %v\n", test.Statistic, test.P.Float(), test.Exact)
	// Output: W = 1, p = 0.4, exact: true
}

func ExampleKruskalWallis() {
	test, _ := sample.KruskalWallis([][]float64{{1, 1}, {2}, {3, 3}})
	fmt.Printf("H = %.1f, p = %.3f\n", test.Statistic, test.P.Float())
	// Output: H = 4.0, p = 0.135
}

func ExamplePearson() {
	c, _ := sample.Pearson([]float64{1, 2, 3, 4}, []float64{2, 1, 4, 3}, 0.95)
	fmt.Printf("r = %.1f, p = %.1f\n", c.R, c.P.Float())
	// Output: r = 0.6, p = 0.4
}

func ExampleBinomialTest() {
	p, _ := sample.BinomialTest(0, 4, 0.25)
	share, _ := sample.EstimateProportion(0, 4, 0.95)
	fmt.Printf("p = %.3f, interval %.2f to %.2f\n", p.Float(), share.Low, share.High)
	// Output: p = 0.578, interval 0.00 to 0.49
}
