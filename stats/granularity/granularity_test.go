package granularity

import (
	"context"
	"fmt"
	"math"
	"testing"

	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

func number(text string) printed.Number {
	n, err := printed.Parse(text)
	if err != nil {
		panic(err)
	}
	return n
}

func ExampleGRIM() {
	test, _ := GRIM(number("5.19"), Sample{N: 28, Items: 1})
	fmt.Printf("%v: %.4f or %.4f\n", test.Possible, test.Below, test.Above)
	// Output: false: 5.1786 or 5.2143
}

func ExampleGRIMMER() {
	test, _ := GRIMMER(context.Background(), number("2.00"), number("0.87"), Sample{N: 5, Items: 1})
	fmt.Println(test.Mean.Possible, test.Possible, test.Obstacle == WrongParity)
	// Output: true false true
}

// The cases are worked by hand in docs/methods/summaries.md.
func TestObstacles(t *testing.T) {
	five, rated := Sample{N: 5, Items: 1}, Sample{N: 5, Items: 1, Bounded: true, Min: 1, Max: 3}
	for _, c := range []struct {
		mean, sd string
		sample   Sample
		want     Obstacle
	}{
		{"2.10", "1.00", five, NoTotal},
		{"2.00", "0.80", five, NoSquares},
		{"2.00", "0.87", five, WrongParity},
		{"2.00", "1.22", five, NoObstacle},
		{"2.00", "1.22", rated, OutOfRange},
		{"3.20", "0.45", rated, NoTotal},
		{"-2.00", "0.00", five, NoObstacle},
	} {
		if got, err := GRIMMER(t.Context(), number(c.mean), number(c.sd), c.sample); err != nil || got.Obstacle != c.want {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}

func TestHalvesRoundEitherWay(t *testing.T) {
	for mean, want := range map[string]bool{"0.12": true, "0.13": true, "0.14": false, "12.5%": true} {
		if got, _ := GRIM(number(mean), Sample{N: 8, Items: 1}); got.Possible != want {
			t.Errorf("%s of 8: got %v", mean, got.Possible)
		}
	}
}

func TestEveryRealSamplePasses(t *testing.T) {
	for _, s := range []Sample{{2, 1, true, -2, 4}, {3, 2, true, 1, 4}, {4, 1, true, 1, 7}, {8, 1, true, 0, 2}} {
		values := (s.Max-s.Min)*s.Items + 1
		for code := range int(math.Pow(float64(values), float64(s.N))) {
			var sum, squares float64
			for range s.N {
				x := float64(s.Min*s.Items+code%values) / float64(s.Items)
				sum, squares, code = sum+x, squares+x*x, code/values
			}
			n := float64(s.N)
			for decimals := range 4 {
				mean := printed.Fixed(wide.New(sum/n), decimals)
				sd := printed.Fixed(wide.New(math.Sqrt((squares-sum*sum/n)/(n-1))), decimals)
				if got, err := GRIMMER(t.Context(), mean, sd, s); err != nil || !got.Possible {
					t.Fatalf("%+v has a sample with mean %s and SD %s, but got %+v, %v", s, mean, sd, got, err)
				}
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		mean, sd string
		sample   Sample
	}{
		{"2", "1", Sample{N: 1, Items: 1}}, {"2", "1", Sample{N: 5}}, {"< 2", "1", Sample{N: 5, Items: 1}}, {"2", "-1", Sample{N: 5, Items: 1}},
		{"1e400", "1", Sample{N: 5, Items: 1}}, {"2", "1e9", Sample{N: 5, Items: 1}}, {"2", "1", Sample{5, 1, true, 3, 1}},
	} {
		if _, err := GRIMMER(t.Context(), number(c.mean), number(c.sd), c.sample); err == nil {
			t.Errorf("%+v is accepted", c)
		}
	}
}
