package output

import (
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/prose"
	"mkreport/stats/printed"
)

var (
	// assignment is the "= 3" or ": 3" that gives a number a name.
	assignment = lazy.Regexp(`(?:\s=|=\s|:\s|\s:|[a-zA-Z]=)\s*(?:<\s*|[(\[])?-?\.?\d|(?i:p|p-val|p-value)\s*<\s*\.?\d`)
	// notResults is a date, a time, a path, or the key to stars.
	notResults = lazy.Regexp(`\d\d:\d\d:\d\d|\d\d? [A-Z][a-z]{2} \d{4}|\d{4}-\d\d-\d\d|Signif\. codes|\* ?p ?<|(?:^|\s)(?:[A-Z]:\\|/\w+/)|^\s*Iteration \d`)
	// degreesAfter is the name that follows degrees of freedom.
	degreesAfter = lazy.Regexp(`(?i)^ {0,2}(?:and\s+[\d.]+\s*)?(?:degrees of freedom|df\b)`)
)

// namedValues reads a line such as "t = 2.1, df = 18" or "F(2, 71) = 14.7". Each
// number is named by the words before it.
func namedValues(line string, number int) (values []Value) {
	if strings.Contains(line, " == ") {
		return nil // a condition
	}
	line = strings.NewReplacer("^2", "²", "=", " = ").Replace(line)
	end, outer, depth := 0, "", 0
	for _, n := range prose.Numbers(line) {
		gap, rest := line[min(end, n.Start):n.Start], line[n.End:]
		if isLevel := quantity.IsLevel(n.Digits()) && (n.IsPercent() || strings.HasPrefix(rest, " percent")); isLevel && !strings.ContainsAny(gap, "=:") ||
			strings.IndexAny(rest, "sr") == 0 || strings.HasPrefix(rest, ":") {
			continue // it is a part of the next name
		}
		end = n.End
		before, _, opens := strings.Cut(gap, "(")
		if opens && depth == 0 {
			outer = nameIn(before)
		}
		wasInside := depth > 0
		depth = max(0, depth+strings.Count(gap, "(")-strings.Count(gap, ")"))
		if strings.HasSuffix(strings.TrimSpace(gap), "<") {
			n.Relation = printed.Less
		}
		v, ok := valueOf(n.Number)
		if !ok {
			continue
		}
		v.Heading, v.Line = nameIn(gap), int32(number)
		if opens && depth > 0 {
			v.Heading = nameIn(gap[strings.LastIndexByte(gap, '(')+1:])
		}
		v.Name = nameOfLabel(v.Heading)
		switch {
		case degreesAfter().MatchString(rest) && !strings.Contains(rest[:min(len(rest), 8)], "="), depth > 0 && v.Heading == "" && nameOfLabel(outer).Kind == quantity.Statistic:
			v.Heading, v.Name = "df", quantity.Name{Kind: quantity.DF}
		case v.Heading == "" && (wasInside && depth == 0 || opens && nameOfLabel(outer).Kind.IsPair()):
			v.Heading, v.Name = outer, nameOfLabel(outer)
		case len(values) > 0 && (v.Heading == "" || v.Heading == "to" || v.Heading == "-" || v.Heading == "–"):
			previous := values[len(values)-1]
			v.Heading, v.Name, v.Part = previous.Heading, previous.Name, previous.Part+1
		}
		// A whole 0 states a hypothesis, and a number in brackets with no name is a level of a factor.
		if (v.X != 0 || !n.IsWhole()) && v.Heading != "" {
			values = append(values, v)
		}
	}
	return values
}

// nameIn returns the name at the end of the text between two numbers.
func nameIn(gap string) string {
	gap = strings.TrimRight(gap, " \t=:<,;([")
	if at := strings.LastIndex(gap, "   "); at >= 0 {
		gap = gap[at:]
	}
	return strings.Join(strings.Fields(strings.TrimLeft(gap, " \t,;)]\"")), " ")
}

// nameOfLabel names a number by its label, without any explanation in brackets.
func nameOfLabel(label string) quantity.Name {
	head, _, _ := strings.Cut(label, " (")
	switch name := quantity.OfHeading(head); {
	case head == "Prob" || head == "Pr" || strings.HasPrefix(head, "Prob(") || strings.HasPrefix(head, "Prob >") || strings.HasPrefix(head, "Pr("):
		return quantity.Name{Kind: quantity.P}
	case strings.HasSuffix(strings.ToLower(label), " test"):
		return quantity.Name{Kind: quantity.Statistic}
	default:
		return name
	}
}
