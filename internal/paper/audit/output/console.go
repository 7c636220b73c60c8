package output

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
)

// consoleReader cuts console output into blocks. A line is a command, a line of a
// table, a line of named numbers, or words. A block starts at a command or a
// banner, or where words that it has seen come again, as the title of the next
// t test does.
type consoleReader struct {
	*reader
	block      Block
	remarks    []Row           // the numbers in the block's sentences
	single     Row             // the block's numbers that are in no table
	seen       map[string]bool // its lines of words
	labels     map[string]int  // its last row of each label
	isTallying bool            // the last command counts records
	table      int             // the first row of its last table

	words []alignedLine // since the last number
	body  []alignedLine // of the table that is being read
	gaps  int           // empty lines since the last line of that table
}

var (
	prompt = lazy.Regexp(`^(?:>|\.|>>>|In \[\d+\]:) +\S`)
	banner = lazy.Regexp(`^\s*(?:#+|={2,}|-{2,}|\*{2,}) +\w.*\pL|^\t\pL[^\t=]+$`)
	// lastArgument ends a command such as tapply(weight, group, mean).
	lastArgument = lazy.Regexp(`, (?:FUN = )?([a-z]{2,})(?:, na\.rm = \w+)?\)(?:, \d\))?$`)
	// tallying is a command that prints nothing but a table of counts.
	tallying = lazy.Regexp(`^> (?:(?:addmargins|head|sort|rev)\(|with\(\w+, )*(?:table\(|xtabs\( ?~)[^;]*\)$`)
	// shortName is a first argument of one or two letters.
	shortName = lazy.Regexp(`\(\pL{1,2}\b`)
	// describing starts a line whose numbers are no results.
	describing = lazy.Regexp(`^(?:data: |Confidence level used|alternative hypothesis|\s*H[0a]: [^=]*[=<>] 0(?:$| +Ha))|formula =`)
)

// longestLine is the most bytes in a line that a program printed for someone to read.
const longestLine = 4000

func (r *reader) readConsole(text string) {
	c := consoleReader{reader: r, seen: map[string]bool{}, labels: map[string]int{}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(line) <= longestLine {
			c.readLine(strings.TrimRight(line, " \t\r\n"), number)
		}
	}
	c.endTable()
	c.endBlock()
}

func (c *consoleReader) readLine(line string, number int) {
	// A knitted document marks each line of output.
	line = strings.TrimPrefix(line, "#> ")
	if rest, ok := strings.CutPrefix(line, "[1] \""); ok {
		line = strings.TrimSuffix(rest, "\"")
	}
	line = withOneLabel(strings.ReplaceAll(line, "np.float64(", ""))
	switch {
	case line == "":
		c.gaps++
	case prompt().MatchString(line), banner().MatchString(line):
		c.endTable()
		if len(c.block.Rows)+len(c.single.Values)+len(c.remarks) > 0 {
			c.words = nil
			c.endBlock()
		}
		c.describe(line)
		c.words, c.isTallying = nil, tallying().MatchString(line)
	case strings.HasPrefix(line, "+ "), strings.HasPrefix(line, "... "):
		c.describe(line)
	case notResults().MatchString(line) && !strings.Contains(line, ":   ") && !strings.Contains(line, "     "):
	case strings.Contains(line, "~") && !strings.Contains(line, "=~") && !strings.Contains(line, "~~") && !strings.Contains(line, "   ") && !isRow(line), describing().MatchString(line):
		c.readWords(alignedLine{number, []token{{text: strings.TrimSpace(line)}}})
	case strings.ContainsAny(line, "=:<") && assignment().MatchString(line) && !isRow(line):
		c.readNamed(line, number)
	default:
		c.readAligned(alignedLine{number, tokensOf(line)})
	}
}

// withOneLabel makes a table's line of one that repeats its label in each column,
// as in "Mean : 4.1   Mean : 9.9".
func withOneLabel(line string) string {
	label, rest, ok := strings.Cut(strings.TrimLeft(line, " "), ":")
	if !ok || len(label) < 3 || !strings.Contains(rest, label+":") {
		return line
	}
	return line[:len(line)-len(rest)-1] + " " + strings.ReplaceAll(rest, label+":", strings.Repeat(" ", len(label)+1))
}

// isRow reports whether a line ends in several numbers, whatever its label holds.
func isRow(line string) bool {
	tokens := slices.DeleteFunc(tokensOf(line), func(t token) bool { return isBlank(t.text) })
	last := len(tokens) - 1
	return last >= 2 && tokens[last].isNumeric && tokens[last-1].isNumeric && (tokens[last-2].isNumeric || !strings.HasSuffix(tokens[last-2].text, ":") && tokens[last-2].text != "=")
}

// readNamed reads a line of named numbers. Stata prints such numbers to the right of a table.
func (c *consoleReader) readNamed(line string, number int) {
	if bar, sign := strings.Index(line, " | "), strings.IndexByte(line, '='); bar >= 0 && bar < sign || strings.HasPrefix(line, "-----") && sign >= 0 {
		cut := max(0, strings.LastIndex(strings.TrimRight(strings.Split(line[:sign], "(")[0], " "), "   "))
		c.readAligned(alignedLine{number, tokensOf(line[:cut])})
		c.single.Values = append(c.single.Values, namedValues(line[cut:], number)...)
		return
	}
	c.endTable()
	if notResults().MatchString(line) {
		line = line[max(0, strings.LastIndex(line[:max(0, strings.LastIndexByte(line, ':'))], "   ")):]
		if notResults().MatchString(line) {
			return
		}
	}
	values := namedValues(line, number)
	if len(values) == 1 && values[0].Kind == quantity.Unknown && line[0] == ' ' && (values[0].IsWhole() || values[0].High-values[0].Low > 0.05) || len(values) == 0 {
		c.readWords(alignedLine{number, []token{{text: strings.TrimSpace(line)}}}) // a stratum, such as "dose = 2"
		return
	}
	// The same name again starts the next result, as in a loop that prints a line for each outcome.
	if first := values[0]; c.seen[first.Heading] && len(c.single.Values) > 0 && first.Kind != quantity.Unknown && first.Kind != quantity.DF && (len(c.block.Rows) == 0 || first.Heading == c.single.Values[0].Heading) {
		c.endBlock()
	}
	c.seen[values[0].Heading] = true
	c.takeWords()
	// A line may name its own result, as in "Sales: t = 2.3, p = .02".
	if label, name, ok := strings.Cut(values[0].Heading, ": "); ok && len(values) > 1 && nameOfLabel(name).Kind != quantity.Unknown {
		values[0].Heading, values[0].Name = name, nameOfLabel(name)
		c.block.Rows = append(c.block.Rows, Row{Keys: []string{strings.TrimSpace(label)}, Values: values})
		return
	}
	c.single.Values = append(c.single.Values, values...)
	if strings.Contains(line, ":  ") {
		c.describe(line[:min(len(line), 40)]) // such as "Dep. Variable:  weight"
	}
}

func (c *consoleReader) readAligned(line alignedLine) {
	if len(line.tokens) == 0 || isTypeName(line.tokens[0].text) && isTypeName(line.tokens[len(line.tokens)-1].text) {
		return // a rule, or the types of the columns
	}
	isIndexed := isIndex(line.tokens[0].text)
	switch {
	case isIndexed && strings.HasSuffix(line.tokens[0].text, ",]"):
		line.tokens[0].text = cmp.Or(strings.Trim(line.tokens[0].text, "[,]"), "0")
	case isIndexed && hasNumber(line.tokens):
		c.readVector(line)
		return
	}
	if at := slices.IndexFunc(line.tokens, opensRemark); at > 1 && line.tokens[at-1].isNumeric && !hasNumber(line.tokens[at:]) {
		line.tokens = line.tokens[:at]
	}
	if last := line.tokens[len(line.tokens)-1].text; last != "NA" && last != "NaN" && !isOfNumbers(line.tokens) {
		c.readWords(line)
		return
	}
	// A vector that is named by numbers wraps as pairs of lines.
	isWrapped := len(c.body) == 2 && len(c.body[0].tokens) == len(c.body[1].tokens) && isWhole(c.body[0]) && !isWhole(c.body[1]) && isWhole(line)
	if isWrapped || len(c.body) > 0 && c.gaps > 1 || len(c.body) > 0 && c.gaps > 0 && !heads(c.body[0], line) {
		c.endTable()
	}
	c.body, c.gaps = append(c.body, line), 0
}

func opensRemark(t token) bool {
	return !t.isNumeric && t.text[0] == '(' && (!strings.Contains(t.text, ")") || t.text == "(Intr)")
}

func isTypeName(text string) bool { return text[0] == '<' && text[len(text)-1] == '>' }

func isWhole(line alignedLine) bool {
	return !slices.ContainsFunc(line.tokens, func(t token) bool { return !t.isNumeric || strings.Contains(t.text, ".") })
}

// isOfNumbers reports whether a line is one of a table's body. A number in a
// sentence or a heading has a word just after it.
func isOfNumbers(tokens []token) bool {
	free, bound := 0, 0
	for i, t := range tokens {
		switch {
		case !t.isNumeric:
		case i+1 < len(tokens) && !tokens[i+1].isNumeric && !isBlank(tokens[i+1].text) && tokens[i+1].from == t.to+1:
			bound++
		case i+1 == len(tokens) && i > 1 && !tokens[i-1].isNumeric && t.from == tokens[i-1].to+1 && !strings.Contains(t.text[1:], "."):
			bound++
		default:
			free++
		}
	}
	return free > 0 && (free > bound || tokens[len(tokens)-1].isNumeric && tokens[0].isNumeric) && !isHeader(tokens)
}

// isHeader reports whether the few numbers of a line are headings themselves, as
// in "(1) (2)" and "lower .95".
func isHeader(tokens []token) bool {
	var names []string
	numbered := 0
	for i, t := range tokens {
		if t.isNumeric && i > 0 && t.from > tokens[i-1].to+1 && strings.Contains(t.text, ".") {
			return false
		}
		if len(t.text) == 3 && t.text[0] == '(' && int(t.text[1]-'1') == numbered {
			numbered++
		} else if !t.isNumeric || strings.HasSuffix(t.text, "%") {
			names = append(names, t.text)
		}
	}
	c := censusOf(names)
	return numbered == len(tokens) || c.kinds > 1 && 2*c.named >= len(tokens) && len(names) > len(tokens)/2
}

// readVector reads R's "[1] 0.76". A longer vector may be a column of records.
func (c *consoleReader) readVector(line alignedLine) {
	const longest = 2
	c.endTable()
	if line.tokens[0].text != "[1]" || len(line.tokens) > longest+1 {
		return
	}
	heading := c.block.Title[strings.LastIndexByte(c.block.Title, '\n')+1:]
	if len(c.words) > 0 {
		heading = textOf(c.words[len(c.words)-1].tokens)
	}
	c.takeWords()
	heading = strings.TrimLeft(heading, "> $")
	// The "d" of nrow(d) is a dataset, and no effect size.
	s, name := sheet{headings: []string{heading}}, quantity.OfHeading(shortName().ReplaceAllString(heading, "("))
	for _, t := range line.tokens[1:] {
		c.single.Values = s.appendCell(c.single.Values, sheetLine{line.number, []string{t.text}}, 0, name, "")
	}
}

func (c *consoleReader) readWords(line alignedLine) {
	// A label alone, as of a factor above its levels, does not end a table.
	if len(c.body) > 0 && c.gaps == 0 && c.isWithinLabels(line) {
		line.tokens = slices.DeleteFunc(line.tokens, func(t token) bool { return t.text[0] == '(' && t.from > line.tokens[0].to })
		c.body = append(c.body, line)
		return
	}
	c.endTable()
	text := textOf(line.tokens)
	if c.seen[text] && len(c.block.Rows)+len(c.single.Values) > 0 {
		c.endBlock()
	}
	c.seen[text] = true
	c.readSentence(line)
	const most = 12
	c.words, c.gaps = append(c.words[max(0, len(c.words)-most):], line), 0
}

// readSentence reads the numbers of a line such as "31 observations deleted", as it would a manuscript's.
func (c *consoleReader) readSentence(line alignedLine) {
	const longest, most = 30, 6
	text := textOf(line.tokens)
	if len(line.tokens) < 2 || len(line.tokens) > longest || !strings.ContainsAny(text, "0123456789") || isHeader(line.tokens) || strings.Contains(text, "97.5") {
		return
	}
	row := Row{IsDoubtful: true, IsShown: true, Words: text}
	for _, phrase := range mention.InLine(text) {
		for _, m := range phrase.Mentions {
			if v, ok := valueOf(m.Number); ok {
				v.Name, v.Line = m.Name, int32(line.number)
				row.Values = append(row.Values, v)
			}
		}
	}
	if len(row.Values) > 0 && len(row.Values) <= most {
		c.remarks = append(c.remarks, row)
	}
}

func (c *consoleReader) isWithinLabels(line alignedLine) bool {
	first := c.body[0].tokens
	number := slices.IndexFunc(first, func(t token) bool { return t.isNumeric })
	last := line.tokens[len(line.tokens)-1]
	return number > 0 && last.to > 0 && !strings.HasSuffix(last.text, ":") && (last.to < first[number].from && line.tokens[0].from > 0 || last.text == "(base)" || last.text == "(omitted)")
}

// endTable turns the lines that were gathered into rows.
func (c *consoleReader) endTable() {
	if len(c.body) == 0 {
		return
	}
	body, words := c.body, c.words
	c.body = nil
	firstNumbers := body[max(0, slices.IndexFunc(body, func(l alignedLine) bool { return hasNumber(l.tokens) }))]
	var header []alignedLine
	// Labels of groups may stand between a header and its first numbers.
	for at := len(words) - 1; at >= max(0, len(words)-3) && header == nil; at-- {
		if heads(words[at], firstNumbers) && body[0].number-words[at].number < 6 {
			header, body, words = words[at:at+1], slices.Concat(words[at+1:], body), words[:at]
		}
	}
	first := body[0].tokens
	isHeadedByNumbers := len(body) > 1 && (first[0].isNumeric && (header == nil && len(body) == 2 || first[0].from > body[1].tokens[0].to) || areLevels(body[0], c.words))
	if isHeadedByNumbers && !strings.Contains(textOf(first), ".") {
		header, body = body[:1], body[1:]
	}
	if last := len(words) - 1; header != nil && last >= 0 && words[last].number == header[0].number-1 && isUpperHeader(words[last], header[0]) {
		header, words = []alignedLine{words[last], header[0]}, words[:last]
	}
	s := alignedSheet(header, body)
	s.isPrinted = true
	if match := lastArgument().FindStringSubmatch(c.block.Title); match != nil {
		s.applied = quantity.OfHeading(match[1])
	} else if strings.Contains(c.block.Title, "prop.table(") {
		s.applied.Kind = quantity.Share
	}
	if len(header) == 1 && len(s.headings) == 2 && quantity.OfHeading(textOf(header[0].tokens)).Kind.IsPair() && len(body[0].tokens) == 2 && !strings.Contains(body[0].tokens[1].text, ",") {
		s.headings[0], s.headings[1] = "lower limit", "upper limit"
	}
	caption := ""
	if len(words) > 0 {
		caption = textOf(words[len(words)-1].tokens)
	}
	c.words = words
	c.takeWords()
	rows := c.rowsOf(s)
	for i := range rows {
		rows[i].IsTally = c.isTallying && holdsOnlyCounts(&rows[i], len(rows))
	}
	c.addRows(rows, caption)
}

// holdsOnlyCounts reports whether words set a row of a tally apart from its levels, which may be the values of records.
func holdsOnlyCounts(row *Row, rows int) bool {
	isWord := func(text string) bool { return strings.IndexFunc(text, unicode.IsLetter) == 0 }
	isLabelled := len(row.Keys) > 0 && isWord(row.Keys[0])
	return (isLabelled || rows == 1) && !slices.ContainsFunc(row.Values, func(v Value) bool { return !v.IsWhole() || !isWord(v.Heading) })
}

// areLevels reports whether a line names the rows of a cross-table and lists the levels
// of its columns, below the name of those.
func areLevels(line alignedLine, words []alignedLine) bool {
	if len(words) == 0 || len(line.tokens) < 3 || line.tokens[0].isNumeric {
		return false
	}
	above, a, b := words[len(words)-1], line.tokens[1].text, line.tokens[2].text
	isRising := len(a) < len(b) || len(a) == len(b) && a < b
	return above.number == line.number-1 && len(above.tokens) == 1 && above.tokens[0].from >= line.tokens[0].to && isRising && isWhole(alignedLine{tokens: line.tokens[1:3]})
}

// isUpperHeader reports whether a line holds the first halves of some headings.
func isUpperHeader(upper, header alignedLine) bool {
	last := upper.tokens[len(upper.tokens)-1]
	return upper.tokens[0].from > 4 && !strings.ContainsAny(last.text, ":=") && last.to <= header.tokens[len(header.tokens)-1].to+2
}

// addRows adds a table to the block. A lone row with no label joins the single
// numbers, unless it is an estimate with its error, and a table that goes on from an earlier one joins its rows.
func (c *consoleReader) addRows(rows []Row, caption string) {
	if len(rows) == 1 && len(rows[0].Keys) == 0 && !rows[0].IsDoubtful && !rows[0].has(quantity.SE) {
		c.single.Values = append(c.single.Values, rows[0].Values...)
		return
	}
	if earlier := c.continuedBy(rows); earlier != nil && caption == "" {
		for i, row := range earlier {
			row.Values = append(row.Values, newValues(row, &rows[i])...)
		}
		return
	}
	c.table = len(c.block.Rows)
	for _, row := range rows {
		row.Words += " " + caption
		c.labels[strings.Join(row.Keys, " ")] = len(c.block.Rows)
		c.block.Rows = append(c.block.Rows, row)
	}
}

// continuedBy returns the earlier rows to which some rows add columns: those with
// their labels, or as many of the last table if they have none.
func (c *consoleReader) continuedBy(rows []Row) (earlier []*Row) {
	for i := range rows {
		at, ok := c.labels[strings.Join(rows[i].Keys, " ")]
		if len(rows[i].Keys) == 0 {
			at, ok = c.table+i, len(rows) > 1 && c.table+len(rows) == len(c.block.Rows)
		}
		if !ok {
			return nil
		}
		row := &c.block.Rows[at]
		if row.IsDoubtful || len(row.Values) >= widestTable || 2*len(newValues(row, &rows[i])) <= len(rows[i].Values) {
			return nil
		}
		earlier = append(earlier, row)
	}
	return earlier
}

// newValues returns the values of a row whose headings an earlier row lacks.
func newValues(earlier, row *Row) []Value {
	return slices.DeleteFunc(slices.Clone(row.Values), func(v Value) bool {
		return slices.ContainsFunc(earlier.Values, func(other Value) bool { return other.Heading == v.Heading })
	})
}

// takeWords makes the words since the last number a part of the block's title.
func (c *consoleReader) takeWords() {
	for _, line := range c.words {
		c.describe(textOf(line.tokens))
	}
	c.words = nil
}

func (c *consoleReader) describe(line string) {
	c.block.Title = withWords(c.block.Title, line)
}

func (c *consoleReader) endBlock() {
	if len(c.single.Values) > 0 {
		c.single.IsShown = true
		c.single.IsDoubtful = !slices.ContainsFunc(c.single.Values, func(v Value) bool { return v.Kind != quantity.Unknown })
		c.block.Rows = append(c.block.Rows, c.single)
	}
	c.block.Rows = append(c.block.Rows, c.remarks...)
	c.add(c.block)
	c.block, c.single, c.remarks, c.seen, c.labels, c.table = Block{}, Row{}, nil, map[string]bool{}, map[string]int{}, 0
	for _, line := range c.words {
		c.seen[textOf(line.tokens)] = true
	}
}
