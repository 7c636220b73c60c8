package builtin

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"mkreport/stats/result"
	"mkreport/stats/sample"
	"mkreport/stats/wide"
)

// series declares the functions that give a value for each row, from the rows in order.
func series() []ColumnFunction {
	numeric := func(name, doc string, f func([]float64) ([]float64, error)) ColumnFunction {
		return ColumnFunction{signature: ofColumn(name, doc), Series: overDefined(f), Cost: 50}
	}
	adjusted := func(name, doc string, adjust func([]float64) []float64) ColumnFunction {
		return numeric(name, doc, func(p []float64) ([]float64, error) {
			if i := slices.IndexFunc(p, func(x float64) bool { return x < 0 || x > 1 }); i >= 0 {
				return nil, fmt.Errorf("%s needs p-values, from 0 to 1, and not %v", name, p[i])
			}
			return adjust(p), nil
		})
	}
	return []ColumnFunction{
		{signature: signature{"lag", []string{"column", "rows"}, 1, false, "the cell so many rows before, 1 by default; with a negative number, after"}, Series: lag, Picks: true, Ordered: true, Cost: 10},
		{signature: ofColumn("cumsum", "the total so far, which is missing from the first missing cell on"), Series: cumulativeSum, Ordered: true, Cost: 10},
		numeric("rank", "the rank, from 1 for the least; ties share their mean rank", func(x []float64) ([]float64, error) {
			ranks, _ := sample.Ranks(x)
			return ranks, nil
		}),
		{signature: signature{"cut", []string{"column", "edge"}, 0, true, "ordered bands such as <18, 18 to <65 and ≥65"}, Series: cut, SpansGroups: true, Cost: 10},
		adjusted("holm", "p-values adjusted by Holm's method", sample.Holm),
		adjusted("fdr", "p-values adjusted by Benjamini and Hochberg's method", sample.BenjaminiHochberg),
		adjusted("bonferroni", "p-values times their number, up to 1", sample.Bonferroni),
	}
}

// overDefined makes a series of a function of the cells that are not missing.
func overDefined(f func([]float64) ([]float64, error)) func(*result.Column, []result.Value) (*result.Column, error) {
	return func(column *result.Column, _ []result.Value) (*result.Column, error) {
		cells, err := column.Floats()
		if err != nil {
			return nil, err
		}
		values, err := f(slices.DeleteFunc(slices.Clone(cells), math.IsNaN))
		if err != nil {
			return nil, err
		}
		cells = slices.Clone(cells)
		for row := range cells {
			if !math.IsNaN(cells[row]) {
				cells[row], values = values[0], values[1:]
			}
		}
		return result.Floats("", cells), nil
	}
}

func lag(column *result.Column, arguments []result.Value) (*result.Column, error) {
	by, _ := append(arguments, result.Float(1))[0].Number()
	if !by.IsInteger() {
		return nil, fmt.Errorf("a lag is a whole number of rows, and not %v", by)
	}
	rows := make([]float64, column.Len())
	for row := range rows {
		rows[row] = float64(row) - by.Float()
		if rows[row] < 0 || rows[row] >= float64(len(rows)) {
			rows[row] = math.NaN()
		}
	}
	return result.Floats("", rows), nil
}

func cumulativeSum(column *result.Column, _ []result.Value) (*result.Column, error) {
	cells, err := column.Floats()
	totals, total := make([]float64, len(cells)), 0.0
	for row, x := range cells {
		total = wide.Tidy(total+x, max(math.Abs(total), math.Abs(x)))
		totals[row] = total
	}
	return result.Floats("", totals), err
}

// isBandCount reports whether a lone edge looks like R's number of bands, as in cut(age, 3).
func isBandCount(edge float64, cells []float64) bool {
	const mostBands = 10
	isFar := func(x float64) bool { return x > 2*edge }
	return edge == math.Trunc(edge) && 2 <= edge && edge <= mostBands && len(cells) > mostBands &&
		slices.ContainsFunc(cells, isFar) && !slices.ContainsFunc(cells, func(x float64) bool { return !isFar(x) && !math.IsNaN(x) })
}

// cut puts each value in a band that is closed at its lower edge.
func cut(column *result.Column, arguments []result.Value) (*result.Column, error) {
	cells, err := column.Floats()
	if err != nil {
		return nil, err
	}
	var edges []float64
	var bands []string
	previous := ""
	for _, argument := range arguments {
		edge, _ := argument.Number()
		text := edge.String()
		switch {
		case (argument.Kind() == result.KindDate) != (column.Kind() == result.KindDate):
			return nil, errors.New("dates are cut at dates, such as 2024-12-31, and numbers at numbers")
		case len(edges) > 0 && edge.Float() <= edges[len(edges)-1]:
			return nil, fmt.Errorf("the edges must rise, but %v follows %s", argument, previous)
		case argument.Kind() == result.KindDate:
			text = argument.String()
		case len(text) > 8 && !edge.IsInteger(): // a computed edge, such as a tertile
			text = strconv.FormatFloat(edge.Float(), 'g', 6, 64)
		}
		band := "<" + text
		if previous != "" {
			band = previous + " to " + band
		}
		edges, bands, previous = append(edges, edge.Float()), append(bands, band), text
	}
	if len(edges) == 1 && isBandCount(edges[0], cells) {
		return nil, fmt.Errorf("every value is far above %s, which is an edge and not a number of bands; give the edges, as in cut(x, 18, 65), or take them from quantile", previous)
	}
	bands = append(bands, "≥"+previous)
	codes := make([]int32, len(cells))
	for row, x := range cells {
		band, _ := slices.BinarySearchFunc(edges, x, func(edge, x float64) int {
			if edge < x || wide.Indistinct(edge, x) {
				return -1
			}
			return 1
		})
		codes[row] = int32(band)
		if math.IsNaN(x) {
			codes[row] = -1
		}
	}
	banded := result.Coded("", codes, bands)
	banded.Levels = bands
	return banded, nil
}
