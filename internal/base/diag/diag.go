// Package diag ties errors to places in the author's files, and gathers
// independent errors so that one run reports them all.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mkreport/internal/base/lists"
)

// Position is a place in a file. Line and Column count from 1; 0 is unknown.
type Position struct {
	File         string
	Line, Column int
}

// String gives file:line:column, as far as they are known.
func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Compare orders positions by file, line and column.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Errorf returns an error at p. It should say what is wrong, then the likely fix.
func (p Position) Errorf(format string, args ...any) error {
	return &Error{p, fmt.Errorf(format, args...)}
}

// Wrap places err at p, unless it is nil or already has a place.
func (p Position) Wrap(err error) error {
	if err == nil {
		return nil
	}
	if _, placed := errors.AsType[*Error](err); placed {
		return err
	}
	return &Error{p, err}
}

// Error is a problem at a position.
type Error struct {
	Position
	Err error
}

func (e *Error) Error() string { return fmt.Sprintf("%v: %v", e.Position, e.Err) }

// Unwrap returns the problem without its position.
func (e *Error) Unwrap() error { return e.Err }

// List gathers errors. The zero value is empty.
type List []error

// Add appends err, or each of the errors that it joins. It passes over nil.
func (l *List) Add(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			l.Add(part)
		}
	} else if err != nil {
		*l = append(*l, err)
	}
}

// Err returns the errors in source order and without repeats, or nil.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, func(a, b error) int { return PositionOf(a).Compare(PositionOf(b)) })
	return List(lists.DistinctBy(sorted, error.Error))
}

const mostShown = 50

func (l List) Error() string {
	lines := lists.Map(l[:min(len(l), mostShown)], error.Error)
	if len(l) > mostShown {
		lines = append(lines, fmt.Sprintf("and %d more errors", len(l)-mostShown))
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the errors.
func (l List) Unwrap() []error { return l }

// PositionOf returns the place of err, or the zero Position.
func PositionOf(err error) Position {
	if placed, ok := errors.AsType[*Error](err); ok {
		return placed.Position
	}
	return Position{}
}
