package result

import (
	"encoding/json"
	"slices"
	"strings"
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
		return appendLines(out, "[", "]", indent, v.Table().Len(), v.Table().rowWriter())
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
		fields = append(fields, Field{"notes", Texts("", r.Notes).Value()})
	}
	return fields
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
	const sampled = 1000
	out = append(out, open...)
	for i := range count {
		if i > 0 {
			out = append(out, between...)
		}
		start := len(out)
		if out = item(out, i); i == sampled { // append alone would copy a long list many times over
			out = slices.Grow(out, (count-i)*(min(len(out)-start, 1000)+len(between))*9/8)
		}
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
