package render

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"mkreport/stats/result"
)

// verdictSigns let a verdict be read without colour.
var verdictSigns = [...]struct{ verdict, sign, meaning string }{
	{"matches", "✓", "matches"},
	{"consistent", "≈", "consistent with the rounding of the inputs"},
	{"differs", "✗", "differs"},
	{"undecided", "?", "undecided"},
}

func signOf(verdict string) string {
	for _, known := range verdictSigns {
		if known.verdict == verdict {
			return known.sign
		}
	}
	return "?"
}

func (c *composer) allClaims() []*Claim {
	claims := make([]*Claim, len(c.doc.Claims))
	for i := range claims {
		claims[i] = &c.doc.Claims[i]
	}
	return claims
}

func tally(claims []*Claim) (counts Tally) {
	for _, claim := range claims {
		for i := range claim.Checks {
			counts.add(&claim.Checks[i])
		}
	}
	return counts
}

// claimsFrom returns the claims from some sources, or with none all.
func (c call) claimsFrom(sources []string) ([]*Claim, error) {
	claims := c.allClaims()
	c.spend(c.at, 20*float64(len(claims)*(1+len(sources))))
	for _, source := range sources {
		if slices.ContainsFunc(claims, func(claim *Claim) bool { return claim.Source == source }) {
			continue
		}
		var known []string
		for _, claim := range claims {
			known = append(known, claim.Source)
		}
		if slices.Sort(known); len(known) == 0 {
			return nil, errors.New(`the study has no claims; add them under "claims"`)
		}
		return nil, unknown("claim with the source", source, slices.Compact(known))
	}
	claims = slices.DeleteFunc(claims, func(claim *Claim) bool { return len(sources) > 0 && !slices.Contains(sources, claim.Source) })
	for _, claim := range claims {
		c.spend(c.at, 20*float64(len(claim.Checks)))
	}
	return claims, nil
}

func (c call) verdicts() (*term, error) {
	sources, err := c.texts(c.args)
	if err != nil {
		return nil, err
	}
	claims, err := c.claimsFrom(sources)
	counts := tally(claims)
	return &term{value: new(result.Result).
		Add("matches", result.Count(counts.Matches)).Add("consistent", result.Count(counts.Consistent)).
		Add("differs", result.Count(counts.Differs)).Add("undecided", result.Count(counts.Undecided)).
		Add("unexpected", result.Count(counts.Unexpected)).Add("total", result.Count(counts.Total())).Value()}, err
}

func (c call) claims() (*term, error) {
	sources, chosen, err := c.presentation("heading", "caption", "note", "label")
	if err != nil {
		return nil, err
	}
	claims, err := c.claimsFrom(sources)
	if err != nil {
		return nil, err
	}
	var headings []string
	for _, claim := range claims {
		headings = append(append(headings, claim.Keys...), claim.Columns...)
	}
	if err := chosen.checkColumns("printed column", headings); err != nil {
		return nil, err
	}
	return blockTerm(func() ast.Node { return c.claimGrids(claims, chosen) })
}

// claimGrids shows each printed table in its own shape, and then the other
// claims in one list. The author's caption, notes and label go to the first.
func (c call) claimGrids(claims []*Claim, chosen presentation) ast.Node {
	grids := &group{}
	start := func(source, caption string) *grid {
		g := &grid{float: c.floatFor(tableKind, "claims "+source, chosen, func() passage {
			return c.markdownOf(c.at, &term{value: result.Text(caption)})
		})}
		chosen = presentation{headings: chosen.headings}
		holding(grids, g)
		return g
	}
	var singles []*Claim
	for _, claim := range claims {
		if c.shownClaims[claim] = true; len(claim.Columns) == 0 {
			singles = append(singles, claim)
			continue
		}
		c.compareTable(start(claim.Source, cmp.Or(claim.Source, "A table")+" as printed, beside its recomputation"), claim, chosen)
	}
	if singles != nil {
		source, caption := singles[0].Source, "What is printed, checked by recomputing it"
		hasSources := slices.ContainsFunc(singles, func(claim *Claim) bool { return claim.Source != source })
		if hasSources {
			source = ""
		} else if source != "" {
			caption = source + ": what is printed, checked by recomputing it"
		}
		c.compareSingles(start(source, caption), singles, hasSources)
	}
	return grids
}

func (c call) compareTable(g *grid, claim *Claim, chosen presentation) {
	g.keys = len(claim.Keys)
	for _, key := range claim.Keys {
		g.groups, g.head = append(g.groups, cell{span: 1}), append(g.head, c.headingOf(key, key, nil, chosen))
	}
	positions := map[string]int{}
	for _, column := range claim.Columns {
		positions[column] = len(g.head)
		above := c.headingOf(column, column, nil, chosen)
		above.span = 3
		g.groups, g.head = append(g.groups, above), append(g.head, cell{text: "Printed"}, cell{text: "Recomputed"}, cell{})
	}
	g.addNote(legend(claim))
	var row []cell
	for i := range claim.Checks {
		check, position := &claim.Checks[i], positions[claim.Checks[i].Column]
		if i == 0 || !slices.Equal(check.Keys, claim.Checks[i-1].Keys) || row[position].text != "" {
			row = make([]cell, len(g.head))
			for j, key := range check.Keys[:min(len(check.Keys), g.keys)] {
				row[j].text = key
			}
			c.addRow(g, row...)
		}
		copy(row[position:], g.comparison(check, signOf(check.Verdict)))
		if i == 0 {
			g.source = c.trace(&term{formula: check.Formula, path: check.Formula})
			g.source.title = ""
		}
	}
	c.finish(g)
}

// legend explains the signs that a table uses.
func legend(claim *Claim) string {
	var meanings []string
	for _, known := range verdictSigns {
		if slices.ContainsFunc(claim.Checks, func(check Check) bool { return check.Verdict == known.verdict }) {
			meanings = append(meanings, known.sign+"\u00a0"+known.meaning)
		}
	}
	return sentence(strings.Join(meanings, "; "))
}

func (c call) compareSingles(g *grid, claims []*Claim, hasSources bool) {
	hasNumbers := slices.ContainsFunc(claims, func(claim *Claim) bool {
		return slices.ContainsFunc(claim.Checks, func(check Check) bool { return !check.Statement })
	})
	used := func(row []cell) []cell {
		if !hasSources {
			row = row[:len(row)-1]
		}
		if !hasNumbers {
			row = slices.Delete(row, 1, 3)
		}
		return row
	}
	g.keys, g.head = 1, used([]cell{{text: "Claim"}, {text: "Printed"}, {text: "Recomputed"}, {text: "Verdict"}, {text: "Source"}})
	for _, claim := range claims {
		for i := range claim.Checks {
			check := &claim.Checks[i]
			subject, from := plainWords(check.Subject), c.trace(&term{formula: check.Formula, path: check.Formula})
			if check.Subject == check.Formula {
				subject.style = codeStyle
			}
			compared := g.comparison(check, signOf(check.Verdict)+"\u00a0"+check.Verdict)
			linked := &compared[1]
			if check.Statement {
				compared[0].text, compared[1].text, linked = "", "", &compared[2]
			}
			value := linked.words()
			value.source, linked.node = from, value
			c.grow(c.at, len(check.Subject))
			c.addRow(g, used(slices.Concat([]cell{{node: subject}}, compared, []cell{{text: claim.Source}}))...)
		}
	}
	c.finish(g)
}

// comparison returns the cells of one check: as printed, as recomputed, and the verdict.
func (g *grid) comparison(check *Check, verdict string) []cell {
	typed, computed := cell{text: check.Printed}, g.valueCell(check.Computed, nil)
	if x, ok := check.Computed.Number(); ok && check.Computed.Kind() == result.KindNumber {
		computed.text = check.Number.Beside(x).String()
		if check.Number.Parts().Exponent != "" || strings.ContainsAny(typed.text, `\$`) {
			typed.text = check.Number.String()
		}
	}
	judged := cell{text: verdict}
	for _, note := range remarksOn(check) {
		judged.marks = append(judged.marks, g.mark(sentence(note)))
	}
	typed.verdict, computed.verdict, judged.verdict = check.Verdict, check.Verdict, check.Verdict
	return []cell{typed, computed, judged}
}

func remarksOn(check *Check) (remarks []string) {
	switch {
	case check.Unexpected && check.Known != "":
		remarks = append(remarks, "Unexpected: this no longer differs, but is marked as known: "+check.Known)
	case check.Unexpected:
		remarks = append(remarks, "Unexpected: no reason is on record")
	case check.Known != "":
		remarks = append(remarks, "Known: "+check.Known)
	}
	if check.Working != "" {
		remarks = append(remarks, check.Working)
	}
	for _, hint := range check.Hints {
		remarks = append(remarks, "Hint: "+hint)
	}
	return remarks
}
