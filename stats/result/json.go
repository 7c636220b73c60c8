package result

import (
	"encoding/json"
	"slices"
	"strings"

	"mkreport/stats/work"
)

// MarshalJSON implements [json.Marshaler]; see [Value.AppendJSON].
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil, ""), nil }

// AppendJSON appends v as JSON, with lines after the first indented by indent.
//
// A number is a JSON number where float64 holds it, and else a string. An
// undefined value is null. A table is an array of row objects. Fields that are
// private are left out, and a result's notes follow its fields.
func (v Value) AppendJSON(out []byte, indent string) []byte {
	switch v.kind {
	case KindUndefined:
		return append(out, "null"...)
	case KindBool:
		return append(out, v.String()...)
	case KindNumber:
		if v.number.FitsFloat() && v.number.IsFinite() {
			return v.number.Append(out)
		}
		return append(v.number.Append(append(out, '"')), '"')
	case KindColumn:
		column := v.Column()
		return appendList(out, "[", ", ", "]", column.Len(), func(out []byte, row int) []byte { return column.At(row).AppendJSON(out, "") })
	case KindRow:
		row := v.Row()
		return row.Table.rowWriter()(out, row.rows[0])
	case KindTable:
		return v.Table().appendJSON(out, indent)
	case KindResult:
		fields := v.Result().publicFields()
		return appendLines(out, "{", "}", indent, len(fields), func(out []byte, i int) []byte {
			return fields[i].Value.AppendJSON(append(appendString(out, fields[i].Name), ": "...), indent+"  ")
		})
	}
	return appendString(out, v.String())
}

// IsPrivate reports whether v is, or is cut from, one value per record.
func (v Value) IsPrivate() bool {
	switch v.kind {
	case KindTable:
		return v.Table().Private
	case KindRow:
		return v.Row().Table.Private
	case KindColumn:
		return v.Column().Private
	}
	return false
}

func (r *Result) publicFields() []Field {
	fields := slices.DeleteFunc(slices.Clone(r.Fields), func(f Field) bool { return f.Value.IsPrivate() })
	if _, taken := r.Get("notes"); len(r.Notes) > 0 && !taken {
		fields = append(fields, Field{"notes", Collect("", r.Notes, func(n Note) Value { return Text(n.Text) }).Value()})
	}
	return fields
}

// appendJSON writes a long table on all cores, a few runs of rows at a time.
func (t *Table) appendJSON(out []byte, indent string) []byte {
	const runLength, runsAtOnce = 1024, 8
	rows, writeRow := t.Len(), t.rowWriter()
	if rows <= runLength {
		return appendLines(out, "[", "]", indent, rows, writeRow)
	}
	var runs [runsAtOnce][]byte
	between, start := ",\n"+indent+"  ", len(out)
	for first := 0; first < rows; first += runLength * runsAtOnce {
		work.Do(runsAtOnce, func(i int) {
			run, from := runs[i][:0], first+i*runLength
			for row := from; row < min(from+runLength, rows); row++ {
				run = writeRow(append(run, between...), row)
			}
			runs[i] = run
		})
		if first == 0 { // append alone would copy a long table many times over
			out = slices.Grow(out, min(len(runs[0])/runLength+1, 1000)*rows*9/8)
		}
		for _, run := range runs {
			out = append(out, run...)
		}
	}
	out[start] = '[' // for the first row's comma
	return append(out, "\n"+indent+"]"...)
}

func (t *Table) rowWriter() func(out []byte, row int) []byte {
	keys := make([][]byte, len(t.Columns))
	for i, column := range t.Columns {
		keys[i] = append(appendString(nil, column.Name), ": "...)
	}
	return func(out []byte, row int) []byte {
		return appendList(out, "{", ", ", "}", len(keys), func(out []byte, i int) []byte {
			return t.Columns[i].At(row).AppendJSON(append(out, keys[i]...), "")
		})
	}
}

func appendLines(out []byte, open, end, indent string, count int, item func([]byte, int) []byte) []byte {
	if count == 0 {
		return append(out, open+end...)
	}
	line := "\n" + indent + "  "
	return appendList(out, open+line, ","+line, "\n"+indent+end, count, item)
}

func appendList(out []byte, open, between, end string, count int, item func([]byte, int) []byte) []byte {
	out = append(out, open...)
	for i := range count {
		if i > 0 {
			out = append(out, between...)
		}
		out = item(out, i)
	}
	return append(out, end...)
}

func appendString(out []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string always encodes
	return append(out, quoted...)
}
