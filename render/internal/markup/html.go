package markup

import (
	"bytes"
	"slices"
	"strings"

	"mkreport/internal/base/lazy"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Tag opens or closes one of the HTML elements that Markdown also has a way to
// write. It only stands for that markup: none of it is copied into a page.
type Tag struct {
	Inline
	Name   string // in lower case
	Closes bool
	Values map[string]string
}

// The elements that are read. Wrappers only change how their content looks or where it stands.
const (
	inlineElements  = "a b br cite code del em i kbd li s samp strike strong sub sup tt var"
	wrapperElements = "big blockquote center div font mark p section small span u ul"
	otherElements   = "article aside audio body button caption dd details dl dt embed figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html " +
		"iframe input link meta nav object ol pre script source style summary svg table tbody td th thead tr video"
)

// An attribute must have a value, so that x<a and b>y stays text.
const htmlAttribute = `\s+([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))`

var (
	tagPattern       = lazy.Regexp(`^<(/?)([a-zA-Z][a-zA-Z0-9]*)((?:` + htmlAttribute + `[^<>]*?)?)\s*/?>`)
	attributePattern = lazy.Regexp(htmlAttribute)
)

func isAmong(name, list string) bool { return slices.Contains(strings.Fields(list), name) }

type tagParser struct{}

func (tagParser) Trigger() []byte { return []byte("<") }

func (tagParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	const longest = 2000
	s := sessionOf(pc)
	line, segment := block.PeekLine()
	if len(line) < 3 || !isLetter(line[1]) && line[1] != '/' {
		return nil
	}
	s.Spend(segment.Start, 50*longest)
	match := tagPattern().FindSubmatch(block.Source()[segment.Start:min(segment.Start+longest, len(block.Source()))])
	if match == nil {
		return nil
	}
	tag := &Tag{Name: strings.ToLower(string(match[2])), Closes: len(match[1]) > 0, Values: map[string]string{}}
	for _, pair := range attributePattern().FindAllSubmatch(match[3], -1) {
		tag.Values[strings.ToLower(string(pair[1]))] = string(slices.Concat(pair[2:]...))
	}
	var node ast.Node = ast.NewString(nil)
	switch {
	case tag.Name == "img":
		link := ast.NewLink()
		link.Destination = []byte(tag.Values["src"])
		node = ast.NewImage(link)
		node.SetAttributeString(attributesName, Attributes{At: segment.Start, Values: map[string]string{"width": tag.Values["width"], "fig-alt": tag.Values["alt"]}})
	case tag.Name == "li" && tag.Closes:
	case isAmong(tag.Name, inlineElements):
		node = tag
	case isAmong(tag.Name, wrapperElements) && s.hasCloser(block.Source(), tag.Name) && !hides(tag):
	case isAmong(tag.Name, wrapperElements+" "+otherElements):
		if !tag.Closes {
			s.Mistake(segment.Start, "this <"+tag.Name+`> is HTML that a report cannot hold; write it in Markdown, or put it in back quotes to print it`)
		}
	default:
		return nil
	}
	advanceTo(block, segment.Start+len(match[0]))
	return node
}

// hides reports whether a tag's attributes keep its content from view, so that ignoring them would publish it.
func hides(tag *Tag) bool {
	looks := strings.ReplaceAll(tag.Values["style"]+tag.Values["class"], " ", "")
	return strings.Contains(looks, "display:none") || strings.Contains(looks, "hidden")
}

func (s *session) hasCloser(source []byte, name string) bool {
	if _, isKnown := s.closers[name]; !isKnown {
		s.closers[name] = bytes.Contains(source, []byte("</"+name+">")) || bytes.Contains(source, []byte("</"+strings.ToUpper(name)+">"))
	}
	return s.closers[name]
}

// advanceTo moves a reader on to an offset in the source, or to the end of its block.
func advanceTo(block text.Reader, offset int) {
	for line, segment := block.PeekLine(); line != nil && segment.Start < offset; line, segment = block.PeekLine() {
		if offset < segment.Stop {
			block.Advance(offset - segment.Start)
			return
		}
		block.AdvanceLine()
	}
}
