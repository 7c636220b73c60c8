package result

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
)

// pending is the cells of a column that are yet to be read.
type pending struct {
	rows int
	get  func() *Column
	read *atomic.Bool // whether they have been, for this column or any other made from the same cells
}

// Deferred returns columns of a known length whose cells are read only when they
// are first used. They can be renamed, and their rows selected, without that.
//
// load returns the columns at some positions in names. It is called at most
// twice: for the first column that is used, and if another follows, for all the
// rest. If it fails, the cells are missing and Floats and Factor give its error.
func Deferred(names []string, rows int, load func(positions []int) ([]*Column, error)) []*Column {
	var mutex sync.Mutex
	loaded, calls := make([]*Column, len(names)), 0
	get := func(wanted int) *Column {
		mutex.Lock()
		defer mutex.Unlock()
		if loaded[wanted] != nil {
			return loaded[wanted]
		}
		var positions []int
		for i := range loaded {
			if i == wanted || calls > 0 && loaded[i] == nil {
				positions = append(positions, i)
			}
		}
		calls++
		columns, err := load(positions)
		if err != nil {
			failed := Missing("", rows)
			failed.Doubt = err
			columns = slices.Repeat([]*Column{failed}, len(positions))
		}
		for k, i := range positions {
			loaded[i] = columns[k]
		}
		return loaded[wanted]
	}
	columns := make([]*Column, len(names))
	for i, name := range names {
		read := new(atomic.Bool)
		later := &pending{rows: rows, read: read, get: sync.OnceValue(func() *Column {
			read.Store(true)
			return get(i)
		})}
		columns[i] = &Column{Name: name, Origin: movedOrigin(func(row int) (Origin, int) { return later.get(), row }), later: later}
	}
	return columns
}

// Unread reports whether c comes from [Deferred], and nothing has used its cells.
func (c *Column) Unread() bool { return c.later != nil && !c.later.read.Load() }

// held returns the column that holds the cells of c.
func (c *Column) held() *Column {
	if c.later == nil {
		return c
	}
	return c.later.get()
}

// Ambiguity returns the Doubt of c, which may only come to light when it is read.
func (c *Column) Ambiguity() error {
	if c.later == nil || c.Levels != nil {
		return c.Doubt
	}
	return cmp.Or(c.Doubt, c.held().Doubt)
}

// changed returns the cells that change will make of these, which may be nil.
func (p *pending) changed(rows int, change func(*Column) *Column) *pending {
	if p == nil {
		return nil
	}
	return &pending{rows, sync.OnceValue(func() *Column { return change(p.get()) }), p.read}
}
