package study

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"mkreport/internal/diag"
	"mkreport/internal/limits"
	"mkreport/internal/source"
)

// Load reads a spec. With an error it may still return a Spec, whose sound
// parts can be computed to find further errors.
func Load(file source.File, bounds limits.Set) (*Spec, error) {
	d, root, err := open(file, bounds)
	if err != nil {
		return nil, err
	}
	d.spec = &Spec{File: file.Name, Seed: 1, byName: map[string]*Entry{}}
	var pairs []pair
	sound := d.clean(func() { pairs = d.mapping(root) })
	// Names come first, because what a list's item means depends on them.
	var pending []func()
	for _, p := range pairs {
		if read := sectionReader(p.name); read != nil {
			sound = d.clean(func() { pending = append(pending, d.declare(p, read)...) }) && sound
		}
	}
	for _, read := range pending {
		read()
	}
	if sound = readKeys(d, pairs, specKeys(), d.spec) && sound; !sound {
		return nil, d.errs.Err() // with names lost, any further error could be a mere consequence
	}
	return d.spec, d.errs.Err()
}

func open(file source.File, bounds limits.Set) (*decoder, *yaml.Node, error) {
	text, err := file.Text()
	if err != nil {
		return nil, nil, err
	}
	root, err := parseYAML(file.Name, text, bounds)
	if root == nil {
		root = &yaml.Node{Kind: yaml.MappingNode}
	}
	return &decoder{file: file.Name, bounds: bounds}, root, err
}

func sectionReader(section string) func(*decoder, *yaml.Node, *Entry) {
	switch section {
	case "data":
		return (*decoder).data
	case "values":
		return (*decoder).value
	case "analyses":
		return (*decoder).analysis
	case "each":
		return (*decoder).each
	}
	return nil
}

// declare adds a section's names, and returns the functions that read their definitions.
func (d *decoder) declare(section pair, read func(*decoder, *yaml.Node, *Entry)) (pending []func()) {
	for _, p := range d.mapping(section.value) {
		if earlier := d.spec.byName[p.name]; earlier != nil {
			d.errorf(p.key, "%q is defined on line %d too; data, values and analyses share one namespace", p.name, earlier.Line)
			continue
		}
		entry := &Entry{Name: p.name, Position: d.at(p.key), Typed: typed(p.value)}
		d.spec.byName[p.name], d.spec.Entries = entry, append(d.spec.Entries, entry)
		pending = append(pending, func() {
			before := len(d.errs)
			d.named = nil
			read(d, p.value, entry)
			entry.Err = diag.List(d.errs[before:]).Err()
			seen := map[*Entry]bool{nil: true, entry: true}
			for _, name := range d.named {
				if used := d.spec.byName[name]; !seen[used] {
					seen[used], entry.Uses = true, append(entry.Uses, used)
				}
			}
		})
	}
	return pending
}

// typed spells out an entry for the page's provenance.
func typed(n *yaml.Node) []string {
	if n.Kind != yaml.MappingNode {
		return []string{flow(n)}
	}
	var lines []string
	for i := 0; i < len(n.Content); i += 2 {
		switch name, value := n.Content[i].Value, n.Content[i+1]; {
		case n.Content[i].Tag == "!!merge":
			lines = append(lines, slices.DeleteFunc(typed(value), func(line string) bool {
				merged, _, _ := strings.Cut(line, ":")
				return slices.ContainsFunc(n.Content, func(own *yaml.Node) bool { return own.Value == merged })
			})...)
		case name == "csv" || name == "recode" || name == "missing": // these quote cells
			lines = append(lines, name+": …")
		default:
			lines = append(lines, name+": "+flow(value))
		}
	}
	return lines
}

// flow writes a node on one line, cut short if it is long.
func flow(n *yaml.Node) string {
	const longest = 400
	var text strings.Builder
	for i, child := range n.Content {
		switch {
		case n.Kind == yaml.MappingNode && i%2 == 1:
			text.WriteString(": ")
		case text.Len() > longest:
			return wrap(n, text.String()+", …")
		case i > 0:
			text.WriteString(", ")
		}
		text.WriteString(flow(child))
	}
	return wrap(n, text.String())
}

func wrap(n *yaml.Node, content string) string {
	switch n.Kind {
	case yaml.MappingNode:
		return "{" + content + "}"
	case yaml.SequenceNode:
		return "[" + content + "]"
	}
	return strings.Join(strings.Fields(n.Value), " ")
}

func specKeys() []key[Spec] {
	declared := func(*decoder, *yaml.Node, *Spec) {} // read by declare
	return []key[Spec]{
		{"title", "The page's title.", textShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Title = d.prose(n) }},
		{"subtitle", "A line under the title.", textShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Subtitle = d.prose(n) }},
		{"authors", "Names, or mappings of name and affiliation.", authorsShape, (*decoder).authors},
		{"date", "The date to print, as typed.", textShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Date = d.text(n).Value }},
		{"abstract", "A summary, written like the report.", textShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Abstract = d.prose(n) }},
		{"report", "The Markdown file. Default: report.md if there is one, else the built-in report.", textShape,
			func(d *decoder, n *yaml.Node, s *Spec) { s.Report, _ = d.scalar(n) }},
		{"bibliography", "One or more BibTeX files.", textsShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Bibliography = d.texts(n) }},
		choiceKey("citations", "The style of citations.", []string{"author-year", "numeric"}, func(s *Spec, style string) { s.NumericCitations = style == "numeric" }),
		{"seed", "The seed of all simulations. Default: 1.", wholeShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Seed = d.whole(n) }},
		{"each", "One name and a list or column: the study is repeated, a page for each distinct value.", mapOf(seriesShape), declared},
		{"data", "Datasets, by name.", mapOf(dataShape), declared},
		{"values", "Numbers and formulas, by name.", mapOf(valueShape), declared},
		{"analyses", "Analyses, by name.", mapOf(analysisShape), declared},
		{"figures", "Figures, by name.", mapOf(figureShape), (*decoder).figures},
		{"claims", "Printed numbers, tables and statements to check.", listOf(claimShape), (*decoder).claims},
	}
}

func choiceKey[T any](name, doc string, choices []string, set func(*T, string)) key[T] {
	return key[T]{name, doc, enumShape(choices), func(d *decoder, n *yaml.Node, into *T) { set(into, d.choice(n, choices...)) }}
}

func (d *decoder) whole(n *yaml.Node) uint64 {
	text, ok := d.scalar(n)
	number, err := strconv.ParseUint(text.Value, 10, 63)
	if ok && err != nil {
		d.errorf(n, "expected a whole number, 0 or more, not %s", describe(n))
	}
	return number
}

func authorKeys() []key[Author] {
	return []key[Author]{
		{"name", "The author's name.", textShape, func(d *decoder, n *yaml.Node, a *Author) { a.Name = d.text(n).Value }},
		{"affiliation", "Where the author works.", textShape, func(d *decoder, n *yaml.Node, a *Author) { a.Affiliation = d.text(n).Value }},
	}
}

func (d *decoder) authors(n *yaml.Node, s *Spec) {
	for _, item := range d.items(n) {
		author := Author{Name: item.Value}
		if item.Kind != yaml.ScalarNode {
			readKeys(d, d.mapping(item), authorKeys(), &author)
		}
		s.Authors = append(s.Authors, author)
	}
}

func (d *decoder) each(n *yaml.Node, entry *Entry) {
	if d.spec.Each != nil {
		d.errorf(n, "`each` takes one name; to combine two, derive a column that joins them")
	}
	d.spec.Each, entry.Value = entry, &Value{List: d.series(entry.Name, n, false)}
}

// Site is the content of a site.yaml.
type Site struct {
	Title string
	Order []Text // names of studies
}

// LoadSite reads a site.yaml.
func LoadSite(file source.File, bounds limits.Set) (Site, error) {
	var site Site
	d, root, err := open(file, bounds)
	if err != nil {
		return site, err
	}
	readKeys(d, d.mapping(root), []key[Site]{
		{name: "title", read: func(d *decoder, n *yaml.Node, s *Site) { s.Title = d.text(n).Value }},
		{name: "order", read: func(d *decoder, n *yaml.Node, s *Site) { s.Order = d.texts(n) }},
	}, &site)
	return site, d.errs.Err()
}
