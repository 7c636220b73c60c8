package chart

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mkreport/figures/internal/canvas"
	"mkreport/figures/internal/guide"
	"mkreport/figures/internal/scale"
	"mkreport/internal/base/lists"
	"mkreport/stats/result"
)

// section is a run of a forest's rows, with a heading or without.
type section struct {
	heading string
	rows    []*forestRow
}

// forestRow has a line for each estimate of one name, from any layer or series.
type forestRow struct {
	name    string
	pooled  bool
	entries []entry
}

type entry struct {
	layer *Layer
	row   int
}

// planForest lists the rows of every forest and diamond layer before any is drawn,
// since a later layer may add a row to an earlier group.
func (c *Chart) planForest() error {
	var sections []*section
	// A name that one series repeats, as two studies may, gets a row each time.
	type rowKey struct {
		heading, name string
		pooled        bool
		repeat        int
	}
	rows, headed := map[rowKey]*forestRow{}, map[string]*section{}
	for i, l := range c.Layers {
		if !l.Listed {
			continue
		}
		order, err := l.forestOrder()
		if err != nil {
			return Blame(i, len(c.Layers), err)
		}
		l.Positions, l.Headings = make([]float64, l.Table.Len()), make([]float64, l.Table.Len())
		repeats := map[[3]string]int{}
		for _, row := range order {
			key := rowKey{heading: Name(l.Group, row), name: Name(l.Y, row), pooled: l.Pooled}
			if l.Y == nil {
				key.name = cmp.Or(l.Label, "Overall")
			}
			series := [3]string{key.heading, key.name, Name(l.By, row)}
			key.repeat = repeats[series]
			repeats[series]++
			if rows[key] == nil {
				home := headed[key.heading]
				if home == nil || key.heading == "" && home != sections[len(sections)-1] {
					home = &section{heading: key.heading}
					sections, headed[key.heading] = append(sections, home), home
				}
				rows[key] = &forestRow{name: key.name, pooled: l.Pooled}
				home.rows = append(home.rows, rows[key])
			}
			rows[key].entries = append(rows[key].entries, entry{l, row})
		}
		if l.Y != nil {
			c.Forest.Heading = cmp.Or(c.Forest.Heading, c.Y.Given, canvas.Clean(l.Y.Heading()))
		}
	}
	switch {
	case len(rows) == 0:
		return nil
	case len(rows) > scale.MaxCategories:
		return fmt.Errorf("a forest has at most %s rows; select some with where", scale.Whole(scale.MaxCategories))
	case len(c.Facets) > 0:
		return errors.New("a forest has no room for panels; part its rows with group, or its estimates with by")
	case c.Y.Log || c.Y.Min != nil || c.Y.Max != nil || c.Y.Reversed:
		return errors.New("a forest's y axis lists its rows, so it has no range, logarithm or direction; set those for x, and order the rows with sort")
	}
	c.listRows(sections)
	return nil
}

// forestOrder returns a layer's rows by the levels of their groups or else of their
// names, where those have levels, and otherwise as they stand.
func (l *Layer) forestOrder() ([]int, error) {
	order := lists.Range(0, l.Table.Len())
	column := cmp.Or(l.Group, l.Y)
	if column == nil || column.Levels == nil {
		return order, nil
	}
	factor, err := column.Factor()
	if err == nil {
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(uint32(factor.Codes[i]), uint32(factor.Codes[j])) }) // -1 comes last
	}
	return order, err
}

// listRows makes each heading and row a category of the y scale, as high as its lines.
func (c *Chart) listRows(sections []*section) {
	var names []string
	var heights []float64
	add := func(row guide.ForestRow, entries int) float64 {
		names = append(names, row.Name)
		row.Name = canvas.Wrap(row.Name, guide.NameWidth, 3)
		row.Lines = max(float64(entries), float64(canvas.Measure(row.Name).Y/canvas.LineHeight))
		if entries > 1 || row.Ruled {
			row.Lines += 0.3
		}
		c.Forest.Rows, heights = append(c.Forest.Rows, row), append(heights, row.Lines)
		return float64(len(names) - 1)
	}
	// Shading leads the eye across: by section if there are several, or else by row in a long list.
	byRow := len(sections) == 1 && len(sections[0].rows) > 5
	for i, s := range sections {
		heading := -1.0
		if s.heading != "" {
			heading = add(guide.ForestRow{Name: s.heading, Bold: true, Shaded: i%2 == 1}, 0)
		}
		for j, row := range s.rows {
			total, before := row.pooled && s.heading == "", len(c.Forest.Rows)-1
			at := add(guide.ForestRow{
				Name: row.name, Bold: total, Indented: s.heading != "",
				Shaded: !total && (i%2 == 1 || byRow && j%2 == 1), Ruled: total && before >= 0 && !c.Forest.Rows[before].Bold,
			}, len(row.entries))
			for k, e := range row.entries {
				e.layer.Positions[e.row] = at + (float64(k)-float64(len(row.entries)-1)/2)/heights[int(at)]
				e.layer.Headings[e.row] = heading
			}
		}
	}
	c.Y.List(names, heights)
}

// Name returns a cell as a label, which is empty if there is no such column.
func Name(column *result.Column, row int) string {
	switch {
	case column == nil:
		return ""
	case column.Origin == nil && !column.IsCategorical():
		return scale.ShortText(column.At(row))
	case column.Levels != nil && column.LevelLabels[column.At(row).Key()] != "":
		return canvas.Clean(column.LevelLabel(column.At(row).Key()))
	}
	return canvas.Clean(column.LevelLabel(column.Text(row)))
}
