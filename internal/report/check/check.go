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

	"mkreport/internal/base/diag"
	"mkreport/internal/judge/findings"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/engine"
	"mkreport/internal/report/formula/syntax"
	"mkreport/internal/report/study"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Claim is a judged claim.
type Claim struct {
	Source string
	Table  string // the path of the printed table, if it checks one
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

	expr       *syntax.Expr // names all that it rests on
	recompute  func(*engine.Evaluator) (result.Value, error)
	keys       []string // Keys by value
	names      []string // what Column may be called
	neighbours func() []neighbour
	slipped    bool // whether a slip in an input has been found to explain it
}

// Checker judges the claims of one study, on each of its pages.
type Checker struct {
	ctx context.Context
	// These searches are a courtesy, with budgets of their own: a study is not
	// refused because they would take long.
	slips, cells, thorough context.Context
}

// New returns a Checker that spends the budget of ctx. Limit is its size.
func New(ctx context.Context, limit int64) *Checker {
	return &Checker{ctx, work.WithBudget(ctx, limit/2), work.WithBudget(ctx, limit/20), work.WithBudget(ctx, limit/2)}
}

// Run judges every claim of a study that has been computed. A claim with an
// error is returned without checks.
func (k *Checker) Run(e *engine.Evaluator) ([]*Claim, error) {
	var errs diag.List
	var claims []*Claim
	j := judge{Checker: k, base: e}
	for _, spec := range e.Spec.Claims {
		claim := &Claim{Source: spec.Source, spec: spec}
		if spec.Table != nil {
			claim.Table = spec.Printed.Value
		}
		claims = append(claims, claim)
		if len(errs) > calc.MostErrors {
			continue
		}
		err := spec.Err
		if err == nil {
			err = claim.expand(k.ctx, e)
		}
		for i := 0; err == nil && i < len(claim.Checks); i++ {
			err = j.judge(claim.Checks[i])
		}
		if err == nil {
			err = claim.markKnown()
		}
		if err != nil {
			errs.Add(spec.Wrap(err))
			*claim = Claim{Source: spec.Source, spec: spec}
		}
	}
	if errs != nil {
		return claims, errs.Err()
	}
	return claims, k.addHints(e, claims)
}

// expand lists a claim's checks, with their values computed.
func (claim *Claim) expand(ctx context.Context, e *engine.Evaluator) error {
	spec := claim.spec
	if spec.Table != nil {
		return claim.expandTable(ctx, e)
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
			return err
		}
		c.Printed = c.Number.String()
	}
	c.Computed, err = c.recompute(e)
	switch {
	case err != nil:
	case c.Statement && c.Computed.Kind() != result.KindBool && c.Computed.Kind() != result.KindUndefined:
		err = f.Errorf("`that` needs a statement, such as p < 0.05, but this is %v", c.Computed.Kind())
	case c.Computed.Kind() == result.KindText:
		err = f.Errorf("%s is the text %s, not a number", f.Source, c.Computed.Quoted())
	}
	return err
}

func (claim *Claim) notef(format string, args ...any) {
	claim.Notes = append(claim.Notes, findings.Note{File: claim.spec.File, Line: claim.spec.Line, Text: fmt.Sprintf(format, args...)})
}
