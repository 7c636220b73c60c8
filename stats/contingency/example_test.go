package contingency_test

import (
	"context"
	"fmt"

	"mkreport/stats/contingency"
)

func ExampleIndependence() {
	test, _ := contingency.Independence(contingency.Table{{12, 2}, {5, 5}})
	fmt.Printf("χ²(%d) = %.2f, p = %.4f\n", test.DF, test.Chi2, test.P.Float())
	// Output: χ²(1) = 3.60, p = 0.0577
}

func ExampleFisher() {
	table := contingency.Table{{4, 1, 2}, {1, 5, 2}, {0, 2, 6}}
	test, _ := contingency.Fisher(context.Background(), table, contingency.Simulation{Seed: 1})
	fmt.Printf("p = %.4f, exact: %t\n", test.P.Value.Float(), test.P.Exact())
	// Output: p = 0.0347, exact: true
}

func ExampleOddsRatio() {
	test, _ := contingency.OddsRatio(context.Background(), contingency.Table{{12, 2}, {5, 5}}, 0.95)
	fmt.Printf("%.2f\n", test.Ratio)
	// Output: {5.51 0.64 76.82}
}

func ExampleNegativeBinomial() {
	test, _ := contingency.NegativeBinomial(context.Background(), contingency.Table{{12, 2}, {5, 5}}, 0.95)
	fmt.Printf("%.2f, p = %.4f\n", test.Ratio, test.PGreater.Float())
	// Output: {1.82 0.96 4.40}, p = 0.0345
}

func ExampleUnconditional() {
	test, _ := contingency.Unconditional(context.Background(), contingency.Table{{8, 2}, {3, 7}})
	fmt.Printf("p = %.4f\n", test.Barnard.P.Float())
	// Output: p = 0.0414
}

func ExampleMcNemar() {
	test, _ := contingency.McNemar(contingency.Table{{30, 12}, {4, 24}}, 0.95)
	fmt.Printf("χ² = %g, exact p = %.4f\n", test.Chi2, test.PExact.Float())
	// Output: χ² = 4, exact p = 0.0768
}

func ExampleMantelHaenszel() {
	strata := []contingency.Table{{{10, 5}, {3, 12}}, {{4, 2}, {6, 9}}, {{0, 7}, {2, 5}}}
	test, _ := contingency.MantelHaenszel(context.Background(), strata, 0.95)
	fmt.Printf("%.2f, p = %.3f\n", test.OddsRatio, test.P.Float())
	// Output: {2.76 0.95 8.00}, p = 0.051
}

func ExampleVolume() {
	table := contingency.Table{{4, 1, 2}, {1, 5, 2}, {0, 2, 6}}
	test, _ := contingency.Volume(context.Background(), table, contingency.EvenPrior(table, 1), contingency.Simulation{Seed: 1})
	fmt.Printf("%.3f of %v tables\n", test.Volume.Value.Float(), test.Tables.Value)
	// Output: 0.557 of 679 tables
}
