package output

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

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
	block   Block
	remarks []Row           // the numbers in the block's sentences
	named   []Row           // its finished rows of named numbers
	single  Row             // its other numbers that are in no table
	seen    map[string]bool // its lines of words
	labels  map[string]int  // its last row of each label
	command string          // the last, which describes all that it prints
	group   string          // whose results Stata is printing, as in "-> sex = male"
	isTest  bool            // the block is one of R's tests, which has no labelled table
	table   int             // the first row of its last table

	words []alignedLine // since the last number
	body  []alignedLine // of the table that is being read
	gaps  int           // empty lines since the last line of that table

	summary summaryTable
}

var (
	prompt = lazy.Regexp(`^(?:>|\.|>>>|In \[\d+\]:) +\S`)
	banner = lazy.Regexp(`^\s*(?:#+|={2,}|-{2,}|\*{2,}) +\w.*\pL|^\t\pL[^\t=]+$`)
	// tallying is a command that prints nothing but a table of counts.
	tallying = lazy.Regexp(`^> (?:(?:addmargins|head|sort|rev)\(|with\(\w+, )*(?:table\(|xtabs\( ?~)[^;]*\)$`)
	// shortName is a first argument of one or two letters.
	shortName = lazy.Regexp(`\(\pL{1,2}\b`)
	// describing starts a line whose numbers are no results.
	describing = lazy.Regexp(`^(?:data: |\s*H[0a]: [^=]*[=<>] 0(?:$| +Ha))|formula =`)
	// footnote starts a line that says how the numbers near it were made, or that lists a column of records.
	footnote = lazy.Regexp(`^\s*(?:alternative hypothesis|Confidence level used|Results are (?:averaged|given)|Degrees-of-freedom method|(?:P value|Conf-level) adjustment|` +
		`(?:Tests|Intervals) are (?:performed|back-)|\(Dispersion .* be 1\)|Number of (?:[\w -]+ )?[Ii]terations|Achieved convergence|\(Note: the likelihood ratio|observations within a cluster, |(?:\.\.)?\$ \S+ *(?::|<\w+>) )`)
	// path heads the rows of one variable in a structural model, and is no formula.
	path = lazy.Regexp(`=~|~~|^ +\S+ ~$`)
	// logged starts a line that a logger wrote.
	logged = lazy.Regexp(`^(?:\[?[\d:.,T -]{8,}\]?[ |-]*(?:[\w.]+ - )?)?\[?INFO\b\]?(?::[\w.]+:)?[ :|-]*`)
	// stratum is a line that names the group whose results follow.
	stratum = lazy.Regexp(`^, , [^=]* = |^[\w.]+\$[\w.]+: \S+$|^[a-zA-Z][\w.]+=\d(?:, [\w.]+=\w+)*$`)
)

// The most bytes in a line, and lines in a file, that a program printed for someone to read.
const longestLine, mostLines = 4000, 250_000

// hasColumns reports whether a line has several columns, so that a date in one leaves results in the others.
func hasColumns(line string) bool {
	return strings.Contains(line, ":   ") || strings.Contains(line, "     ")
}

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
	c.endSummary()
	c.endBlock()
	r.doubtLoops()
}

func (c *consoleReader) readLine(line string, number int) {
	// A knitted document marks each line of output.
	line = strings.TrimPrefix(line, "#> ")
	if rest, ok := strings.CutPrefix(line, "[1] \""); ok {
		line = strings.TrimSuffix(rest, "\"")
	}
	line = strings.ReplaceAll(line, "np.float64(", "")
	line = line[len(logged().FindString(line)):]
	if c.readSummary(line, number) {
		return
	}
	switch {
	case line == "":
		c.gaps++
	case prompt().MatchString(line), banner().MatchString(line):
		c.readTitle(line)
	case strings.HasPrefix(line, "-> ") && strings.Contains(line, " = "):
		c.readTitle(line)
		c.group = line[len("-> "):]
	case strings.HasPrefix(line, "+ "), strings.HasPrefix(line, "... "):
		c.command = withWords(c.command, line)
		c.describe(line)
	case footnote().MatchString(line):
		c.endTable()
	case !hasColumns(line) && notResults().MatchString(line):
	case strings.Contains(line, "~") && !path().MatchString(line) && !strings.Contains(line, "   ") && !isRow(line),
		describing().MatchString(line),
		strings.ContainsAny(line, "=$") && stratum().MatchString(line) && !strings.HasPrefix(line, "df"):
		c.readWords(prosaic(line, number))
	case strings.ContainsAny(line, "=:<") && assignment().MatchString(line) && !isRow(line):
		c.readNamed(line, number)
	default:
		c.readAligned(alignedLine{number, tokensOf(line)})
	}
}

// prosaic returns a line as one token, so that nothing in it is taken for a number or a heading.
func prosaic(line string, number int) alignedLine {
	return alignedLine{number, []token{{text: strings.TrimSpace(line)}}}
}

// readTitle starts a block at a command or a banner.
func (c *consoleReader) readTitle(line string) {
	c.endTable()
	isCommand := prompt().MatchString(line)
	if isCommand {
		c.command, c.group = "", ""
	}
	// A loop may print what it tests just before the test's own title.
	if line[0] != '\t' {
		c.words = nil
	}
	if c.hasNumbers() || len(c.remarks) > 0 {
		c.endBlock()
	}
	c.takeWords()
	c.describe(line)
	if isCommand {
		c.command = line
	}
}

func (c *consoleReader) hasNumbers() bool {
	return len(c.block.Rows)+len(c.named)+len(c.single.Values) > 0
}

// isRow reports whether a line ends in several numbers, whatever its label holds.
func isRow(line string) bool {
	tokens := slices.DeleteFunc(tokensOf(line), func(t token) bool { return isBlank(t.text) })
	last := len(tokens) - 1
	return last >= 2 && tokens[last].isNumeric && tokens[last-1].isNumeric && (tokens[last-2].isNumeric || !strings.HasSuffix(tokens[last-2].text, ":") && tokens[last-2].text != "=")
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
	if isWrapped || len(c.body) > 0 && isAside(c.body[len(c.body)-1], line) || len(c.body) > 0 && c.gaps > 1 || len(c.body) > 0 && c.gaps > 0 && !heads(c.body[0], line) {
		c.endTable()
	}
	c.body, c.gaps = append(c.body, line), 0
}

// isAside reports whether a line such as "stress 0.25" is no part of the table above it.
func isAside(above, line alignedLine) bool {
	isLoose := func(tokens []token) bool {
		last := len(tokens) - 1
		return last > 0 && tokens[last].isNumeric && !hasNumber(tokens[:last]) && tokens[last].to == utf8.RuneCountInString(textOf(tokens))
	}
	end := line.tokens[len(line.tokens)-1].to
	return isLoose(line.tokens) && hasNumber(above.tokens[:len(above.tokens)-1]) && !slices.ContainsFunc(above.tokens, func(t token) bool { return t.to == end })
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
		if t.isNumeric && i > 0 && t.from > tokens[i-1].to+1 && strings.Contains(t.text, ".") && t.text != "2.5%" && t.text != "97.5%" {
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
	if (c.seen[text] || strings.HasPrefix(text, "Call:")) && c.hasNumbers() {
		c.endBlock()
	}
	c.seen[text], c.isTest = true, c.isTest || strings.HasPrefix(text, "data: ")
	c.readSentence(line)
	const most = 12
	c.words, c.gaps = append(c.words[max(0, len(c.words)-most):], line), 0
}

// readSentence reads the numbers of a line such as "31 observations deleted", as it would a manuscript's.
func (c *consoleReader) readSentence(line alignedLine) {
	const longest, most = 30, 6
	text := textOf(line.tokens)
	if len(line.tokens) < 2 || len(line.tokens) > longest || !strings.ContainsAny(text, "0123456789") || isHeader(line.tokens) || strings.Contains(text, "97.5") || strings.Contains(text, " ~ ") || notResults().MatchString(text) {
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

// addNamed adds a row of named numbers. If none is a statistic, they may be a record's.
func (c *consoleReader) addNamed(row Row) {
	if len(row.Values) > 0 {
		row.IsShown, row.isNamed = true, true
		row.IsDoubtful = !slices.ContainsFunc(row.Values, func(v Value) bool { return v.Kind != quantity.Unknown && v.Part == 0 })
		c.named = append(c.named, row)
	}
}

func (c *consoleReader) endBlock() {
	c.addNamed(c.single)
	c.block.Rows = slices.Concat(c.block.Rows, c.named, c.remarks)
	for i := range c.block.Rows {
		c.block.Rows[i].Words = withWords(c.block.Rows[i].Words, c.group)
	}
	c.add(c.block)
	c.block, c.single, c.named, c.remarks = Block{Title: c.command}, Row{}, nil, nil
	c.seen, c.labels, c.table, c.isTest = map[string]bool{}, map[string]int{}, 0, false
	for _, line := range c.words {
		c.seen[textOf(line.tokens)] = true
	}
}
