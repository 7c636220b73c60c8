package figures_test

import (
	"fmt"

	"mkreport/figures"
	"mkreport/stats/result"
)

func ExampleDraw() {
	table := result.NewTable(result.Floats("dose", []float64{0, 1, 10, 100}), result.Floats("response", []float64{2, 3, 8, 9}))
	drawing, err := figures.Draw("fig-dose", figures.Figure{
		X:      figures.Axis{Log: true},
		Layers: []figures.Layer{{Kind: figures.Line, Table: table, Columns: map[figures.Role]string{figures.X: "dose", figures.Y: "response"}}},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(drawing.Alt)
	fmt.Println(drawing.Notes[0])
	// Output:
	// Line chart. Horizontal axis: dose, from 1 to 100 on a log scale. Vertical axis: response, from 3 to 9.
	// The figure leaves out 1 value of dose at or below zero, which a log axis cannot show.
}
