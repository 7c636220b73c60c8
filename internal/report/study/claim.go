package study

import (
	"slices"

	"gopkg.in/yaml.v3"

	"mkreport/stats/printed"
)

func claimKeys() []key[Claim] {
	return []key[Claim]{
		{"value", "The formula that recomputes one printed number.", formulaShape, func(d *decoder, n *yaml.Node, c *Claim) { c.Value = d.formula(n) }},
		{"table", "The table that recomputes a printed one.", formulaShape, func(d *decoder, n *yaml.Node, c *Claim) { c.Table = d.formula(n) }},
		{"that", "A statement, as a formula that should be true.", formulaShape, func(d *decoder, n *yaml.Node, c *Claim) { c.That = d.formula(n) }},
		{"printed", "The number as it was printed, or the dataset that holds the printed table.", textShape, (*decoder).printed},
		{"columns", "Maps printed headings to computed columns: {B: bayes_factor}.", mapOf(textShape), func(d *decoder, n *yaml.Node, c *Claim) { c.Columns = d.pairs(n) }},
		{"only", "The printed columns to check, if not all.", textsShape, func(d *decoder, n *yaml.Node, c *Claim) { c.Only = d.texts(n) }},
		{"says", "The claim in words.", textShape, func(d *decoder, n *yaml.Node, c *Claim) { c.Says = d.prose(n).Value }},
		{"source", "Where it was printed. The report selects claims by it.", textShape, func(d *decoder, n *yaml.Node, c *Claim) { c.Source = d.prose(n).Value }},
		{"known", "Why it is expected to differ. For a table, one reason, or {key: {column: reason}}.", anyShape,
			func(d *decoder, n *yaml.Node, c *Claim) { d.known(n, nil, c) }},
	}
}

func (d *decoder) claims(n *yaml.Node, s *Spec) {
	for _, item := range d.items(n) {
		c := &Claim{Position: d.at(item)}
		c.Err = d.errorsOf(func() {
			if pairs, ok := readMapping(d, item, anyMapping, claimKeys(), c); ok {
				d.checkClaim(item, pairs, c)
			}
		})
		s.Claims = append(s.Claims, c)
	}
}

func (d *decoder) checkClaim(n *yaml.Node, pairs []pair, c *Claim) {
	sound := d.clean(func() { d.exactlyOne(n, pairs, "a claim", "value", "table", "that") })
	if !sound {
		return
	}
	switch number, columns := find(pairs, "printed"), find(pairs, "columns"); {
	case c.That != nil && number != nil:
		d.errorf(number, "a statement has no printed number; put its words in `says`")
	case c.That == nil && number == nil:
		d.errorf(n, "the claim needs `printed`: what the paper has")
	case c.Table == nil && columns != nil:
		d.errorf(columns, "`columns` belongs to a claim on a `table`")
	case c.Table == nil && c.Only != nil:
		d.errorf(find(pairs, "only"), "`only` belongs to a claim on a `table`")
	}
}

func (d *decoder) printed(n *yaml.Node, c *Claim) {
	c.Printed.Text = d.text(n)
	if n.Kind != yaml.ScalarNode {
		return
	}
	if c.Table != nil {
		c.Printed.Formula = d.formula(n)
		return
	}
	var err error
	c.Number, err = printed.Parse(n.Value)
	if err == nil {
		return
	}
	if f := d.formulaOrText(n); f != nil && f.IsPath() {
		c.Printed.Formula = f
		return
	}
	c.Number, err = printed.Notation{}.ParseReported(n.Value) // last, since a value may be named ns
	d.errs.Add(d.at(n).Wrap(err))
}

func (d *decoder) known(n *yaml.Node, path []string, c *Claim) {
	if n.Kind == yaml.MappingNode && c.Table != nil {
		for _, p := range d.mapping(n) {
			d.known(p.value, append(slices.Clip(path), p.name), c)
		}
		return
	}
	reason := d.prose(n)
	if n.Kind == yaml.ScalarNode && (reason.Value == "" || n.Tag == "!!bool") {
		d.errorf(n, "`known` is the reason for the difference, in words")
	}
	c.Known = append(c.Known, Known{reason.Position, path, reason.Value})
}
