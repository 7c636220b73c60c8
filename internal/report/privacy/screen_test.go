package privacy

import (
	"slices"
	"testing"

	"mkreport/stats/result"
)

// people has ten rows: five of each side, and one of each name and pay.
func people() Records {
	table := result.NewTable(
		result.Texts("name", []string{"Ann", "Bo Li", "P1", "P10", "jsmith", "王芳", "a", "low", "no", "007"}),
		result.Texts("side", slices.Repeat([]string{"near", "far"}, 5)),
		result.Floats("pay", []float64{1234.5, 2000, 18.5, 987654, 5, 6, 7, 8, 9, 17}),
	)
	table.Private = true
	return Records{Sources: []*result.Table{table}, IsOwnWord: func(name string) bool { return name == "low" }}
}

func TestUnseenTexts(t *testing.T) {
	for _, c := range []struct{ page, text, prose, code string }{
		{"", `The group "a" is a small one, and no other.`, `The group "[withheld]" is a small one, and no other.`, ""},
		{"", "Ann, Anne, Bo Li and jsmith", "[withheld], Anne, [withheld] and [withheld]", ""},
		{"P10 and Ann", "P1, P10, Ann", "[withheld], P10, Ann", ""},
		{"", "key=idAnn17, Annex, P1b", "", "key=id[withheld]17, Annex, P1b"},
		{"", "见王芳的", "见[withheld]的", ""},
		{"", "pay != 987654 and pay < 18.5", "", "pay != [withheld] and pay < 18.5"},
		{"It is 987,654.", "pay != 987654", "", "pay != 987654"},
		{"", "class=5th:age=5-9:dose=5 mg:pay=5:x", "", "class=5th:age=5-9:dose=5 mg:pay=[withheld]:x"},
		{"", "pay==17 or pay==5", "", "pay==[withheld] or pay==[withheld]"},
		{"", "side=far:pay=17", "", "side=[withheld]:pay=[withheld]"},
	} {
		screen := people().Unseen(c.page, nil, []string{c.text})
		if got := screen.Prose(c.text); c.prose != "" && got != c.prose {
			t.Errorf("as prose, got %s, want %s", got, c.prose)
		}
		if got := screen.Code(c.text); c.code != "" && got != c.code {
			t.Errorf("as code, got %s, want %s", got, c.code)
		}
	}
}

func TestTables(t *testing.T) {
	table := result.NewTable(
		result.Texts("term", []string{"name=Ann", "side=far", "pay"}),
		result.Floats("low", []float64{1, 1234.5, 2000}),
		result.Floats("jsmith", []float64{1, 2, 3}),
	).Value()
	values := []result.Value{table}
	for want, screen := range map[string]*Screen{
		`[{"term":"side=far","low":null},{"term":"pay","low":2000}]`:                                                                                       people().Unseen("far", values, nil),
		`[{"term":"side=far","low":1234.5},{"term":"pay","low":2000}]`:                                                                                     people().Unseen("far, about 1,230", values, nil),
		`[{"term":"name=[withheld1]","low":1,"[withheld2]":1},{"term":"side=far","low":1234.5,"[withheld2]":2},{"term":"pay","low":2000,"[withheld2]":3}]`: people().Telling(values, nil),
	} {
		got := slices.DeleteFunc(screen.Value(table).AppendJSON(nil, ""), func(b byte) bool { return b <= ' ' })
		if string(got) != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestALabelWithinAShownOneIsShown(t *testing.T) {
	table := result.NewTable(result.Texts("author", []string{"Alder", "Birch"}), result.Texts("study", []string{"Alder 2011", "Birch 2007"}))
	table.Private = true
	const note = `"Alder 2011" and "Birch 2007"`
	if got := (Records{Sources: []*result.Table{table}}).Unseen("See Alder 2011.", nil, []string{note}).Prose(note); got != `"Alder 2011" and "[withheld]"` {
		t.Errorf("got %s", got)
	}
}

func TestDigitsInGroupsIdentify(t *testing.T) {
	for label, want := range map[string]bool{
		"07700 900 123": true, "+44 (20) 7946-0958": true, "000-12-3456": true,
		"10000-19999": false, "10 000 - 19 999": false, "2019-2020": false, "1-2-3": false,
	} {
		if got := Identifies(result.Texts("x", slices.Repeat([]string{label}, 10))); got != want {
			t.Errorf("%s: got %v", label, got)
		}
	}
}

func TestSubjectsOfRepeatedMeasuresAreNotDescribed(t *testing.T) {
	var names, sites []string
	var weeks, scores []float64
	for row := range 35 { // six people at six visits, less one
		names, sites = append(names, string(rune('A'+row/6))), append(sites, []string{"north", "south", "west"}[row/12])
		weeks, scores = append(weeks, float64(row%6)), append(scores, float64(row*row)/7)
	}
	got := AreHarmless([]*result.Column{result.Texts("site", sites), result.Texts("name", names), result.Floats("week", weeks), result.Floats("score", scores)}, 10)
	if want := []bool{true, false, true, true}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
