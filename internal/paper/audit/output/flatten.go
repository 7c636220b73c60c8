package output

import (
	"bytes"
	"strconv"
	"strings"

	"mkreport/internal/base/lazy"
)

// jsonToken is a string, a mark or a bare value.
var jsonToken = lazy.Regexp(`"(?:[^"\\]|\\.)*"|[][{}:,]|[^][{}:,"\s]+`)

// nest is an array or an object that is open.
type nest struct {
	isArray bool
	name    string // as a column of the row that it is in
	key     string // of the member that is being read
	items   int
	start   int // in the rewritten text
}

// nameOfMember names the member that is being read, as a column.
func (n *nest) nameOfMember() string {
	const longest = 200
	switch {
	case len(n.name)+len(n.key) > longest:
		return n.name
	case n.isArray:
		return n.name + "[" + strconv.Itoa(n.items+1) + "]"
	}
	return strings.TrimPrefix(n.name+"."+n.key, ".")
}

// flattened rewrites JSON so that the objects in its arrays hold only single values, as the rows
// of a table do: {"ci": [1, 2]} becomes {"ci[1]": 1, "ci[2]": 2}. A longer list may be records, and is left out.
func flattened(text []byte) (flat []byte) {
	const longestList = 2
	open, row := []nest{{}}, 0 // row is the depth of the open row, if any
	tokens := jsonToken().FindAll(text, -1)
	for i, t := range tokens {
		depth := len(open) - 1
		in, isCopied := &open[depth], row == 0
		switch mark := t[0]; {
		case mark == '{', mark == '[':
			next := nest{isArray: mark == '[', start: len(flat)}
			if row > 0 {
				next.name = in.nameOfMember()
			} else if in.isArray && !next.isArray {
				row = depth + 1
			}
			open = append(open, next)
		case depth == 0:
		case mark == '}', mark == ']':
			if depth == row {
				flat, row, isCopied = bytes.TrimSuffix(flat, []byte(",")), 0, true
			} else if row > 0 && in.isArray && in.items >= longestList {
				flat = flat[:in.start]
			}
			open = open[:depth]
		case mark == ',':
			in.items++
		case row == 0, mark == ':':
		case mark == '"' && i+1 < len(tokens) && tokens[i+1][0] == ':':
			in.key = string(t[1 : len(t)-1])
		default:
			flat = append(flat, `"`+in.nameOfMember()+`":`+string(t)+","...)
		}
		if isCopied {
			flat = append(flat, t...)
		}
	}
	return flat
}
