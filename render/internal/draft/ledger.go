package draft

import (
	"context"
	"errors"
	"fmt"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/stats/work"
)

// ActionSteps is the charge for one step of a template.
const ActionSteps = 1000

// Ledger records a report's mistakes, and charges for its work and its size.
// Past a limit it stops: it records nothing more, and whoever loops or recurses
// must look at Stopped and return.
type Ledger struct {
	Errors  diag.List // each with a position
	Stopped bool
	// Incomplete is set once a mistake has kept something out of the page.
	// A reference that leads nowhere may then be sound, and is not reported.
	Incomplete bool

	ctx                  context.Context
	tooLarge             error
	bytesLeft, stepsLeft float64
	depth                int // of templates, passages and nodes within each other
}

// NewLedger returns a ledger for a page of at most size bytes.
func NewLedger(ctx context.Context, size int64) *Ledger {
	const stepsPerByte = 32 // gives the default page about two seconds of filling and parsing
	tooLarge := limits.Set{limits.Page.Name: size}.Exceeded(limits.Page)
	return &Ledger{ctx: ctx, tooLarge: tooLarge, bytesLeft: float64(size), stepsLeft: stepsPerByte * float64(size)}
}

// Fail records an error, which may be nil, at that place unless it has one.
func (l *Ledger) Fail(at Place, err error) {
	const mostErrors = 500
	if l.Stopped {
		return
	}
	var parts diag.List
	parts.Add(err)
	for _, part := range parts {
		l.Errors.Add(at.Position().Wrap(part))
	}
	l.Stopped = len(l.Errors) > mostErrors || errors.Is(err, work.ErrExhausted)
}

// Failf records an error with that message.
func (l *Ledger) Failf(at Place, format string, args ...any) { l.Fail(at, fmt.Errorf(format, args...)) }

func (l *Ledger) stop(at Place, format string, args ...any) {
	if !l.Stopped {
		l.Failf(at, format, args...)
	}
	l.Stopped = true
}

// Spend charges steps of work, each roughly a nanosecond.
func (l *Ledger) Spend(at Place, steps float64) {
	l.stepsLeft -= steps
	if l.stepsLeft < 0 {
		l.stop(at, "the report's loops or markup take too much work: %w", l.tooLarge)
	} else if err := work.Spend(l.ctx, steps); err != nil {
		l.stop(at, "%w; raise it with --limit %s=N", err, limits.Work.Name)
	}
}

// Grow counts bytes that the page will hold.
func (l *Ledger) Grow(at Place, bytes int) {
	l.bytesLeft -= float64(bytes)
	if l.bytesLeft < 0 {
		l.stop(at, "%w", l.tooLarge)
	}
}

// Nest goes a level deeper, or with -1 back.
func (l *Ledger) Nest(at Place, change int) {
	const deepest = 200
	l.depth += change
	if l.depth > deepest {
		l.stop(at, "this is nested more than %d deep; does a template or caption call itself?", deepest)
	}
}
