package output

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/prose"
	"mkreport/stats/printed"
)

var (
	// assignment is the "= 3" or ": 3" that gives a number a name.
	assignment = lazy.Regexp(`(?:\s=|=\s|:\s|\s:|[a-zA-Z]=)\s*(?:<\s*|[(\[])?[-+]?\.?\d|(?i:p|p-val|p-value)\s*<\s*\.?\d`)
	// notResults is a date, a time, a path, or the key to stars.
	notResults = lazy.Regexp(`\d\d:\d\d:\d\d|\d\d? [A-Z][a-z]{2} \d{4}|\d{4}-\d\d-\d\d|Signif\. codes|\* ?p ?<|(?:^|\s)(?:[A-Z]:\\|/\w+/)|^\s*Iteration \d`)
	// twoDegrees is the "F(4,45)" whose comma is no mark of thousands or decimals.
	twoDegrees = lazy.Regexp(`(\pL\(\d+),(\d)`)
	// degreesAfter is the name that follows degrees of freedom.
	degreesAfter = lazy.Regexp(`(?i)^ {0,2}(?:and\s+[\d.]+\s*)?(?:degrees of freedom|df\b)`)
)

// readNamed reads a line of named numbers. Stata prints such numbers to the right of a table.
func (c *consoleReader) readNamed(line string, number int) {
	if bar, sign := strings.Index(line, " | "), strings.IndexByte(line, '='); bar >= 0 && bar < sign || strings.HasPrefix(line, "-----") && sign >= 0 {
		cut := max(0, strings.LastIndex(strings.TrimRight(strings.Split(line[:sign], "(")[0], " "), "   "))
		c.readAligned(alignedLine{number, tokensOf(line[:cut])})
		c.single.Values = append(c.single.Values, namedValues(line[cut:], number)...)
		return
	}
	c.endTable()
	if hasColumns(line) && notResults().MatchString(line) {
		line = line[max(0, strings.LastIndex(line[:max(0, strings.LastIndexByte(line, ':'))], "   ")):]
		if notResults().MatchString(line) {
			return
		}
	}
	values := namedValues(line, number)
	if len(values) == 1 && values[0].Kind == quantity.Unknown && line[0] == ' ' && (values[0].IsWhole() || values[0].High-values[0].Low > 0.05) || len(values) == 0 {
		c.readWords(prosaic(line, number)) // a stratum, such as "dose = 2"
		return
	}
	// A test may call its statistic anything, as in "S = 6525, p-value = 0.18".
	if len(values) > 1 && values[0].Kind == quantity.Unknown && c.isTest && (values[1].Kind == quantity.DF || values[1].Kind == quantity.P) {
		values[0].Kind = quantity.Statistic
	}
	// The same name again starts the next result, as in a loop that prints a line for each outcome.
	if first := values[0]; c.seen[first.Heading] && len(c.single.Values) > 0 && first.Kind != quantity.Unknown && first.Kind != quantity.DF && (len(c.block.Rows) == 0 || first.Heading == c.single.Values[0].Heading) {
		c.endBlock()
	}
	c.seen[values[0].Heading] = true
	caption := c.captions(1)[0]
	c.takeWords()
	// A line may name its own result, as in "Sales: t = 2.3, p = .02".
	lead := &values[max(0, slices.IndexFunc(values, func(v Value) bool { return v.Heading != "df" }))]
	if label, name, ok := strings.Cut(lead.Heading, ": "); ok && len(values) > 1 {
		for i := range values {
			values[i].Heading = strings.TrimPrefix(values[i].Heading, label+": ")
		}
		lead.Name = cmp.Or(nameOfLabel(name), lead.Name)
		c.addNamed(Row{Keys: []string{strings.TrimSpace(label)}, Values: values})
		return
	}
	// A second test starts a row, and so does a line that ends as the one before it did.
	row, last := Row{Values: values}, len(c.single.Values)-1
	if len(values) > 1 && last >= 0 && (row.has(quantity.P) && c.single.has(quantity.P) || values[len(values)-1].Heading == c.single.Values[last].Heading && !row.has(quantity.DF)) {
		c.addNamed(c.single)
		c.single = Row{Words: caption}
	}
	if words, _, ok := strings.Cut(line, "Result("); ok { // as in "age TtestResult(statistic=2.1"
		c.single.Words = withWords(c.single.Words, words)
	}
	c.single.Values = append(c.single.Values, values...)
	if strings.Contains(line, ":  ") {
		c.describe(line[:min(len(line), 40)]) // such as "Dep. Variable:  weight"
	}
}

var respelt = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("^2", "²", "=", " = ", "+/-", "±") })

// namedValues reads a line such as "t = 2.1, df = 18" or "F(2, 71) = 14.7". Each
// number is named by the words before it.
func namedValues(line string, number int) (values []Value) {
	if strings.Contains(line, " == ") {
		return nil // a condition
	}
	line = respelt().Replace(twoDegrees().ReplaceAllString(line, "$1, $2"))
	end, outer, depth, isTest := 0, "", 0, false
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
			_, symbol, isLabelled := strings.Cut(outer, ": ")
			isTest = nameOfLabel(outer).Kind == quantity.Statistic || isLabelled && nameOfLabel(symbol).Kind == quantity.Statistic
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
		if last := len(values) - 1; last >= 0 && values[last].Heading == "df" && !strings.HasPrefix(strings.TrimSpace(gap), "df =") {
			gap = gap[len(degreesAfter().FindString(gap)):] // those words name the number before
		}
		v.Heading, v.Line = nameIn(gap), int32(number)
		if opens && depth > 0 {
			v.Heading = nameIn(gap[strings.LastIndexByte(gap, '(')+1:])
		}
		v.Name = nameOfLabel(v.Heading)
		switch {
		case degreesAfter().MatchString(rest) && !strings.Contains(rest[:min(len(rest), 8)], "="), depth > 0 && v.Heading == "" && isTest:
			v.Heading, v.Name = "df", quantity.Name{Kind: quantity.DF}
		case len(values) > 0 && (v.Heading == "±" || v.Heading == "" && strings.ContainsAny(gap, "([") && values[len(values)-1].Part == 0 && nameIn(gap) == "" && !values[len(values)-1].Kind.IsPair()):
			previous := values[len(values)-1]
			v.Heading, v.Part, v.Name = previous.Heading, previous.Part+1, quantity.Name{Kind: kindInBrackets(n.IsPercent(), v.Heading == "", rest)}
		case v.Heading == "" && (wasInside && depth == 0 || opens && nameOfLabel(outer).Kind.IsPair()):
			v.Heading, v.Name = outer, nameOfLabel(outer)
		case len(values) > 0 && (v.Heading == "" || v.Heading == "to" || v.Heading == "-" || v.Heading == "–"):
			previous := values[len(values)-1]
			v.Heading, v.Name, v.Part = previous.Heading, previous.Name, previous.Part+1
			if previous.Kind == quantity.From {
				v.Kind = quantity.To
			}
		}
		// A whole 0 states a hypothesis, and a number in brackets with no name is a level of a factor.
		if (v.X != 0 || !n.IsWhole()) && v.Heading != "" {
			values = append(values, v)
		}
	}
	return values
}

// kindInBrackets names a number that follows another in brackets or after ±, by the text after it.
func kindInBrackets(isPercent, mayBePair bool, rest string) quantity.Kind {
	switch rest = strings.TrimSpace(rest); {
	case mayBePair && (strings.IndexAny(rest, ",;-–") == 0 || strings.HasPrefix(rest, "to ")):
		return quantity.From
	case isPercent:
		return quantity.Share
	}
	return quantity.Spread
}

// nameIn returns the name at the end of the text between two numbers.
func nameIn(gap string) string {
	gap = strings.TrimRight(gap, " \t=:<,;([+")
	if at := strings.LastIndex(gap, "   "); at >= 0 {
		gap = gap[at:]
	}
	return strings.Join(strings.Fields(strings.TrimLeft(gap, " \t,;:)]\"")), " ")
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
