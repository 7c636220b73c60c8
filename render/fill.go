package render

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"mkreport/render/internal/actions"
	"mkreport/render/internal/markup"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// actionSteps is the charge for one step of a template.
const actionSteps = 1000

// slot is a printed term. The tape holds only its number, so that no value is
// ever read as Markdown.
type slot struct {
	*term
	at place
}

// filler is the actions.Machine that fills one passage.
type filler struct {
	*composer
	from passage
	out  tape
}

// fill runs a passage's actions, adds the outcome to the tape and returns where it starts.
func (c *composer) fill(from passage, dot *term) (start int) {
	f := &filler{composer: c, from: from}
	f.out.write(builtIn(from.at, ""))
	if !strings.Contains(from.text, "{{") {
		f.Text(0, from.text)
	} else if program := c.compile(from); program != nil {
		err := actions.Run(program, f, dot)
		if c.stopped { // text/template turns a panic in a function into an error
			c.stop()
		}
		if err != nil {
			c.fail(from.at, err)
		}
	}
	return c.tape.append(f.out)
}

func (c *composer) compile(from passage) *actions.Program {
	if program, ok := c.programs[from.text]; ok {
		return program
	}
	c.spend(from.at, float64(actionSteps*(4*strings.Count(from.text, "{{")+strings.Count(from.text, "("))+100*len(from.text)))
	program, err := actions.Compile(from.text)
	if mistake, ok := errors.AsType[*actions.Error](err); ok {
		// With a passage missing, references to what it holds would be blamed too.
		c.fail(from.place(mistake.At), err)
		c.isIncomplete = true
		return nil
	}
	for _, call := range program.Calls {
		if _, ok := functions()[call.Function]; !ok {
			c.fail(from.place(call.At), c.unknownFunction(call.Function))
		}
	}
	c.programs[from.text] = program
	return program
}

func (f *filler) write(text passage) {
	f.grow(text.at, len(text.text))
	f.spend(text.at, float64(actionSteps+markup.NodeSteps*strings.Count(text.text, "\n")))
	f.out.write(text)
}

func (f *filler) Text(at int, text string) {
	piece := f.from
	piece.text, piece.at = text, f.from.place(at)
	f.write(piece)
}

func (f *filler) Print(at int, t *term) { f.write(f.markdownOf(f.from.place(at), orFalse(t))) }

// markdownOf returns the author's own string, or else a slot for the term.
func (c *composer) markdownOf(at place, t *term) passage {
	switch {
	case t.markdown != nil:
		return *t.markdown
	case t.build == nil && !t.isScalar():
		t = c.reject(at, fmt.Errorf("%s cannot be printed%s", t.what(), printAdvice(t)))
	}
	c.slots = append(c.slots, slot{t, at})
	return builtIn(at, markup.Slot(len(c.slots)-1))
}

func printAdvice(t *term) string {
	switch names := t.value.Names(); {
	case t.option != nil:
		return `; it belongs in a call, as in {{table "t" (digits 3)}}`
	case t.value.Table() != nil:
		return fmt.Sprintf("; show it with {{table %q}}", t.path)
	case t.value.Column() != nil:
		return `; loop over it with range, or sum it up with calc, as in {{calc "max(` + t.path + `)"}}`
	case len(names) > 0:
		return "; add one of its fields: " + strings.Join(names, ", ")
	}
	return ""
}

func orFalse(t *term) *term {
	if t == nil {
		return &term{value: result.Bool(false)}
	}
	return t
}

func (f *filler) Constant(offset int, kind actions.Kind, text string) *term {
	at := f.from.place(offset)
	f.spend(at, float64(actionSteps+len(text)))
	switch kind {
	case actions.Bool:
		return &term{value: result.Bool(text == "true")}
	case actions.Number:
		x, err := wide.Parse(text)
		if err != nil {
			return f.reject(at, fmt.Errorf("%s is not a decimal number; text goes in double quotes", text))
		}
		return &term{value: result.Number(x), phrase: &phrase{text: text, tex: text}}
	}
	return &term{value: result.Text(text), markdown: &passage{text: text, at: at, pinned: true, typed: f.from.typed}}
}

func (f *filler) Field(offset int, of *term, names []string) *term {
	at := f.from.place(offset)
	f.spend(at, float64(actionSteps*len(names)))
	of = orFalse(of)
	for _, name := range names {
		of = f.field(at, of, name)
	}
	return of
}

func (c *composer) field(at place, of *term, name string) *term {
	switch {
	case of.failed:
		return of
	case of.isNamespace:
		return c.lookup(at, name)
	}
	value, err := of.value.Field(name)
	if err != nil {
		if _, isName := c.named[name]; isName {
			err = fmt.Errorf("%w; inside range or with, the study's own name is $.%s", err, name)
		}
		return c.reject(at, err)
	}
	if row := of.value.Row(); row != nil {
		position, _ := row.Position()
		return of.cell(row.Table.Get(name), position, "."+result.QuoteName(name))
	}
	return of.step(value, "."+result.QuoteName(name))
}

func (f *filler) IsTrue(at int, t *term) bool {
	f.spend(f.from.place(at), actionSteps)
	t = orFalse(t)
	f.isIncomplete = f.isIncomplete || t.failed
	return t.isTrue()
}

func (t *term) isTrue() bool {
	if x, ok := t.value.Number(); ok {
		return !x.IsZero() || t.value.Kind() == result.KindDate
	}
	if length, ok := t.length(); ok {
		return length > 0
	}
	return !t.isScalar()
}

func (t *term) length() (int, bool) {
	switch v := t.value; v.Kind() {
	case result.KindText:
		return len([]rune(v.String())), true
	case result.KindColumn:
		return v.Column().Len(), true
	case result.KindTable:
		return v.Table().Len(), true
	case result.KindRow, result.KindResult:
		return len(v.Names()), true
	}
	return 0, false
}

func (f *filler) Nest(at, change int) {
	f.spend(f.from.place(at), actionSteps)
	f.nest(f.from.place(at), change)
}

func (f *filler) Items(offset int, of *term) iter.Seq2[*term, *term] {
	at := f.from.place(offset)
	count, item := f.items(at, orFalse(of))
	f.spend(at, actionSteps*count)
	return func(yield func(*term, *term) bool) {
		for i := 0; float64(i) < count && yield(item(i)); i++ {
			f.spend(at, 0) // notices a cancellation
		}
	}
}

// items returns how many items range visits, and a function that gives each with its key.
func (c *composer) items(at place, of *term) (float64, func(int) (key, item *term)) {
	position := func(i int) *term { return &term{value: result.Count(i)} }
	length, _ := of.length()
	switch v := of.value; v.Kind() {
	case result.KindTable:
		return float64(length), func(i int) (*term, *term) { return position(i), of.step(v.Table().Row(i), rowStep(v.Table(), i)) }
	case result.KindColumn:
		return float64(length), func(i int) (*term, *term) { return position(i), of.cell(v.Column(), i, "") }
	case result.KindRow, result.KindResult:
		names := v.Names()
		return float64(length), func(i int) (*term, *term) { return &term{value: result.Text(names[i])}, c.field(at, of, names[i]) }
	case result.KindNumber:
		if x, _ := v.Number(); x.IsInteger() && x.Sign() >= 0 {
			return x.Float(), func(i int) (*term, *term) { return position(i), position(i) }
		}
	}
	if !of.failed {
		c.failf(at, "range takes a table, a column, a set of results or a count, not %s", of.what())
	}
	c.isIncomplete = true
	return 0, nil
}

// rowStep spells the keys of a row, but not those of a record, which the author may not have shown.
func rowStep(table *result.Table, row int) string {
	if table.Private {
		return "[…]"
	}
	var step strings.Builder
	for _, column := range table.KeyColumns() {
		step.WriteString("[" + column.At(row).Quoted() + "]")
	}
	return step.String()
}
