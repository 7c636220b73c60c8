package analysis

import (
	"slices"

	"mkreport/internal/report/calc"
	"mkreport/internal/report/formula"
	"mkreport/internal/report/study"
	"mkreport/stats/printed"
)

// printedInput finds the text behind an input whose precision matters.
func (p *Plan) printedInput(f *study.Formula, program *formula.Program, r *run) (printed.Number, error) {
	name, bare := f.Name()
	if slot := slices.Index(p.Locals, name); bare && slot >= 0 {
		return calc.PrintedCell(f, r.axes[slot].Column, place(r.axes, slot, r.row))
	}
	return r.PrintedAt(f, program)
}
