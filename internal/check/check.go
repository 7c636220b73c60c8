// Package check judges a study's claims.
//
// Each claim becomes a list of checks, one for each printed number. A check is
// judged by package verdict, which recomputes it through variants of the
// evaluator: with rounded inputs moved, in batches of a simulation's draws, or
// with one value slipped, to suggest why a number differs.
package check

import (
	"context"
	"fmt"

	"mkreport/internal/diag"
	"mkreport/internal/engine"
	"mkreport/internal/findings"
	"mkreport/internal/formula"
	"mkreport/internal/study"
	"mkreport/internal/verdict"
	"mkreport/stats/printed"
	"mkreport/stats/result"
)

// Claim is a judged claim.
type Claim struct {
	Source string
	// Keys and Columns are the headings of a printed table.
	Keys, Columns []string
	Checks        []*Check
	Notes         []findings.Note

	spec *study.Claim
}

// Check is one printed number or statement, with its verdict.
type Check struct {
	findings.Entry
	Number    printed.Number
	Statement bool
	Formula   string // that recomputes it
	// Keys and Column place a table's cell, as they were printed.
	Keys   []string
	Column string

	expr       *formula.Expr // names all that it rests on
	recompute  func(*engine.Evaluator) (result.Value, error)
	path       []string // Keys and Column as a known erratum's path is compared with them
	neighbours func() []neighbour
}

// Run judges every claim of a study that has been computed.
func Run(ctx context.Context, e *engine.Evaluator) ([]*Claim, error) {
	var errs diag.List
	var claims []*Claim
	j := judge{ctx: ctx, base: e}
	for _, spec := range e.Spec().Claims {
		claim, err := expand(e, spec)
		for i := 0; err == nil && i < len(claim.Checks); i++ {
			err = j.judge(claim.Checks[i])
		}
		if err == nil {
			err = claim.markKnown()
		}
		if !errs.Add(spec.Wrap(err)) {
			claims = append(claims, claim)
		}
	}
	errs.Add(addHints(ctx, e, claims))
	return claims, errs.Err()
}

// expand lists a claim's checks, with their values computed.
func expand(e *engine.Evaluator, spec *study.Claim) (*Claim, error) {
	claim := &Claim{Source: spec.Source, spec: spec}
	if spec.Table != nil {
		return claim, claim.expandTable(e)
	}
	f := spec.Value
	c := &Check{Number: spec.Number, Statement: spec.That != nil}
	c.File, c.Line, c.Source, c.Printed = spec.File, spec.Line, spec.Source, spec.Printed.Value
	if c.Statement {
		f, c.Printed = spec.That, "true"
	}
	c.expr, c.Formula, c.Subject = f.Expr, f.Source, f.Source
	if spec.Says != "" {
		c.Subject = spec.Says
	}
	c.recompute = func(e *engine.Evaluator) (result.Value, error) { return e.Scalar(f.Expr) }
	claim.Checks = []*Check{c}

	var err error
	if path := spec.Printed.Formula; path != nil {
		if c.Number, err = e.Printed(path); err != nil {
			return nil, err
		}
		c.Printed = c.Number.String()
	}
	switch c.Computed, err = c.recompute(e); {
	case err != nil:
	case c.Statement && c.Computed.Kind() != result.KindBool && c.Computed.Kind() != result.KindUndefined:
		err = f.Errorf("`that` needs a statement, such as p < 0.05, but this is %v", c.Computed.Kind())
	case c.Computed.Kind() == result.KindText:
		err = f.Errorf("%s is the text %s, not a number", f.Source, c.Computed.Quoted())
	}
	return claim, err
}

// markKnown applies the known errata, and marks what is unexpected: a difference
// that is not known, and a known one that is gone.
func (claim *Claim) markKnown() error {
	var errs diag.List
	byKey := map[string][]*Check{}
	for _, c := range claim.Checks {
		if c.Unexpected = c.Verdict == verdict.Differs; c.path != nil {
			byKey[c.path[0]] = append(byKey[c.path[0]], c)
		}
	}
	for _, known := range claim.spec.Known {
		covered := claim.Checks
		if known.Path != nil {
			covered = claim.covered(known.Path, byKey)
		}
		if len(covered) == 0 {
			errs.Add(known.Errorf("the printed table has no cell at %q; write {key: {column: reason}}", known.Path))
			continue
		}
		stands := false
		for _, c := range covered {
			if c.Verdict == verdict.Differs || c.Verdict == verdict.Undecided {
				c.Known, c.Unexpected, stands = known.Reason, false, true
			}
		}
		if !stands {
			covered[0].Known, covered[0].Unexpected = known.Reason, true
		}
	}
	return errs.Err()
}

// covered returns the cells at a path of keys, which may end in a column's
// printed heading or computed name.
func (claim *Claim) covered(path []string, byKey map[string][]*Check) (covered []*Check) {
	keys := len(claim.Keys)
	for _, c := range byKey[keyOf(path[0])] {
		matches := len(path) <= keys || len(path) == keys+1 && (path[keys] == c.Column || path[keys] == c.path[keys])
		for i := 1; i < min(keys, len(path)); i++ {
			matches = matches && keyOf(path[i]) == c.path[i]
		}
		if matches {
			covered = append(covered, c)
		}
	}
	return covered
}

// keyOf reads a key as it may be printed, such as 6×10^6.
func keyOf(text string) string {
	if number, err := printed.Parse(text); err == nil && number.Relation == printed.Equal {
		return result.Number(number.Value).Key()
	}
	return text
}

func (claim *Claim) notef(format string, args ...any) {
	claim.Notes = append(claim.Notes, findings.Note{File: claim.spec.File, Line: claim.spec.Line, Text: fmt.Sprintf(format, args...)})
}
