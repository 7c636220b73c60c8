package likelihood

import (
	"cmp"
	"math"
	"slices"

	"mkreport/stats/special"
)

// partition is a list of classes, each a list of outcomes.
type partition [][]int

// split sorts each class by key and cuts it where neighbours are not the same.
func (p partition) split(key []float64, same func(i, j int) bool) partition {
	var finer partition
	for _, class := range p {
		slices.SortFunc(class, func(i, j int) int { return cmp.Or(cmp.Compare(key[i], key[j]), i-j) })
		start := 0
		for end := 1; end <= len(class); end++ {
			if end == len(class) || !same(class[end-1], class[end]) {
				finer, start = append(finer, class[start:end]), end
			}
		}
	}
	return finer
}

// byValue groups equal values, and fractions that differ only by rounding.
func byValue(values []float64) partition {
	all, sizes := make([]int, len(values)), make([]float64, len(values))
	for i, value := range values {
		all[i], sizes[i] = i, math.Abs(value)
	}
	slices.Sort(sizes)
	typical := sizes[len(sizes)/2]
	return partition{all}.split(values, func(i, j int) bool {
		a, b := values[i], values[j]
		whole := a == math.Floor(a) && b == math.Floor(b)
		return a == b || !whole && b-a < 1e-13*max(math.Abs(a), math.Abs(b), typical)
	})
}

// logSums returns the logarithm of each class's probability.
func (p partition) logSums(logs []float64) []float64 {
	sums, members := make([]float64, len(p)), []float64(nil)
	for c, class := range p {
		members = members[:0]
		for _, i := range class {
			members = append(members, logs[i])
		}
		sums[c] = special.LogSumExp(members)
	}
	return sums
}

// sufficientClasses counts the classes of the minimal sufficient partition, given
// log probabilities by point and outcome. Outcomes that never occur are left out.
func sufficientClasses(logs [][]float64) int {
	var possible []int
	peaks := slices.Clone(logs[0])
	for i := range peaks {
		for _, row := range logs {
			peaks[i] = max(peaks[i], row[i])
		}
		if !impossible(peaks[i]) {
			possible = append(possible, i)
		}
	}
	classes, shape := partition{possible}, make([]float64, len(peaks))
	for _, row := range logs {
		for _, i := range possible {
			shape[i] = row[i] - peaks[i]
		}
		classes = classes.split(shape, func(i, j int) bool { return agree(shape[i], shape[j], peaks[i]) })
	}
	return len(classes)
}

func impossible(log float64) bool { return math.IsInf(log, -1) }

// agree reports whether two logarithms are equal but for rounding, which grows
// with the size of the logarithms that they were computed from.
func agree(a, b, size float64) bool {
	if a == b || math.IsInf(a-b, 0) {
		return a == b
	}
	return math.Abs(a-b) < 1e-9+1e-14*(math.Abs(a)+math.Abs(size))
}
