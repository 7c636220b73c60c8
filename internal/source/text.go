package source

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mkreport/internal/diag"
)

// Text returns a file that an author wrote, with LF at the ends of its lines.
// It must be UTF-8, or have a byte-order mark.
func (f File) Text() (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), f.Bytes)
	if err != nil {
		return "", diag.Position{File: f.Name, Line: 1 + bytes.Count(text, []byte("\n"))}.Errorf("this line is not UTF-8; save the file as UTF-8")
	}
	return strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", "\n"), "\r", "\n"), nil
}
