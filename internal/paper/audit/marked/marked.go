// Package marked reads the projects on which audit is tested and fitted: the output
// of an analysis, and a manuscript whose numbers are marked as right or wrong.
package marked

import (
	"archive/zip"
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mkreport/internal/base/lazy"
)

// Project is a manuscript, and the files of its results by name.
type Project struct {
	Name    string
	Paper   Paper
	Results map[string]string
}

// Load reads a project from each folder: its paper.md, and the other files as its results.
func Load(folders fs.FS) (projects []Project, err error) {
	paths, err := fs.Glob(folders, "*/*")
	if err != nil {
		return nil, err
	}
	for _, file := range paths {
		content, err := fs.ReadFile(folders, file)
		if err != nil {
			return nil, err
		}
		if last := len(projects) - 1; last < 0 || projects[last].Name != path.Dir(file) {
			projects = append(projects, Project{Name: path.Dir(file), Results: map[string]string{}})
		}
		if p := &projects[len(projects)-1]; path.Base(file) == "paper.md" {
			p.Paper = Paper(content)
		} else {
			p.Results[path.Base(file)] = string(content)
		}
	}
	return projects, nil
}

// LoadArchive is [Load] for the folders in a zip file.
func LoadArchive(name string) ([]Project, error) {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	return Load(archive)
}

// Paper is Markdown in which [[0.64]] is a right number, and [[0.46|0.64]] a wrong one and then the right.
// Other numbers are no results.
type Paper string

var mark = lazy.Regexp(`\[\[([^\[\]|]+)(?:\|([^\[\]|]+))?\]\]`)

// Mark is one result as it is typed. Right is empty unless that is wrong.
type Mark struct {
	Line         int
	Typed, Right string
}

// IsWrong reports whether the typed number is a mistake.
func (m Mark) IsWrong() bool { return m.Right != "" }

// Typed returns the manuscript as its author has it.
func (p Paper) Typed() string { return mark().ReplaceAllString(string(p), "$1") }

// Marks lists the results in their order.
func (p Paper) Marks() (marks []Mark) {
	for i, line := range strings.Split(string(p), "\n") {
		for _, m := range mark().FindAllStringSubmatch(line, -1) {
			marks = append(marks, Mark{i + 1, m[1], m[2]})
		}
	}
	return marks
}

// Corrected returns the manuscript with no mistake.
func (p Paper) Corrected() Paper { return p.retyped(func(right string) string { return right }) }

// retyped corrects each result, and then types it anew.
func (p Paper) retyped(typed func(right string) string) Paper {
	return Paper(mark().ReplaceAllStringFunc(string(p), func(marked string) string {
		m := mark().FindStringSubmatch(marked)
		right := cmp.Or(m[2], m[1])
		if text := typed(right); text != right {
			return "[[" + text + "|" + right + "]]"
		}
		return "[[" + right + "]]"
	}))
}

// Pair gives each mark to the first number on its line that has its digits and no mark
// yet. The numbers are in the order in which they are typed. Some marks may find none.
func (p Paper) Pair(numbers []Mark) (byNumber map[int]Mark, unlisted []Mark) {
	byNumber = map[int]Mark{}
	numbers = slices.Clone(numbers)
	for _, m := range p.Marks() {
		at := slices.IndexFunc(numbers, func(n Mark) bool { return n.Line == m.Line && Digits(n.Typed) == Digits(m.Typed) })
		if at < 0 {
			unlisted = append(unlisted, m)
		} else {
			byNumber[at], numbers[at] = m, Mark{}
		}
	}
	return byNumber, unlisted
}

var digits = lazy.Regexp(`(?:\d(?:\d|[, \x{2009}\x{202f}]\d{3})*(?:[.·]\d+)?|[.·]\d+)`)

// Digits returns the first digits of a typed number, with a point and no separators.
func Digits(typed string) string {
	return strings.NewReplacer(",", "", " ", "", "\u2009", "", "\u202f", "", "·", ".").Replace(digits().FindString(typed))
}
