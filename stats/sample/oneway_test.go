package sample

import (
	"fmt"
	"math"
	"testing"
)

var threeGroups = []Moments{{N: 3, Mean: 4, Variance: 1}, {N: 3, Mean: 5, Variance: 4}, {N: 4, Mean: 9, Variance: 1}}

// The case is worked by hand in docs/methods/summaries.md; p is from R 4.2.2's oneway.test.
func ExamplePooledOneWay() {
	test, _ := PooledOneWay(threeGroups)
	fmt.Printf("%.1f %.1f F(%v, %v) = %.9f, p = %.12f\n", test.Between, test.Within, test.DF1, test.DF2, test.F, test.P.Float())
	// Output: 50.1 13.0 F(2, 7) = 13.488461538, p = 0.003969163379
}

// The values are from R 4.2.2's oneway.test.
func ExampleWelchOneWay() {
	test, _ := WelchOneWay(threeGroups)
	fmt.Printf("F(%v, %.9f) = %.9f, p = %.12f\n", test.DF1, test.DF2, test.F, test.P.Float())
	// Output: F(2, 3.957786358) = 19.339196260, p = 0.009060189094
}

func TestOneWayWithoutSpreadIsUndefined(t *testing.T) {
	for _, analyse := range []func([]Moments) (OneWay, error){PooledOneWay, WelchOneWay} {
		if test, err := analyse([]Moments{{N: 3, Mean: 1}, {N: 3, Mean: 2}}); err != nil || !math.IsNaN(test.F) || !test.P.IsNaN() {
			t.Errorf("got %+v, %v", test, err)
		}
		if _, err := analyse([]Moments{{N: 1, Mean: 1}, {N: 1, Mean: 2}}); err == nil {
			t.Error("groups of one are accepted")
		}
	}
}
