package scaffold

import (
	"math"
	"slices"
	"strings"
	"text/template"
	"unicode"

	"gopkg.in/yaml.v3"

	"mkreport/internal/dataset"
	"mkreport/internal/findings"
	"mkreport/internal/formula"
	"mkreport/stats/result"
)

// plan is what the template writes. Its fields name columns.
type plan struct {
	Title, Schema, File string
	Options             dataset.Options

	Columns   []column
	Doubts    []string
	Counts    bool // the file is a table of counts, and not records
	Described []string
	Group     string
	TwoGroups bool
	// Outcome is a measurement, Category a second grouping, and Predictor a second measurement.
	Outcome, Category, Predictor string
	Time, Event                  string
}

type column struct{ Name, Holds string }

const (
	mostGroups       = 6
	mostCountedLines = 6 // a longer file of whole numbers is more likely records
)

// named reports whether any word of a column's name is one of these.
func named(name string, words ...string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(words, part) })
}

// prefer returns the first name that has one of the words, else otherwise.
func prefer(names []string, otherwise string, words ...string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return named(name, words...) }); i >= 0 {
		return names[i]
	}
	return otherwise
}

func (p *plan) choose(table *result.Table) {
	first := table.Columns[0]
	if _, err := dataset.Counts(table); err == nil && table.Len() <= mostCountedLines && first.Kind() == result.KindText && !isIdentifier(first) {
		if factor, err := first.Factor(); err == nil && len(factor.Levels) == table.Len() {
			p.Counts = true
			return
		}
	}
	var measures, groups, events []string
	levels := map[string]int{}
	for _, c := range table.Columns {
		factor, err := c.Factor()
		count, holds := len(factor.Levels), "numbers"
		few := 2 <= count && count <= mostGroups && smallestGroup(factor) >= 2
		switch {
		case err != nil:
			p.Doubts, holds = append(p.Doubts, findings.Harmless(err.Error())), "unclear: see below"
		case count == 0:
			holds = "nothing"
		case isIdentifier(c):
			holds = "identifiers"
		case c.Kind() == result.KindDate:
			holds = "dates"
		case c.Kind() == result.KindText && 2*count > table.Len():
			holds = "text"
		case c.Kind() != result.KindNumber || few && named(c.Name, groupWords...):
			if holds, p.Described = "categories", append(p.Described, c.Name); few {
				groups = append(groups, c.Name)
			}
		default:
			if p.Described = append(p.Described, c.Name); count > 2 {
				measures = append(measures, c.Name)
			}
		}
		if c.Kind() == result.KindBool || slices.Equal(factor.Levels, []string{"0", "1"}) {
			events = append(events, c.Name)
		}
		levels[c.Name], p.Columns = count, append(p.Columns, column{c.Name, holds})
	}
	p.pick(measures, groups, events)
	p.TwoGroups = levels[p.Group] == 2
	if p.Time != "" {
		if times, _ := table.Get(p.Time).Floats(); slices.ContainsFunc(times, math.Signbit) {
			p.Time = ""
		}
	}
}

var groupWords = []string{"arm", "group", "treatment", "condition", "trt"}

func (p *plan) pick(measures, groups, events []string) {
	take := func(names *[]string, name string) string {
		*names = slices.DeleteFunc(*names, func(other string) bool { return other == name })
		return name
	}
	head := func(names []string) string { return append(slices.Clip(names), "")[0] }
	p.Event = prefer(events, "", "event", "status", "died", "death", "dead", "relapsed", "relapse", "failed")
	if p.Event != "" {
		p.Time = take(&measures, prefer(measures, "", "time", "days", "weeks", "months", "survival", "followup", "futime"))
		take(&groups, p.Event)
	}
	p.Group = take(&groups, prefer(groups, head(groups), groupWords...))
	p.Described = slices.DeleteFunc(p.Described, func(name string) bool { return name == p.Group })
	if p.Time != "" {
		return
	}
	if len(measures) > 0 {
		p.Outcome = take(&measures, prefer(measures, measures[len(measures)-1], "outcome", "score", "response", "result", "change", "y"))
	}
	p.Category, p.Predictor = prefer(groups, head(groups), "outcome", "response", "result"), head(measures)
}

func isIdentifier(c *result.Column) bool {
	if named(c.Name, "id", "name", "subject", "patient", "participant", "respondent", "email", "phone") && !named(c.Name, groupWords...) {
		factor, _ := c.Factor()
		return len(factor.Levels) > mostGroups && c.Kind() == result.KindText || named(c.Name, "id") || len(factor.Levels) == c.Len() && len(strings.Fields(c.Name)) == 1
	}
	numbers, ok := c.Raw()
	for row, x := range numbers {
		ok = ok && x == float64(row+1)
	}
	return ok && len(numbers) > mostGroups
}

func smallestGroup(factor result.Factor) int {
	sizes := make([]int, len(factor.Levels))
	for _, code := range factor.Codes {
		if code >= 0 {
			sizes[code]++
		}
	}
	return slices.Min(sizes)
}

func templateFuncs() template.FuncMap {
	// Names come from the data, so the library quotes them, for any context.
	quote := func(text string) (string, error) {
		list, err := yaml.Marshal(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}}})
		return strings.TrimSuffix(strings.TrimPrefix(string(list), "["), "]\n"), err
	}
	return template.FuncMap{"yaml": quote, "formula": formula.Quote, "comment": findings.Harmless}
}
