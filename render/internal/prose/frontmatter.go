package prose

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/nearest"
	"mkreport/render/document"
	"mkreport/render/internal/draft"
)

// Layout holds how a report's sections are shown.
type Layout struct{ hasContents, hasNumbers bool }

// Front is what stands before a report's text. The study gives it, and the report's front matter may add to it.
type Front struct {
	Title, Subtitle, Abstract draft.Passage
	Authors                   []document.Author
	Date                      string
	Bibliography              []draft.Passage
	Layout
}

var (
	frontKeys = strings.Fields("title subtitle abstract author authors date bibliography toc number-sections manuscript")
	// foreignKeys steer Quarto, R Markdown or an editor, or describe the page to a web site. None is its content.
	foreignKeys = strings.Fields("output format execute engine jupyter knit knitr editor editor_options freeze cache site layout documentclass classoption " +
		"geometry fontsize mainfont header-includes always_allow_html link-citations colorlinks urlcolor linkcolor toc-depth toc-title number-depth " +
		"code-fold code-tools aliases categories tags keywords description image draft lang pagetitle url github-repo favicon cover-image biblio-style lof lot")
)

// FrontMatter reads the YAML between two lines of --- at the start of a report into front, and takes it away.
func (b *Builder) FrontMatter(report *draft.Passage, front *Front) {
	front.Layout = Layout{hasContents: true, hasNumbers: true}
	text := strings.TrimLeft(report.Text, "\n")
	lines := strings.SplitAfter(text, "\n")
	isFence := func(line string) bool { return slices.Contains([]string{"---", "..."}, strings.TrimRight(line, " \n")) }
	end := 1 + slices.IndexFunc(lines[1:], isFence)
	if !isFence(lines[0]) || end == 0 || strings.TrimSpace(lines[1]) == "" {
		return
	}
	lineStart := func(line int) int {
		return len(report.Text) - len(text) + len(strings.Join(lines[:min(line, len(lines))], ""))
	}
	matter := strings.Join(lines[1:end], "")
	b.Spend(report.At, draft.ActionSteps*float64(len(matter)))
	var parsed yaml.Node
	switch err := yaml.Unmarshal([]byte(matter), &parsed); {
	case err == nil && len(parsed.Content) == 0: // only comments
	case err != nil || parsed.Content[0].Kind != yaml.MappingNode:
		b.Failf(report.At, "cannot read the front matter; it takes lines such as title: \"A: B\" and toc: false")
	default:
		for pair := range slices.Chunk(parsed.Content[0].Content, 2) {
			at := report.Place(lineStart(pair[0].Line))
			b.Fail(at, b.frontEntry(front, at, pair[0].Value, pair[1]))
		}
	}
	start := lineStart(end + 1)
	report.Text, report.At = report.Text[start:], report.Place(start)
}

func (b *Builder) frontEntry(front *Front, at draft.Place, key string, value *yaml.Node) error {
	twice := errors.New("the study gives its " + key + " too; keep one of the two")
	passage := map[string]*draft.Passage{"title": &front.Title, "subtitle": &front.Subtitle, "abstract": &front.Abstract}[key]
	setting := map[string]*bool{"toc": &front.hasContents, "number-sections": &front.hasNumbers, "manuscript": &b.Page.IsManuscript}[key]
	switch {
	case slices.Contains(foreignKeys, key):
	case !slices.Contains(frontKeys, key):
		return errors.New("front matter has no key " + key + cmp.Or(nearest.Advice(key, frontKeys), "; remove it"))
	case key == "author" || key == "authors":
		if front.Authors != nil {
			return twice
		}
		return front.addAuthors(itemsOf(value))
	case key == "bibliography":
		return b.addBibliography(front, itemsOf(value))
	case value.Kind != yaml.ScalarNode:
		return errors.New(key + " is a single value; put text that starts with { or [ in quotes")
	case setting != nil && value.Decode(setting) != nil:
		return errors.New(key + " is true or false")
	case passage != nil && passage.Text != "", key == "date" && front.Date != "":
		return twice
	case passage != nil:
		start := at.Position()
		start.Column = 0
		if value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			start.Line++
		}
		*passage = draft.Typed(start, value.Value)
	case key == "date" && (slices.Contains([]string{"today", "now", "last-modified"}, value.Value) || strings.Contains(value.Value, "`")):
		return errors.New("a page is the same whenever it is built; type the date")
	case key == "date":
		front.Date = value.Value
	}
	return nil
}

// itemsOf returns the items of a list. Anything else is a list of one.
func itemsOf(value *yaml.Node) []*yaml.Node {
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}

// valueAt returns the value of the first of some keys that a mapping has, or an empty node.
func valueAt(mapping *yaml.Node, keys ...string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && slices.Contains(keys, pair[0].Value) {
			return pair[1]
		}
	}
	return &yaml.Node{}
}

// nameOf returns a name that is typed as it is, under the key name, or in its parts.
func nameOf(node *yaml.Node) string {
	name := valueAt(node, "name")
	return cmp.Or(node.Value, name.Value, strings.TrimSpace(valueAt(name, "given").Value+" "+valueAt(name, "family").Value))
}

func (front *Front) addAuthors(items []*yaml.Node) error {
	for _, item := range items {
		var places []string
		for _, place := range itemsOf(valueAt(item, "affiliation", "affiliations")) {
			if place.Kind != 0 && nameOf(place) == "" {
				return errors.New("an affiliation needs its name, as in affiliation: Its name")
			}
			places = append(places, nameOf(place))
		}
		if nameOf(item) == "" && item.Kind != yaml.ScalarNode {
			return errors.New("an author is a name, or has the keys name and affiliation")
		}
		if nameOf(item) != "" {
			front.Authors = append(front.Authors, document.Author{Name: nameOf(item), Affiliation: strings.Join(places, "; ")})
		}
	}
	return nil
}

func (b *Builder) addBibliography(front *Front, names []*yaml.Node) error {
	for _, name := range names {
		file := path.Join(b.ImageDir, name.Value)
		if b.Files == nil || !fs.ValidPath(file) || path.IsAbs(name.Value) {
			return errors.New("the bibliography " + name.Value + " lies outside the study's folder; move it inside")
		}
		content, err := fs.ReadFile(b.Files, file)
		if err != nil {
			return err
		}
		if !utf8.Valid(content) {
			return errors.New(name.Value + " is not UTF-8; save it as that")
		}
		front.Bibliography = append(front.Bibliography, draft.Typed(diag.Position{File: name.Value}, string(content)))
	}
	return nil
}
