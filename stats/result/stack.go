package result

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"mkreport/internal/base/lists"
)

// Missing returns a column in which every cell is missing.
func Missing(name string, rows int) *Column {
	return Floats(name, slices.Repeat([]float64{math.NaN()}, rows))
}

// IsEmpty reports whether no cell has a value.
func (c *Column) IsEmpty() bool {
	for row := range c.Len() {
		if c.At(row).kind != KindUndefined {
			return false
		}
	}
	return true
}

// Stack is [Concat] for columns of data. It keeps each cell's place in its file,
// the heading, the levels of all parts in turn, and their privacy and doubts.
func Stack(name string, parts []*Column) *Column {
	stacked := Concat(name, parts)
	starts := []int{0} // of each part, and then the end
	var sources []*Column
	var levelled, filtered, read bool
	for _, part := range parts {
		starts = append(starts, starts[len(starts)-1]+part.Len())
		stacked.Label, stacked.Doubt = cmp.Or(stacked.Label, part.Label), cmp.Or(stacked.Doubt, part.Ambiguity())
		stacked.GroupDoubt = cmp.Or(stacked.GroupDoubt, part.held().GroupDoubt)
		stacked.Role, stacked.Private = cmp.Or(stacked.Role, part.Role), stacked.Private || part.Private
		sources = append(sources, part.Source())
		levelled, filtered, read = levelled || part.Levels != nil, filtered || part.Source() != part, read || part.Origin != nil
	}
	if read {
		stacked.Origin = movedOrigin(func(row int) (Origin, int) {
			part, _ := slices.BinarySearch(starts[1:], row+1)
			return parts[part], row - starts[part]
		})
	}
	if filtered {
		stacked.source = Concat(name, sources)
	}
	if levelled {
		stacked.takeLevels(parts)
	}
	if slices.ContainsFunc(parts, func(part *Column) bool { return part.Copies != nil }) {
		stacked.Copies = make([]int32, stacked.Len())
		for i, part := range parts {
			copy(stacked.Copies[starts[i]:], part.Copies)
		}
	}
	return stacked
}

// takeLevels gives c the levels of the parts, and then any other categories that it has.
func (c *Column) takeLevels(parts []*Column) {
	var levels []string
	labels := map[string]string{}
	for _, part := range parts {
		levels = append(levels, part.Levels...)
		maps.Copy(labels, part.LevelLabels)
	}
	levels = lists.Distinct(levels)
	factor, _ := c.Factor() // a doubtful column cannot be used as categories
	c.Levels, c.LevelLabels = levels, labels
	rankOf := c.LevelRanks()
	for _, category := range factor.Levels {
		if _, listed := rankOf(category); !listed {
			levels = append(levels, category)
		}
	}
	c.Levels = levels
}
