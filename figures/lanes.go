package figures

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"mkreport/stats/result"
)

// The share of the room at each position that the marks of a kind take up.
const (
	barSlot      = 0.76
	boxSlot      = 0.64
	intervalSlot = 0.4
	forestSlot   = 0.9
)

// lanes sets side by side the series of one kind that meet at a position,
// whether they come from one layer or several.
type lanes struct {
	count   int
	last    map[float64]int // by position, the last series there
	crowded bool            // some position has two series
	gap     float64         // the least distance between positions
}

func (l *lanes) width() int {
	if l.crowded {
		return l.count
	}
	return 1
}

// placed is a layer of values at positions, such as bars or boxes.
type placed struct {
	groups
	positions, values coordinates
	series            [][]int // the rows that can be shown
	looks             []look
	lanes             *lanes
	firstLane         int
	repeated          int // a row whose series has another at its position, or -1
}

// place reads a layer's positions and values.
func (c *chart) place(l *layer, sample sampler) (p placed, err error) {
	positions, values := l.orient()
	across, along := c.axes(l)
	if positions == nil {
		positions = result.Coded("", make([]int32, l.Table.Len()), []string{""})
	}
	// Records have no order of their own, and only bars and intervals may stand at numbers.
	records := l.Kind == Dots || l.Kind == BoxOutliers || l.Kind == Box && l.role[Y] != nil
	if records || l.Kind == Forest || l.Kind == Box || !across.measured && (positions.IsCategorical() || positions.Kind() == result.KindBool) {
		p.positions, err = across.classify(positions, !records || l.isOrdered(positions))
	} else {
		p.positions, err = across.locate(positions)
	}
	if err != nil {
		return p, err
	}
	c.noteGaps(across, positions, p.positions.at, true)
	across.include(p.positions.at...)
	if l.Kind != Forest {
		across.entitle(positions.Heading())
	}
	needed := [][]float64{p.positions.at}
	if values != nil {
		if p.values, err = along.measure(values); err != nil {
			return p, err
		}
		c.noteGaps(along, values, p.values.at, true)
		along.entitle(values.Heading())
		along.include(p.values.at...)
		if l.Kind == Dots || l.Kind == Bar {
			needed = append(needed, p.values.at)
		}
	}
	if p.groups, err = c.split(l); err != nil {
		return p, err
	}
	if l.role[By] == positions {
		sample = nil // the axis names the series already
	}
	p.series, p.looks = p.rows(needed...), c.looks(l, p.groups, sample)
	c.assignLanes(l, &p, across)
	return p, nil
}

func (c *chart) assignLanes(l *layer, p *placed, across *scale) {
	if c.lanes[l.Kind] == nil {
		c.lanes[l.Kind] = &lanes{last: map[float64]int{}}
	}
	all := c.lanes[l.Kind]
	p.lanes, p.firstLane, p.repeated = all, all.count, -1
	for _, rows := range p.series {
		for _, row := range rows {
			switch last, met := all.last[p.positions.at[row]]; {
			case met && last == all.count:
				p.repeated = row
				continue
			case met:
				all.crowded = true
			}
			all.last[p.positions.at[row]] = all.count
		}
		all.count++
	}
	if all.gap = 1; across.categories != nil || len(all.last) == 0 {
		return
	}
	sorted := slices.Sorted(maps.Keys(all.last))
	if all.gap = math.Inf(1); len(sorted) == 1 {
		all.gap = max(1, math.Abs(sorted[0])*1e-6)
	}
	for i := 1; i < len(sorted); i++ {
		all.gap = min(all.gap, sorted[i]-sorted[i-1])
	}
	across.include(sorted[0]-all.gap/2, sorted[len(sorted)-1]+all.gap/2)
}

// lane returns the centre and the width of the room for one row of a series.
func (p placed) lane(series, row int, slot float64) (centre, width float64) {
	centre, width = p.positions.at[row], slot*p.lanes.gap/float64(p.lanes.width())
	if p.lanes.crowded {
		centre += (float64(p.firstLane+series) - float64(p.lanes.count-1)/2) * width
	}
	return centre, width
}

// requireSingle refuses rows whose marks would hide each other.
func (p placed) requireSingle(l *layer) error {
	if p.repeated < 0 {
		return nil
	}
	positions, _ := l.orient()
	if positions == nil {
		return fmt.Errorf("the table has several rows, and the kind %s needs x to tell them apart", l.Kind)
	}
	return positions.Errorf(p.repeated, "%q is in column %q more than once, and the kind %s draws one row for each; summarise the rows first, or tell them apart with by",
		positions.Text(p.repeated), positions.Name, l.Kind)
}
