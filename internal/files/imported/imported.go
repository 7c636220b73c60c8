// Package imported reads results that another program wrote as JSON.
package imported

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tdewolff/parse/v2"
	lexer "github.com/tdewolff/parse/v2/json"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/internal/files/source"
	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Read reads results that were computed elsewhere, from a JSON object. An
// array of objects or of arrays is a table, and an array of scalars a column,
// or a scalar if it has only one, as R's jsonlite writes them.
func Read(file source.File, bounds limits.Set) (*result.Result, error) {
	if err := bounds.Check(limits.Data, float64(file.Size())); err != nil {
		return nil, file.At(0).Wrap(err)
	}
	text, err := file.Decode("")
	if err != nil {
		return nil, err
	}
	text = withoutPythonConstants(text)
	lineAt := func(offset int) diag.Position { return file.At(bytes.Count(text[:offset], []byte("\n")) + 1) }
	// encoding/json checks the syntax, and a lexer that is several times faster than its Decoder.Token walks it.
	if !json.Valid(text) {
		offset, err := syntaxProblem(text, bounds)
		return nil, lineAt(offset).Wrap(err)
	}
	input := parse.NewInputBytes(slices.Clip(bytes.TrimRight(text, jsonSpace))) // clipped, or the lexer would write past its end
	in := importer{parser: lexer.NewParser(input), bounds: bounds, cellsLeft: bounds.Of(limits.Cells), deepest: int(bounds.Of(limits.Nesting))}
	in.advance()
	value, err := in.value("table", 0)
	switch {
	case err != nil:
	case value.Table() != nil:
		return new(result.Result).Add("table", value), nil
	case value.Result() != nil:
		return value.Result(), nil
	default:
		err = errors.New(`the results must be a JSON object, such as {"estimate": 1.2}`)
	}
	return nil, lineAt(min(input.Offset(), input.Len())).Wrap(err)
}

const jsonSpace = " \t\r\n"

// syntaxProblem tells where and why text is not valid JSON.
func syntaxProblem(text []byte, bounds limits.Set) (offset int, problem error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(new(json.RawMessage))
	if err == nil {
		rest := bytes.TrimLeft(text[decoder.InputOffset():], jsonSpace)
		return len(text) - len(rest), errors.New("there is more after the end of the JSON value; put all results in one object")
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return len(bytes.TrimRight(text, jsonSpace)), errors.New("the JSON ends too early; is the file complete?")
	}
	offset = max(int(syntax.Offset)-1, 0)
	count := func(bracket byte) int { return bytes.Count(text[:offset], []byte{bracket}) }
	tooDeep := bounds.Check(limits.Nesting, float64(count('[')+count('{')-count(']')-count('}'))) // the decoder has a limit of its own
	return offset, cmp.Or(tooDeep, fmt.Errorf("this is not valid JSON (%w); write it with jsonlite::write_json or json.dump", err))
}

// withoutPythonConstants respells the bare NaN and Infinity of Python's json.dump.
func withoutPythonConstants(text []byte) []byte {
	if !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
		return text
	}
	valid, quoted, copied := make([]byte, 0, len(text)), false, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && i >= copied && (c == 'N' || c == 'I' || c == '-'):
			for _, word := range [...][2]string{{"NaN", "null"}, {"Infinity", `"Inf"`}, {"-Infinity", `"-Inf"`}} {
				if bytes.HasPrefix(text[i:], []byte(word[0])) {
					valid, copied = append(append(valid, text[copied:i]...), word[1]...), i+len(word[0])
				}
			}
		}
	}
	return append(valid, text[copied:]...)
}

// importer walks valid JSON.
type importer struct {
	parser *lexer.Parser
	kind   lexer.GrammarType // of the current token
	token  []byte
	spare  *result.Result // a row that is in its table, whose memory the next object takes

	bounds    limits.Set
	cellsLeft int64
	deepest   int
}

// advance goes to the next token, and reports whether it is not the end of an object or array.
func (in *importer) advance() bool {
	in.kind, in.token = in.parser.Next()
	return in.kind != lexer.EndObjectGrammar && in.kind != lexer.EndArrayGrammar && in.kind != lexer.ErrorGrammar
}

// text returns the current token, which is a string.
func (in *importer) text() string {
	if bytes.IndexByte(in.token, '\\') < 0 {
		return string(in.token[1 : len(in.token)-1])
	}
	return unescaped(in.token)
}

func unescaped(quoted []byte) (text string) {
	_ = json.Unmarshal(quoted, &text) // it has been checked
	return text
}

func (in *importer) spend(cells int) error {
	in.cellsLeft -= int64(cells)
	if in.cellsLeft < 0 {
		return in.bounds.Exceeded(limits.Cells)
	}
	return nil
}

// value reads the value that starts at the current token.
func (in *importer) value(name string, depth int) (result.Value, error) {
	if depth > in.deepest {
		return result.Value{}, in.bounds.Exceeded(limits.Nesting)
	}
	if err := in.spend(1); err != nil {
		return result.Value{}, err
	}
	switch {
	case in.kind == lexer.StartObjectGrammar:
		return in.object(depth)
	case in.kind == lexer.StartArrayGrammar:
		return in.array(name, depth)
	case in.kind == lexer.StringGrammar:
		return importedText(in.text()), nil
	case in.kind == lexer.NumberGrammar:
		x, err := wide.Parse(string(in.token))
		return result.Number(x), err
	case in.kind != lexer.LiteralGrammar:
		return result.Value{}, fmt.Errorf("this JSON cannot be read: %w", in.parser.Err())
	case string(in.token) == "null":
		return result.Value{}, nil
	}
	return result.Bool(string(in.token) == "true"), nil
}

// importedText reads the numbers that JSON can only hold as strings.
func importedText(text string) result.Value {
	switch text {
	case "NA", "NaN":
		return result.Value{}
	case "Inf":
		return result.Float(math.Inf(1))
	case "-Inf":
		return result.Float(math.Inf(-1))
	}
	if text == "" || spelling.IsLetter(text[0]) {
		return result.Text(text)
	}
	if x, err := wide.Parse(text); err == nil && !x.FitsFloat() {
		return result.Number(x)
	}
	return result.Text(text)
}

func (in *importer) object(depth int) (result.Value, error) {
	object, seen := in.spare, map[string]bool{}
	if object == nil {
		object = &result.Result{Fields: make([]result.Field, 0, 4)}
	}
	object.Fields, in.spare = object.Fields[:0], nil
	for in.advance() {
		name := spelling.Tidy(in.text())
		if seen[name] {
			return result.Value{}, fmt.Errorf("the key %q appears twice; remove one", name)
		}
		seen[name] = true
		in.advance()
		value, err := in.value(name, depth+1)
		if err != nil {
			return result.Value{}, err
		}
		object.Add(name, value)
	}
	if table := columnwise(object); table != nil && depth > 0 {
		return table.Value(), nil
	}
	return object.Value(), nil
}

// columnwise returns the table of an object that holds only columns of one length, or nil.
func columnwise(object *result.Result) *result.Table {
	if len(object.Fields) < 2 {
		return nil
	}
	var columns []*result.Column
	for _, field := range object.Fields {
		column := field.Value.Column()
		if column == nil || column.Len() == 0 || columns != nil && column.Len() != columns[0].Len() {
			return nil
		}
		columns = append(columns, column)
	}
	return keyedByRowNames(columns)
}

// keyedByRowNames makes a table, and puts first any row names, which jsonlite calls _row.
func keyedByRowNames(columns []*result.Column) *result.Table {
	table := result.NewTable(columns...)
	if names := table.Get("_row"); names != nil && !table.Has("row") {
		names.Name = "row"
		return result.NewTable(slices.Insert(slices.DeleteFunc(columns, func(c *result.Column) bool { return c == names }), 0, names)...)
	}
	return table
}

func (in *importer) array(name string, depth int) (result.Value, error) {
	var scalars []result.Value
	t := new(result.TableBuilder)
	for in.advance() {
		item, err := in.value(name, depth+1)
		switch {
		case err != nil:
		case t.Rows == 0 && item.IsScalar():
			scalars = append(scalars, item)
		case len(scalars) > 0:
			err = in.addRow(t, name, scalars[0]) // which is no row
		default:
			err, in.spare = in.addRow(t, name, item), item.Result()
		}
		if err != nil {
			return result.Value{}, err
		}
	}
	switch {
	case t.Rows > 0:
		return keyedByRowNames(t.Columns()).Value(), nil
	case len(scalars) == 1:
		return scalars[0], nil
	}
	return result.Values(name, scalars).Value(), nil
}

// addRow adds an item of an array, which is an object or a row of a matrix, to its table.
func (in *importer) addRow(t *result.TableBuilder, name string, item result.Value) error {
	row := item.Result()
	if numbers := item.Column(); numbers != nil {
		row = new(result.Result).Add("row", result.Count(t.Rows+1))
		for i := range numbers.Len() {
			row.Add(strconv.Itoa(i+1), numbers.At(i))
		}
	} else if row == nil {
		return fmt.Errorf("item %d of %q is %v; each row of a table must be an object", t.Rows+1, name, item.Kind())
	}
	// Cells that jsonlite omits count too, and before they are filled in.
	known := len(t.Names)
	for _, field := range row.Fields {
		if !field.Value.IsScalar() {
			return fmt.Errorf("%q in row %d of %q is %v; a cell must be a single value", field.Name, t.Rows+1, name, field.Value.Kind())
		}
		t.Place(field.Name)
	}
	if err := in.spend(len(t.Names) + (len(t.Names)-known)*t.Rows); err != nil {
		return err
	}
	t.Append(row.Fields)
	return nil
}
