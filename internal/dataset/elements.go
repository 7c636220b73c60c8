package dataset

import (
	"bytes"
	"errors"
	"html"
	"io"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
)

// elements walks the XML of a sheet or of the shared strings, which is too long
// for encoding/xml. It gathers the text of the v and t elements.
type elements struct {
	lexer   *xml.Lexer
	name    []byte // of the latest start tag
	keep    bool   // whether text belongs to a value
	reading bool   // inside the phonetic reading of a text, which is no part of it
	text    []byte
}

type event uint8

const (
	finished event = iota
	opened
	attribute
	closed
)

func newElements(content []byte) *elements {
	return &elements{lexer: xml.NewLexer(parse.NewInputBytes(content))}
}

func localName(name []byte) []byte {
	if len(name) < 3 {
		return name
	}
	return name[bytes.IndexByte(name, ':')+1:]
}

// next returns the next event, with the name of its element or attribute.
func (e *elements) next() (event, []byte) {
	for {
		switch kind, _ := e.lexer.Next(); kind {
		case xml.ErrorToken:
			return finished, nil
		case xml.StartTagToken:
			e.name = localName(e.lexer.Text())
			e.reading = e.reading || string(e.name) == "rPh"
			e.keep = !e.reading && (string(e.name) == "v" || string(e.name) == "t")
			return opened, e.name
		case xml.AttributeToken:
			return attribute, e.lexer.Text()
		case xml.EndTagToken, xml.StartTagCloseVoidToken:
			name := e.name
			if kind == xml.EndTagToken {
				name = localName(e.lexer.Text())
			}
			e.keep, e.reading = false, e.reading && string(name) != "rPh"
			return closed, name
		case xml.TextToken, xml.CDATAToken:
			if text := e.lexer.Text(); e.keep && kind == xml.TextToken && bytes.IndexByte(text, '&') >= 0 {
				e.text = append(e.text, html.UnescapeString(string(text))...)
			} else if e.keep {
				e.text = append(e.text, text...)
			}
		}
	}
}

// value returns the value of the latest attribute.
func (e *elements) value() []byte {
	if quoted := e.lexer.AttrVal(); len(quoted) >= 2 {
		return quoted[1 : len(quoted)-1]
	}
	return nil
}

func (e *elements) err(part string) error {
	if err := e.lexer.Err(); !errors.Is(err, io.EOF) {
		return errDamaged(part, errors.New("it is not XML in UTF-8"))
	}
	return nil
}

// oneLine fits the text of a cell for a grid.
func oneLine(text []byte) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' {
			return ' '
		}
		return r
	}, strings.ReplaceAll(string(text), "_x000D_", " "))
}
