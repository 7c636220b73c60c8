package study

import (
	"crypto/sha256"
	"io"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"mkreport/internal/base/english"
	"mkreport/internal/base/limits"
	"mkreport/internal/base/lists"
	"mkreport/internal/base/nearest"
	"mkreport/internal/files/source"
	"mkreport/stats/printed"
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
	complete := d.clean(func() { pairs = d.mapping(root) })
	// Names come first, because what a list's item means depends on them.
	var pending []func()
	for _, p := range pairs {
		if read := sectionReader(p.name); read != nil {
			definitions := d.mappingLike(p.value, sectionExample(p.name))
			if lacksName(p.name, definitions) {
				d.errorf(p.value, "these keys need a name above them, as in %s", sectionExample(p.name))
				definitions = nil
			}
			complete = complete && (definitions != nil || len(p.value.Content) == 0 && p.value.Value == "")
			pending = append(pending, d.declare(definitions, read)...)
		}
	}
	if functions := find(pairs, "functions"); functions != nil {
		complete = d.clean(func() { d.functions(functions) }) && complete
	}
	for _, read := range pending {
		read()
	}
	readKeys(d, pairs, specKeys(), d.spec)
	d.spec.Basis, d.spec.Scalars = basisOf(pairs)
	if !complete || slices.ContainsFunc(pairs, mayDefineNames) {
		return nil, d.errs.Err() // with names lost, any further error could be a mere consequence
	}
	return d.spec, d.errs.Err()
}

// basisOf digests all but a spec's text, its comments and its layout. It also
// lists the keys and values of that part, and of the figures.
func basisOf(pairs []pair) (basis string, scalars []string) {
	digest := sha256.New()
	var add func(to io.Writer, n *yaml.Node)
	add = func(to io.Writer, n *yaml.Node) {
		scalars = append(scalars, n.Value)
		_, _ = to.Write(append([]byte(n.Value), 0, byte(n.Kind), byte(n.Style))) // a hash cannot fail
		for _, child := range n.Content {
			add(to, child)
		}
		_, _ = to.Write([]byte{0, 0})
	}
	for _, p := range pairs {
		if !slices.Contains(textKeys, p.name) {
			add(digest, p.key)
			add(digest, p.value)
		} else if p.name == "figures" {
			add(io.Discard, p.value)
		}
	}
	return string(digest.Sum(nil)), scalars
}

// mayDefineNames reports whether a key of the spec is unknown, and yet the rest
// of the study may depend on it.
func mayDefineNames(p pair) bool {
	names := keyNames(specKeys())
	if slices.Contains(names, p.name) {
		return false
	}
	meant, _ := nearest.Find(p.name, names)
	return !slices.Contains([]string{"title", "subtitle", "authors", "date", "abstract", "style", "citations", "seed"}, meant)
}

func open(file source.File, bounds limits.Set) (*decoder, *yaml.Node, error) {
	text, err := file.Text()
	if err != nil {
		return nil, nil, err
	}
	root, err := parseYAML(file.Name, text, bounds)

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
func (d *decoder) declare(definitions []pair, read func(*decoder, *yaml.Node, *Entry)) (pending []func()) {
	for _, p := range definitions {
		if earlier := d.spec.byName[p.name]; earlier != nil {
			d.errorf(p.key, "%q is defined on line %d too; data, values and analyses share one namespace", p.name, earlier.Line)
			continue
		}
		entry := &Entry{Name: p.name, Position: d.at(p.key)}
		d.spec.byName[p.name], d.spec.Entries = entry, append(d.spec.Entries, entry)
		pending = append(pending, func() {
			d.named, d.words, d.called = nil, nil, nil
			entry.Err = d.errorsOf(func() { read(d, p.value, entry) })
			if entry.Err == nil {
				entry.Typed = d.typed(p.value, entry)
				for _, function := range d.called {
					entry.Typed = append(entry.Typed, english.Shorten(function.Text, longestTyped))
				}
			}
			entry.Words = d.words
			named := lists.Distinct(lists.Map(d.named, d.spec.Find))
			entry.Uses = slices.DeleteFunc(named, func(used *Entry) bool { return used == nil || used == entry })
		})
	}
	return pending
}

func specKeys() []key[Spec] {
	declared := func(*decoder, *yaml.Node, *Spec) {} // read ahead of the others
	return []key[Spec]{
		{"title", "The page's title.", textShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Title = d.prose(n) }},
		{"subtitle", "A line under the title.", textShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Subtitle = d.prose(n) }},
		{"authors", "Names, or mappings of name and affiliation.", authorsShape, (*decoder).authors},
		{"date", "The date to print, as typed.", textShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Date = d.text(n).Value }},
		{"abstract", "A summary, written like the report.", textShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Abstract = d.prose(n) }},
		{"report", "The Markdown file. Default: report.md if there is one, else the built-in report.", textShape,
			func(d *decoder, n *yaml.Node, s *Spec) { s.Report, _ = d.scalar(n) }},
		{"bibliography", "One or more BibTeX files.", textsShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Bibliography = d.texts(n) }},
		choiceKey("style", "The house style of p-values and intervals. With ama, references are Vancouver's unless citations is given.", []string{"apa", "ama"}, func(s *Spec, style string) { s.Style = map[string]printed.Style{"ama": printed.AMA}[style] }),
		choiceKey("citations", "The style of citations.", []string{"author-year", "numeric"}, func(s *Spec, style string) { s.Citations = style }),
		{"seed", "The seed of all simulations. Default: 1.", wholeShape, func(d *decoder, n *yaml.Node, s *Spec) { s.Seed = d.whole(n) }},
		{"each", "One name and a list or column: the study is repeated, a page for each distinct value.", mapOf(seriesShape), declared},
		{"data", "Datasets, by name.", mapOf(dataShape), declared},
		{"values", "Numbers and formulas, by name.", mapOf(valueShape), declared},
		{"functions", "Formulas with parameters: {f(x): 2 * x}. Each may call those above it.", mapOf(formulaShape), declared},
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
