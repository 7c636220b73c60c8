package render

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// layout holds what a report's front matter may set.
type layout struct{ hasContents, hasNumbers bool }

// frontMatter reads the YAML between two lines of --- at the start of a report, and takes it away.
func (c *composer) frontMatter(report *passage) layout {
	chosen := layout{hasContents: true, hasNumbers: true}
	const fence = "---\n"
	rest, opens := strings.CutPrefix(report.text, fence)
	matter, _, closes := strings.Cut(rest+"\n", "\n"+fence)
	if !opens || !closes || strings.HasPrefix(rest, "\n") {
		return chosen
	}
	c.spend(report.at, actionSteps*float64(len(matter)))
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(matter), &document); err != nil || len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		c.failf(report.at, "cannot read the front matter; it takes the lines toc: false and number-sections: false")
	} else {
		entries, lines := document.Content[0].Content, strings.SplitAfter(report.text, "\n")
		for i := 0; i < len(entries); i += 2 {
			at := report.place(len(strings.Join(lines[:min(entries[i].Line, len(lines))], "")))
			c.frontMatterEntry(&chosen, at, entries[i].Value, entries[i+1])
		}
	}
	end := min(2*len(fence)+len(matter)+1, len(report.text))
	report.text, report.at = report.text[end:], report.place(end)
	return chosen
}

func (c *composer) frontMatterEntry(chosen *layout, at place, key string, value *yaml.Node) {
	setting := map[string]*bool{"toc": &chosen.hasContents, "number-sections": &chosen.hasNumbers}[key]
	switch key {
	case "toc", "number-sections":
		if value.Kind != yaml.ScalarNode || value.Decode(setting) != nil {
			c.failf(at, "%s is true or false", key)
		}
	case "title", "subtitle", "author", "authors", "date", "abstract", "bibliography":
		c.failf(at, "%q belongs in the study's YAML file; move it there", key)
	default:
		c.failf(at, "a report's front matter takes only toc and number-sections; remove %q", key)
	}
}
