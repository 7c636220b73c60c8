package result

import (
	"math"
	"slices"
)

// Builder makes a [Column] cell by cell, in the most compact store that holds
// them all. The zero value is empty.
type Builder struct {
	column   Column
	codeOf   map[string]int32
	capacity int // the cells to come, if known
}

// Append adds a scalar.
func (b *Builder) Append(v Value) {
	c := &b.column
	missing := v.kind == KindUndefined && v.text == ""
	if c.kind == KindUndefined && v.kind != KindUndefined {
		b.start(v)
	}
	fits := missing || v.kind != KindUndefined && v.kind == c.kind && v.style == c.Style && v.number.FitsFloat()
	switch {
	case c.cells != nil || !fits:
		b.appendMixed(v)
	case c.kind == KindText:
		c.codes = append(c.codes, b.code(v))
	case missing:
		c.floats = append(c.floats, math.NaN())
	default:
		c.floats = append(c.floats, v.number.Float())
	}
}

// Pad appends missing cells until the column has that length.
func (b *Builder) Pad(length int) {
	for b.column.Len() < length {
		b.Append(Value{})
	}
}

// start chooses the store by the first defined cell.
func (b *Builder) start(v Value) {
	c := &b.column
	c.kind = v.kind
	if c.cells != nil {
		return
	}
	c.Style = v.style
	if v.kind != KindText {
		c.floats = slices.Grow(c.floats, b.capacity)
		return
	}
	c.codes = slices.Grow(slices.Repeat([]int32{-1}, len(c.floats)), b.capacity)
	c.floats, b.codeOf = nil, map[string]int32{}
}

func (b *Builder) code(v Value) int32 {
	if v.kind == KindUndefined {
		return -1
	}
	code, ok := b.codeOf[v.text]
	if !ok {
		code = int32(len(b.column.words))
		b.codeOf[v.text], b.column.words = code, append(b.column.words, v.text)
	}
	return code
}

func (b *Builder) appendMixed(v Value) {
	c := &b.column
	if c.cells == nil {
		cells := make([]Value, c.Len(), max(c.Len()+1, b.capacity))
		for row := range cells {
			cells[row] = c.At(row)
		}
		*c = Column{cells: cells, kind: c.kind}
	}
	switch {
	case v.kind == KindText:
		c.kind = KindText
	case v.kind != KindUndefined && v.kind != c.kind && c.kind != KindText:
		c.kind = KindNumber
	}
	c.cells = append(c.cells, v)
}

// Column returns the cells so far. The Builder must not be used afterwards.
func (b *Builder) Column(name string) *Column {
	column := b.column
	column.Name = name
	if column.kind == KindUndefined {
		column.kind = KindNumber
	}
	return &column
}

// TableBuilder makes a [Table] row by row. A row may lack some columns, or bring
// new ones. The zero value is empty.
type TableBuilder struct {
	Rows    int
	Names   []string // of the columns, as they first appear
	columns []*Builder
	places  map[string]int
}

// Append adds a row of those fields that are scalars.
func (t *TableBuilder) Append(fields []Field) {
	next := 0 // most rows have the same fields in the same order
	for _, field := range fields {
		if !field.Value.IsScalar() {
			continue
		}
		if next == len(t.Names) || t.Names[next] != field.Name {
			next = t.Place(field.Name)
		}
		t.columns[next].Pad(t.Rows)
		t.columns[next].Append(field.Value)
		next++
	}
	t.Rows++
}

// Place returns the position of a column, which it adds if it is new.
func (t *TableBuilder) Place(name string) int {
	if t.places == nil {
		t.places = map[string]int{}
	}
	if _, known := t.places[name]; !known {
		t.places[name], t.Names, t.columns = len(t.Names), append(t.Names, name), append(t.columns, new(Builder))
	}
	return t.places[name]
}

// Columns returns the cells so far. The TableBuilder must not be used afterwards.
func (t *TableBuilder) Columns() (columns []*Column) {
	for i, name := range t.Names {
		t.columns[i].Pad(t.Rows)
		columns = append(columns, t.columns[i].Column(name))
	}
	t.columns = nil
	return columns
}
