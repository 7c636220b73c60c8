package layout

import (
	"slices"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/files/grid"
	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
)

// People part their records with headings such as "Group B", and programs end
// them with a line such as "(40 rows)". A record may also lack all its values,
// so such a row is known only by a label that could not be a record's.

// dropSectionRows leaves out the rows that hold a heading or a remark and nothing else.
func (l *Layout) dropSectionRows(missing []string) error {
	const sought = 2000 // rows at each end of a long table, which is searched whole only if those have one
	if len(l.Names) < 2 {
		return nil
	}
	ends := l.Records
	if len(ends) > 2*sought {
		ends = slices.Concat(ends[:sought], ends[len(ends)-sought:])
	}
	found, err := l.sectionRows(ends, missing)
	if len(found) > 0 && len(ends) < len(l.Records) {
		found, err = l.sectionRows(l.Records, missing)
	}
	if len(found) > 0 {
		l.drop(found)
		l.Notes = append(l.Notes, result.Notef("Left out for holding only a heading or a remark: %s (first on %s).", english.Count(len(found), "row"), l.Place(found[0])).
			Advise("`skip: []` would read every row as a record."))
	}
	return err
}

// sectionRows returns those of the rows that have only a first cell, unlike that of all the fuller ones.
func (l *Layout) sectionRows(rows []grid.Row, missing []string) ([]grid.Row, error) {
	var bare []grid.Row
	var texts []string
	// These hold for the label of every fuller row.
	records, withDigits, oneWord, noRemark, noneOpens := 0, true, true, true, true
	// Headings may also begin alike, as Group A and Group B do, if the first row is one.
	opening, _, isPhrase := strings.Cut(l.Field(rows[0], 0), " ")
	opens := func(label string) bool { return isPhrase && strings.HasPrefix(label, opening+" ") }
	err := l.Each(rows, func(i int, text *grid.Text) error {
		cell, next := text.Cell(0)
		label := spelling.Tidy(string(cell))
		for cell = nil; len(cell) == 0 && next <= len(text.Bytes); {
			cell, next = text.Cell(next)
		}
		if len(cell) == 0 {
			bare, texts = append(bare, rows[i]), append(texts, label)
		} else if !spelling.IsMissing(label) && spelling.TotalOf(label) == spelling.NotTotal {
			records++
			withDigits, oneWord = withDigits && strings.ContainsFunc(label, spelling.IsDigit), oneWord && !strings.Contains(label, " ")
			noRemark, noneOpens = noRemark && !isRemark(label), noneOpens && !opens(label)
		}
		return nil
	})
	var found []int
	isSeries := noneOpens && len(lists.Distinct(lists.Filter(texts, opens))) > 1
	for i, label := range texts {
		unlike := withDigits && (!strings.ContainsFunc(label, spelling.IsDigit) || oneWord && strings.Contains(label, " ")) ||
			noRemark && isRemark(label) || isSeries && opens(label)
		if unlike && records >= max(fewRecords, len(bare)) && isWord(label, missing) && spelling.TotalOf(label) == spelling.NotTotal {
			found = append(found, i)
		}
	}
	return lists.Pick(bare, found), err
}
