// Package granularity tests whether a printed mean and standard deviation can
// come from whole numbers, such as ratings or counts.
//
// [GRIM] (Brown and Heathers, 2017) tests the mean, and [GRIMMER] (Anaya, 2016)
// the standard deviation with it. Both accept any rounding of a half.
package granularity

import (
	"context"
	"errors"
	"math"

	"mkreport/stats/printed"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// Sample describes the data behind a summary: N scores, each the mean of Items
// whole numbers.
type Sample struct {
	N, Items int
	// If Bounded, each whole number is from Min to Max.
	Bounded  bool
	Min, Max int
}

// MeanTest is the outcome of [GRIM].
type MeanTest struct {
	Possible bool
	// Below and Above are the attainable means nearest to the printed one on
	// each side, which are equal if it is attained exactly, and NaN off the scale.
	Below, Above float64
	// Power is the share of all means with that number of decimals that are impossible.
	// At 0, the sample is too large for the test to find anything.
	Power float64

	first, last float64 // the totals that give the printed mean
}

// largestExact leaves room in float64 to tell neighbouring sums apart.
const largestExact = 1e14

// GRIM tests whether some whole total T gives the printed mean as T / (N × Items).
func GRIM(mean printed.Number, s Sample) (MeanTest, error) {
	count := float64(s.N) * float64(s.Items)
	low, high := mean.Range()
	switch {
	case s.N < 1 || s.Items < 1:
		return MeanTest{}, errors.New("the numbers of scores and of items must be at least 1")
	case s.Bounded && s.Min > s.Max:
		return MeanTest{}, errors.New("the scale's minimum is above its maximum")
	case !low.IsFinite() || !high.IsFinite():
		return MeanTest{}, errors.New("the mean must be a finite number, not a bound")
	case !(wide.Max(low.Abs(), high.Abs()).Float()*count < largestExact):
		return MeanTest{}, errors.New("the total is beyond 10^14, too large to test")
	}
	least, most := math.Inf(-1), math.Inf(1)
	if s.Bounded {
		least, most = float64(s.Min)*count, float64(s.Max)*count
	}
	test := MeanTest{Power: max(0, 1-count*wide.Pow10(float64(mean.Place())).Float())}
	test.first, test.last = wholeRange(low.Float()*count, high.Float()*count, func(total float64) bool { return mean.Admits(wide.New(total / count)) })
	test.first, test.last = max(test.first, least), min(test.last, most)
	test.Possible = test.first <= test.last

	total := mean.Value.Float() * count
	if math.Round(total)/count == mean.Value.Float() {
		total = math.Round(total)
	}
	test.Below, test.Above = min(math.Floor(total), most)/count, max(math.Ceil(total), least)/count
	if total < least {
		test.Below = math.NaN()
	}
	if total > most {
		test.Above = math.NaN()
	}
	return test, nil
}

// wholeRange returns the first and last whole numbers from low to high. Since
// float error blurs the ends, admits decides there.
func wholeRange(low, high float64, admits func(float64) bool) (first, last float64) {
	first, last = math.Round(low), math.Round(high)
	if !admits(first) {
		first++
	}
	if !admits(last) {
		last--
	}
	return first, last
}

// Obstacle is the furthest step of [GRIMMER] that no total gets past.
type Obstacle uint8

// The obstacles, in the order of the steps.
const (
	NoTotal     Obstacle = iota // the mean fails GRIM
	NoSquares                   // no whole sum of squares gives the standard deviation
	OutOfRange                  // it is less than whole numbers allow, or more than the scale does
	WrongParity                 // a sum and a sum of squares are both even or both odd
	NoObstacle                  // the summary passes
)

// SpreadTest is the outcome of [GRIMMER].
type SpreadTest struct {
	Mean MeanTest
	// Possible says that no obstacle was found. That does not prove that a
	// sample exists, least of all for a tiny one or a narrow scale.
	Possible bool
	Obstacle Obstacle
}

// GRIMMER tests a mean with its sample standard deviation s. For some total T
// that passes [GRIM], the sum of the squares of the scores' totals,
//
//	Q = (N − 1)(s × Items)² + T²/N,
//
// must be a whole number of T's parity, between the least and the greatest that
// N whole numbers on the scale with the total T can have.
func GRIMMER(ctx context.Context, mean, sd printed.Number, s Sample) (SpreadTest, error) {
	meanTest, err := GRIM(mean, s)
	if err != nil {
		return SpreadTest{}, err
	}
	n, items := float64(s.N), float64(s.Items)
	low, high := sd.Range()
	narrowest, widest := max(0, low.Float())*items, high.Float()*items
	switch {
	case s.N < 2:
		return SpreadTest{}, errors.New("a standard deviation needs at least 2 scores")
	case sd.Relation != printed.Equal || sd.Value.Sign() < 0:
		return SpreadTest{}, errors.New("the standard deviation must be a number from 0 up, not a bound")
	case !(n*(widest*widest+1) < largestExact):
		return SpreadTest{}, errors.New("the sum of squares is beyond 10^14, too large to test")
	}
	test := SpreadTest{Mean: meanTest}
	for total := meanTest.first; total <= meanTest.last && !test.Possible; total++ {
		if err := work.Spend(ctx, 300); err != nil {
			return SpreadTest{}, err
		}
		// Taking a whole number from every score keeps the spread, and the sums small.
		shift := math.Floor(total / n)
		rest := total - shift*n
		first, last := wholeRange((n-1)*narrowest*narrowest+rest*rest/n, (n-1)*widest*widest+rest*rest/n, func(squares float64) bool {
			return sd.Admits(wide.New(math.Sqrt((squares-rest*rest/n)/(n-1)) / items))
		})
		obstacle := NoSquares
		if first <= last {
			obstacle = OutOfRange
			first, last = max(first, rest), min(last, s.mostSquares(rest, shift))
		}
		if first <= last {
			obstacle = WrongParity
			if first < last || math.Mod(first-rest, 2) == 0 {
				obstacle = NoObstacle
			}
		}
		test.Obstacle = max(test.Obstacle, obstacle)
		test.Possible = test.Obstacle == NoObstacle
	}
	return test, nil
}

// mostSquares returns the greatest sum of squares of the scores' totals, each
// less shift, that add up to total: all but one are then at an end of the scale.
func (s Sample) mostSquares(total, shift float64) float64 {
	if !s.Bounded {
		return math.Inf(1)
	}
	n := float64(s.N)
	low, high := float64(s.Min)*float64(s.Items)-shift, float64(s.Max)*float64(s.Items)-shift
	if low == high {
		return n * low * low
	}
	atTop := min(n-1, math.Floor((total-n*low)/(high-low)))
	odd := total - atTop*high - (n-1-atTop)*low
	return atTop*high*high + (n-1-atTop)*low*low + odd*odd
}
