package dataset

import (
	"context"
	"fmt"

	"golang.org/x/text/encoding"

	"mkreport/internal/base/lists"
	"mkreport/internal/files/labelled"
	"mkreport/internal/files/source"
	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
)

// readLabelled reads the file of a statistical package.
func readLabelled(ctx context.Context, file Source, o Options, open func(Source, encoding.Encoding) (*labelled.File, error)) (*result.Table, error) {
	for _, key := range []struct {
		name string
		set  bool
	}{
		{"separator", o.Separator != ""}, {"decimal", o.Decimal != ""}, {"dates", o.Dates != ""}, {"sheet", o.Sheet != ""}, {"range", o.Range != ""},
		{"totals", o.Totals != ""}, {"parentheses", o.Parentheses != ""}, {"header", o.Header != 0}, {"skip", o.Skip != nil},
	} {
		if key.set {
			return nil, fmt.Errorf("`%s` does not apply to a file of SPSS or Stata, which describes itself; remove it", key.name)
		}
	}
	chosen, err := source.Encoding(o.Encoding)
	if err != nil {
		return nil, err
	}
	f, err := open(file, chosen)
	if err != nil {
		return nil, file.At(0).Wrap(err)
	}
	missing := lists.Map(o.Missing, spelling.Tidy)
	table, err := f.Table(ctx, o.Limits, func(name string) labelled.Choices {
		return labelled.Choices{
			AsText: listed(o.Text, name), AsNumbers: listed(o.Numbers, name), Recode: o.recodeOf(name), Missing: missing,
			Wanted: o.Wanted == nil || o.Wanted(name), Tell: o.Tell,
		}
	})
	if err != nil {
		return nil, file.At(0).Wrap(err)
	}
	return table, o.checkColumns(table.Names())
}
