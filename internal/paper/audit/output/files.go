package output

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"mkreport/internal/base/lazy"
	"mkreport/internal/base/limits"
	"mkreport/internal/files/grid"
	"mkreport/internal/files/imported"
	"mkreport/internal/files/source"
	"mkreport/internal/files/spelling"
	"mkreport/internal/files/workbook"
	"mkreport/internal/paper/flow"
	papergrid "mkreport/internal/paper/grid"
	"mkreport/internal/paper/read"
)

// File is what one file of output holds.
type File struct {
	Blocks     []Block
	HasRecords bool // which were left out
}

type format uint8

const (
	unknown format = iota
	delimited
	spreadsheet
	json
	jsonLines
	console
	typeset
	unsupported // results that cannot be read, which the user should hear of
)

func formatOf(path string) format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv", ".tsv", ".tab":
		return delimited
	case ".xlsx", ".xlsm", ".xls":
		return spreadsheet
	case ".json":
		return json
	case ".jsonl", ".ndjson":
		return jsonLines
	case ".txt", ".log", ".out", ".rout", ".lst", ".text", ".dat":
		return console
	case ".tex", ".md", ".html", ".htm":
		return typeset
	case ".smcl", ".spv", ".rds", ".rdata", ".rda", ".pkl", ".rtf":
		return unsupported
	}
	return unknown
}

// Known reports whether a file's name is that of a format in which results are kept.
func Known(path string) bool { return formatOf(path) != unknown }

// Read reads a file by its extension, or as console output if that is not known.
func Read(ctx context.Context, path string, options read.Options) (File, error) {
	if formatOf(path) == unsupported {
		return File{}, errors.New("this format is not read; save the results as text, CSV, XLSX or JSON")
	}
	info, err := os.Stat(path)
	if err != nil {
		return File{}, errors.Unwrap(err) // the caller names the file
	}
	if !info.Mode().IsRegular() {
		return File{}, errors.New("this is not an ordinary file; save the results in one")
	}
	if err := options.Limits.Check(limits.Output, float64(info.Size())); err != nil {
		return File{}, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return File{}, errors.Unwrap(err)
	}
	return Parse(ctx, path, data, options)
}

// Parse is [Read] for the content of a file that is already loaded.
func Parse(ctx context.Context, path string, data []byte, options read.Options) (File, error) {
	r := reader{path: path}
	var err error
	switch format := formatOf(path); format {
	case spreadsheet:
		err = r.readWorkbook(ctx, data, options.Limits)
	case typeset:
		err = r.readTypeset(ctx, data, options)
	default:
		err = r.readText(ctx, format, data, options)
	}
	return r.File, err
}

type reader struct {
	File
	path string
}

func (r *reader) add(block Block) {
	if len(block.Rows) > 0 {
		block.File = r.path
		block.settle()
		r.Blocks = append(r.Blocks, block)
	}
}

func (r *reader) rowsOf(s *sheet) []Row {
	rows, isRecords := s.rows()
	r.HasRecords = r.HasRecords || isRecords
	return rows
}

// lineEnd is what parts two values of JSON Lines, with any empty lines.
var lineEnd = lazy.Regexp(`(\r?\n\s*)`)

func (r *reader) readText(ctx context.Context, format format, data []byte, options read.Options) error {
	text, badLine := source.Decode(data, options.Encoding)
	if badLine > 0 {
		// Digits are the same in all one-byte encodings, so a wrong guess can only misspell a label.
		text, badLine = source.Decode(data, charmap.Windows1252)
	}
	if badLine > 0 {
		return errors.New("this is not text; save the results as text, CSV, XLSX or JSON")
	}
	if format == jsonLines {
		format, text = json, slices.Concat([]byte("["), lineEnd().ReplaceAll(bytes.TrimSpace(text), []byte(",$1")), []byte("]"))
	}
	file := source.File{Name: r.path, Bytes: text}
	switch {
	case len(bytes.TrimSpace(text)) == 0, typesetterLog().Match(text):
	case format == json:
		values, err := imported.Read(file, options.Limits)
		if err != nil {
			file.Bytes = flattened(text)
			var again error
			if values, again = imported.Read(file, options.Limits); again != nil {
				return err
			}
		}
		var w walker
		w.fields(values.Fields, nil, "")
		r.HasRecords = w.hasRecords
		r.add(Block{Rows: w.rows})
	case format == delimited || isDelimited(text):
		g, err := grid.Open(ctx, file, "", "", 0)
		if err != nil {
			return err
		}
		r.readGrid(g)
	case bytes.Count(text, []byte("\n")) > mostLines:
		return fmt.Errorf("console output may have %d lines; save the final results in a file of their own", mostLines)
	default:
		r.readConsole(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(colourCode().ReplaceAllString(string(text), "")))
	}
	return nil
}

var (
	// typesetterLog starts the log that TeX leaves beside a paper.
	typesetterLog = lazy.Regexp(`^This is \w*TeX`)
	colourCode    = lazy.Regexp("\x1b\\[[\\d;]*m")
)

// isDelimited reports whether the first lines of a text all have equally many of one separator.
func isDelimited(text []byte) bool {
	lines := bytes.SplitN(bytes.TrimRight(text, "\r\n"), []byte("\n"), 11)
	lines = lines[:min(len(lines), 10)]
	return len(lines) > 1 && (!bytes.Contains(lines[0], []byte(", ")) || !assignment().Match(lines[0])) && slices.ContainsFunc([]string{"\t", ",", ";"}, func(separator string) bool {
		count := bytes.Count(lines[1], []byte(separator))
		return count > 0 && bytes.Count(lines[0], []byte(separator)) >= max(1, count-1) && !slices.ContainsFunc(lines[1:], func(line []byte) bool {
			return bytes.Count(line, []byte(separator)) != count || bytes.Contains(line, []byte(" = "))
		})
	})
}

func (r *reader) readWorkbook(ctx context.Context, data []byte, set limits.Set) error {
	grids, err := workbook.OpenAll(ctx, source.File{Name: r.path, Bytes: data}, set)
	for _, g := range grids {
		r.readGrid(g)
	}
	return err
}

// readGrid reads the tables of a delimited file or a workbook's sheet. After an
// empty row, a row without numbers starts another.
func (r *reader) readGrid(g *grid.Grid) {
	blank := sheet{title: strings.TrimSuffix(filepath.Base(r.path), filepath.Ext(r.path)) + " " + g.Sheet}
	s := blank
	title, isAfterGap, isSkipping := "", false, false
	finish := func() {
		r.add(Block{Sheet: g.Sheet, Title: withWords(g.Sheet+" "+title, s.subject()), Rows: r.rowsOf(&s)})
		s, title, isSkipping = blank, "", false
	}
	for _, row := range g.Rows(g.Source.Size() + 1<<20) {
		if isSkipping && !isAfterGap {
			isAfterGap = g.GapAfter(row)
			continue
		}
		cells := g.Cells(row)
		if g.Separator == ';' && slices.ContainsFunc(cells, hasDecimalComma) {
			s.notation.DecimalComma = true
		}
		filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
		if isAfterGap && len(s.lines) > 0 && !slices.ContainsFunc(cells, s.isNumeric) {
			finish()
		}
		isAfterGap = g.GapAfter(row)
		switch {
		case s.headings == nil && len(filled) == 1 && cells[0] != "" && (len(cells) > 1 || strings.Contains(cells[0], " ")):
			title = withWords(title, cells[0])
		case s.headings == nil:
			s.headings = cells
		case len(s.lines) == 0 && len(filled) > 1 && (cells[0] == "" || slices.Contains(s.headings[1:], "")) && !slices.ContainsFunc(cells, s.isNumeric):
			s.addHeadings(cells)
		default:
			if len(s.lines) == 0 && len(cells) == len(s.headings)+1 { // R gives no heading to its row names
				s.headings = slices.Insert(s.headings, 0, "")
			}
			s.lines = append(s.lines, sheetLine{g.Line(row), cells})
			// A long table of records is known by its start.
			isSkipping = isSkipping || len(s.lines) == sampleLines && s.content(s.layout()) == records
		}
	}
	finish()
}

// addHeadings adds a lower line of headings. One above also covers the empty cells to its right.
func (s *sheet) addHeadings(lower []string) {
	above := ""
	for c := range min(len(lower), len(s.headings)) {
		above = cmp.Or(s.headings[c], above)
		if lower[c] != "" {
			s.headings[c] = strings.TrimSpace(above + "\n" + lower[c])
		}
	}
}

func hasDecimalComma(cell string) bool {
	marks, _ := spelling.NotationsOf(cell)
	return marks == spelling.Comma
}

// readTypeset reads the tables of LaTeX, Markdown and HTML, as programs write them for papers.
func (r *reader) readTypeset(ctx context.Context, data []byte, options read.Options) error {
	d, err := read.Parse(ctx, r.path, data, options)
	if err != nil {
		return err
	}
	for _, table := range flow.Of(d).Tables {
		g := papergrid.Of(table.Table)
		if len(g.Rows) == 0 {
			continue
		}
		var s sheet
		for c := range g.Width {
			s.headings = append(s.headings, g.Rows[0].Heading(c))
		}
		for _, row := range g.Rows {
			line := sheetLine{number: 1, cells: make([]string, g.Width)}
			for c, cell := range row.Cells {
				if cell.Column == c {
					line.cells[c], line.number = cell.Text, max(line.number, cmp.Or(cell.Line, table.Line))
				}
			}
			s.lines = append(s.lines, line)
		}
		r.add(Block{Title: flow.Line(table.Caption), Rows: r.rowsOf(&s)})
	}
	return nil
}
