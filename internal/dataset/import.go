package dataset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"mkreport/internal/limits"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Import reads results that were computed elsewhere, from a JSON object. An
// array of objects or of arrays is a table, and an array of scalars a column,
// or a scalar if it has only one, as R's jsonlite writes them.
func Import(source Source, bounds limits.Set) (*result.Result, error) {
	if err := bounds.Check(limits.Data, float64(len(source.Bytes))); err != nil {
		return nil, source.whole().Wrap(err)
	}
	text, err := decode(source, "")
	if err != nil {
		return nil, err
	}
	in := importer{Decoder: json.NewDecoder(bytes.NewReader(text)), bounds: bounds}
	in.UseNumber()
	value, err := in.value("table", 0)
	if err == nil {
		if _, end := in.Token(); !errors.Is(end, io.EOF) {
			err = errors.New("there is more after the end of the JSON value; put all results in one object")
		}
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the JSON ends too early; is the file complete?")
	case err != nil:
	case value.Table() != nil:
		return new(result.Result).Add("table", value), nil
	case value.Result() != nil:
		return value.Result(), nil
	default:
		err = errors.New(`the results must be a JSON object, such as {"estimate": 1.2}`)
	}
	return nil, source.at(bytes.Count(text[:in.InputOffset()], []byte("\n")) + 1).Wrap(err)
}

type importer struct {
	*json.Decoder
	bounds limits.Set
	cells  float64
}

func (in *importer) spend(cells int) error {
	in.cells += float64(cells)
	return in.bounds.Check(limits.Cells, in.cells)
}

func (in *importer) value(name string, depth int) (result.Value, error) {
	if err := errors.Join(in.bounds.Check(limits.Nesting, float64(depth)), in.spend(1)); err != nil {
		return result.Value{}, err
	}
	token, err := in.Token()
	switch token := token.(type) {
	case json.Delim:
		if token == '{' {
			return in.object(depth)
		}
		return in.array(name, depth)
	case json.Number:
		x, err := wide.Parse(string(token))
		return result.Number(x), err
	case bool:
		return result.Bool(token), nil
	case string:
		return importedText(token), nil
	}
	return result.Value{}, err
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
	if x, err := wide.Parse(text); err == nil && !x.FitsFloat() {
		return result.Number(x)
	}
	return result.Text(text)
}

func (in *importer) object(depth int) (result.Value, error) {
	object, seen := &result.Result{}, map[string]bool{}
	for in.More() {
		key, err := in.Token()
		if err != nil {
			return result.Value{}, err
		}
		name := tidy(fmt.Sprint(key))
		if seen[name] {
			return result.Value{}, fmt.Errorf("the key %q appears twice; remove one", name)
		}
		seen[name] = true
		value, err := in.value(name, depth+1)
		if err != nil {
			return result.Value{}, err
		}
		object.Add(name, value)
	}
	_, err := in.Token()
	return object.Value(), err
}

func (in *importer) array(name string, depth int) (result.Value, error) {
	var items []result.Value
	for in.More() {
		item, err := in.value(name, depth+1)
		if err != nil {
			return result.Value{}, err
		}
		items = append(items, item)
	}
	if _, err := in.Token(); err != nil {
		return result.Value{}, err
	}
	switch {
	case slices.ContainsFunc(items, func(v result.Value) bool { return !v.IsScalar() }):
		return in.table(name, items)
	case len(items) == 1:
		return items[0], nil
	}
	return result.Values(name, items).Value(), nil
}

// table joins rows, which are objects or the arrays of a matrix. jsonlite omits
// the missing cells of an object, and calls its row name _row.
func (in *importer) table(name string, rows []result.Value) (result.Value, error) {
	var names []string
	cells := map[string][]result.Value{}
	for row, item := range rows {
		var fields []result.Field
		if object := item.Result(); object != nil {
			fields = object.Fields
		} else if numbers := item.Column(); numbers != nil {
			fields = append(fields, result.Field{Name: "row", Value: result.Count(row + 1)})
			for i := range numbers.Len() {
				fields = append(fields, result.Field{Name: strconv.Itoa(i + 1), Value: numbers.At(i)})
			}
		} else {
			return result.Value{}, fmt.Errorf("item %d of %q is %v; each row of a table must be an object", row+1, name, item.Kind())
		}
		for _, field := range fields {
			if !field.Value.IsScalar() {
				return result.Value{}, fmt.Errorf("%q in row %d of %q is %v; a cell must be a single value", field.Name, row+1, name, field.Value.Kind())
			}
			if cells[field.Name] == nil {
				if err := in.spend(len(rows)); err != nil {
					return result.Value{}, err
				}
				names, cells[field.Name] = append(names, field.Name), make([]result.Value, len(rows))
			}
			cells[field.Name][row] = field.Value
		}
	}
	table := result.NewTable()
	for _, name := range names {
		if name == "_row" && cells["row"] == nil {
			table.Columns = slices.Insert(table.Columns, 0, result.Values("row", cells[name]))
		} else {
			table.Columns = append(table.Columns, result.Values(name, cells[name]))
		}
	}
	return table.Value(), nil
}
