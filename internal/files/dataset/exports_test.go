package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// lines returns so many lines that are made from their numbers.
func lines(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

func TestRowsBelowTheNamesAreNoRecords(t *testing.T) {
	ward := []string{"East", "West"}
	answers := lines(12, func(i int) string { return fmt.Sprintf("R_%dab,%s,%d", i, ward[i%2], 20+i) })
	for name, c := range map[string]struct{ text, names string }{
		"questions and identifiers": {"ResponseId,Q1,Q2\nResponse ID,Which ward?,Your age\n" + `"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"` + "\n" + answers, "ResponseId Q1 Q2"},
		"questions":                 {"V1,Q1,Q2\nResponseID,Which ward?,Your age\n" + answers, "V1 Q1 Q2"},
		"one question":              {"V1,Q1\nResponseID,Which ward?\n" + lines(12, func(i int) string { return fmt.Sprintf("R_%dab,%s", i, ward[i%2]) }), "V1 Q1"},
		"kinds of answer":           {"ID,Ward,Age\n,Response,Open-Ended Response\n" + answers, "ID Ward Age"},
		"items of a question": {"ID,Start,Rate these,,,,,,\n,,a,b,c,d,e,f,g\n" + lines(12, func(i int) string { return fmt.Sprintf("%d,2024-03-01", 100+i) + strings.Repeat(","+ward[i%2], 7) }),
			"ID Start Rate these b c d e f g"},
		"boxes to tick":              {"ID,Start,Pick all,,\n,,Tea,Coffee,Other\n" + lines(12, func(i int) string { return fmt.Sprintf("%d,2024-03-01,%s,", 100+i, []string{"Tea,", ",Coffee"}[i%2]) }), "ID Start Pick all Coffee Other"},
		"numbered items":             {"ID,Start,Rank,,\n,,1,2,3\n" + lines(12, func(i int) string { return fmt.Sprintf("%d,2024-03-01,3,1,2", 100+i) }), "ID Start Rank 2 3"},
		"words only":                 {"Q1,Q2\nWard?,Slept?\n{ImportId: 1},{ImportId: 2}\n" + lines(12, func(i int) string { return ward[i%2] + ",Yes" }), "Q1 Q2"},
		"pairs above years":          {"Origin,Made up,\n\nUpdated,2024-06-28,\n\nPlace,Code,2020,2021,\n" + lines(12, func(i int) string { return fmt.Sprintf("P%c,C%[1]c,1.5,2.5,", 'a'+i) }), "Place Code 2020 2021"},
		"pairs as wide as the table": {"Dataset:,Rate,,\nUpdated:,01/02/2024,,\n,,,\nUnit,,,Percent\n,,,\nTIME,2019,2020,2021\n" + lines(12, func(i int) string { return fmt.Sprintf("P%c,1,1.5,2.5", 'a'+i) }), "TIME 2019 2020 2021"},
		"pairs above two columns":    {"Subject,12\nRate,50 Hz\n\ntime,force\n" + lines(12, func(i int) string { return fmt.Sprintf("%d,1.5", i) }), "time force"},
	} {
		table, err := read(c.text, Options{})
		if err := problem(table, err); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := strings.Join(table.Names(), " "); got != c.names || table.Len() != 12 || !strings.Contains(notesOf(table), "header") {
			t.Errorf("%s: got %d rows of %s, and the notes %q", name, table.Len(), got, table.Notes)
		}
	}
	for _, first := range []string{"R_x1,,", "R_x1,absent,absent", ",East,", "pilot,North,19", "R_x1,North,refused"} {
		if table := mustRead(t, "id,ward,age\n"+first+"\n"+answers, Options{}); table.Len() != 13 {
			t.Errorf("the record %q is left out", first)
		}
	}
	patients := "id,ward,slept,age\n%s\n" + lines(12, func(i int) string { return fmt.Sprintf("P%02d,%s,Yes,%d", i+2, ward[i%2], 20+i) })
	for _, first := range []string{"P01,North,Maybe,", "P01,North,Maybe,unknown", ",East,Yes,"} {
		if table := mustRead(t, fmt.Sprintf(patients, first), Options{}); table.Len() != 13 {
			t.Errorf("the record %q is left out", first)
		}
	}
	if table := mustRead(t, "group,dose,y\ncontrol,none,\n"+strings.Repeat("drug,1,2\n", 9), Options{Missing: []string{"none"}}); table.Len() != 10 {
		t.Error("a record with missing values is left out")
	}
	if table := mustRead(t, "term,b,se,p\nIntercept,ref,ref,–\nx1,1.2,0.3,0.1\nx2,1.4,0.2,0.2\nx3,1.1,0.2,0.3\n", Options{}); table.Len() != 4 {
		t.Error("a reference row is left out")
	}
	if _, err := read("Q1,Q2\nWhich ward?,Did you sleep?\n"+strings.Repeat("East,Yes\nWest,No\n", 6), Options{}); err == nil {
		t.Error("two questions are taken for a record")
	}
	if table := mustRead(t, "ID,Ward,Age\n,Response,Years\n"+answers, Options{Skip: []int{}}); table.Len() != 13 {
		t.Error("an empty `skip` does not keep the row")
	}
	words := "a,b,c\nWard?,Slept?,Ate?\n" + lines(12, func(i int) string { return ward[i%2] + ",Yes,No" })
	wantError(t, problem(read(words, Options{})), "d.csv:2", "skip: [2]", "skip: []")
}

func TestAGradebooksPossiblePointsAreNoStudent(t *testing.T) {
	const names = "Student,ID,SIS User ID,Section,Quiz (11),Essay (12),Final Score\n"
	students := lines(5, func(i int) string { return fmt.Sprintf(`"Lee, %c",%d,u%[2]d,Stats 1,%d,15,71.5`, 'A'+i, 700+i, 4+i) }) + `"Student, Test",999,,Stats 1,,,0`
	for _, more := range []string{"", ",,,,Manual Posting,,\n", ",,,,Manual Posting,Manual Posting,\n", ",,,,,,\n"} {
		table := mustRead(t, names+more+"    Points Possible,,,,10.00,20.00,(read only)\n"+students, Options{})
		if table.Len() != 6 || problem(table, nil) != nil || !strings.Contains(notesOf(table), "header") {
			t.Errorf("%q: got %s", more, dump(table))
		}
	}
	bare := names + "Points Possible,,,,10,20,100\n" + students
	wantError(t, problem(read(bare, Options{})), "d.csv:2", "skip: [2]")
	wantError(t, problem(read(strings.Replace(bare, "\n", "\n,,,,Manual Posting,,\n", 1), Options{})), "d.csv:3", "skip: [3]")
	if table := mustRead(t, bare, Options{Skip: []int{2}}); table.Len() != 6 {
		t.Errorf("got %s", dump(table))
	}
	// The first record of a series has no changes yet.
	if table := mustRead(t, "quarter,change,growth,level\nfirst,,,10\nsecond,2,0.2,12\nthird,3,0.25,15\nfourth,6,0.4,21\n", Options{}); table.Len() != 4 {
		t.Errorf("got %s", dump(table))
	}
}

func TestStatisticsBelowTheRecords(t *testing.T) {
	const numbered, named = "id,y\ns1,10\ns2,12\ns3,14\ns4,20\n", "who,y\nAnn,10\nBo,12\nCy,14\nDi,20\n"
	for _, text := range []string{
		numbered + "Mean,14\nSD,4.32\n", numbered + "Mittelwert,14\n", numbered + "N,4\nM,14\n", numbered + "Min,10\nMax,20\n", numbered + "Mean,13\nSD,4\n",
		numbered + "p-value,0.03\n", numbered + "CV (%),30.9\n", numbered + "IQR,4\nQ1,11.5\n",
		numbered + "Std. Dev.,4.32\nTotal,56\n", named + "Mean,14\nSD,4.32\n", named + "Moyenne,14.00\nÉcart type,4.32\n", named + ",14\n,4.32\n",
		numbered + "Q1,11.5\nQ3,15.5\n", numbered + "Q1,10.5\nMedian,13\nQ3,18.5\n", named + "Q1,11.5\nMedian,13\nQ3,15.5\n", numbered + "Spannweite,10\n", named + "Q1,11\nQ3,17\n",
		named + "CV,30.9\n", named + "CV (%),30.9\n", named + "VK,0.309\n", named + "p-value,0.03\n",
	} {
		wantError(t, problem(read(text, Options{})), "d.csv:6", "totals: drop")
		if table := mustRead(t, text, Options{Totals: "drop"}); !strings.HasSuffix(dump(table), "y=10,12,14,20") || problem(table, nil) != nil {
			t.Errorf("%q: got %s", text, dump(table))
		}
	}
	wantError(t, problem(read(named+"Ed,11\nFay,17\nGus,13\nHal,19\nSignifikanz,0.03\n", Options{})), "d.csv:10", "totals: drop")
	wantError(t, problem(read(numbered+"Mean,14\ns5,1\ns6,3\nMean,2\n", Options{Totals: "drop"})), "d.csv:6", "skip: [6]")
	for _, text := range []string{named + "Ed,14\n", named + "Ed,20\nSD,3\n", numbered + "s5,14\n", numbered + "extra,17\n", named + ",20\n",
		named + "Ed,9.5\n", "test,p\na,0.012\nb,0.04\nc,0.04\nd,3e-04\ne,0.61\nf,0.029\n", "test,p\na,0.02\nb,0.04\nc,0.03\nd,0.0001\n", named + "EJ,13\n", numbered + "c1,20\n", numbered + "blank,0\n", "gas,share\nNitrogen,78.08\nOxygen,20.95\nArgon,0.93\nCarbon,0.04\nNeon,0.0018\n",
		"who,ward,y\nAnn,East,10\nBo,West,12\nCy,East,14\nDi,West,20\nde Vries,East,4.32\n"} {
		if table, err := read(text, Options{}); problem(table, err) != nil || table.Len() != strings.Count(text, "\n")-1 {
			t.Errorf("%q: a record is doubted or lost: %v", text, problem(table, err))
		}
	}
}

func TestSummariesAmongTheRecords(t *testing.T) {
	const pupils = "Ann,A,61,70\nBo,B,48,52\nCy,A,77,64\nDi,B,55,81\n"
	for text, line := range map[string]string{
		"place,x,y\nEngland,440,171\na,100,30\nb,210,41\nc,50,90\nd,80,10\n":                                        "2",
		"place,x,y\na,100,30\nb,210,41\nEngland,440,171\nc,50,90\nd,80,10\n":                                        "4",
		"who,arm,x,y\nAnn,A,10,1\nBo,A,20,2\nCy,A,33,6\nØ A,,21,3\nDi,B,5,2\nEd,B,9,4\nFay,B,13,9\nØ B,,9,5\n":      "5",
		"who,a,b,c\nOut of,10,20,100\nAnn,7,20,64\nBo,9,13,71\nCy,4,11,58\n":                                        "2",
		"who,id,a,b\nOut of,,10,20\nAnn,71,7,17\nBo,58,9,13\nCy,93,4,11\n":                                          "2",
		"id,y\n" + lines(9, func(i int) string { return fmt.Sprintf("s%d,0.%d", i, 70+i*i%17) }) + "p-value,0.03\n": "11",
		"no,place,x,y\n1,a,10,3\n2,b,21,4\n3,c,5,9\n4,d,8,1\n5,Total,44,17\n":                                       "6",
		"who,arm,x,y\n" + pupils + "Schiefe,,0.12,-0.43\nWölbung,,-1.2,0.3\n":                                       "6",
		"who,arm,x,y\n" + pupils + "\nBy arm,,,\nA,,69.0,67.0\nB,,51.5,66.5\n":                                      "7",
	} {
		wantError(t, problem(read(text, Options{})), "d.csv:"+line+":", "totals: keep")
		if err := problem(read(text, Options{Totals: "keep"})); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
	for _, text := range []string{
		"year,sex,n\n2020,Male,3\n2020,Female,4\n2020,Total,7\n2021,Male,5\n2021,Female,6\n2021,Total,11\n",
		"who,arm,x,y\n" + pupils + "Ed,,60,67\nFay,A,50,50\n", "kind,n\na,12\nb,6\nc,4\nd,2\n", "who,a,b,c\nDi,10,20,100\nAnn,10,20,64\nBo,9,13,71\nCy,4,11,58\n",
	} {
		if err := problem(read(text, Options{})); err != nil {
			t.Errorf("%q: a record is doubted: %v", text, err)
		}
	}
}

func TestAMistypedRecodeIsTold(t *testing.T) {
	for typed, told := range map[string]bool{"Lev5FU": true, "Lev+5FU": false, "Surgery": false} {
		table := mustRead(t, "rx,y\nLev,1\nLev+5FU,2\nObs,3\n", Options{Recode: map[string]map[string]string{"rx": {"Lev": "treated", typed: "treated"}}})
		if got := len(table.Notes) == 1 && strings.Contains(table.Notes[0].Advice, `leaves "Lev+5FU"`); got != told || !told && table.Notes != nil {
			t.Errorf("%s: got the notes %q", typed, table.Notes)
		}
	}
}

func TestCodesForNoValueAreTold(t *testing.T) {
	for cells, told := range map[string]bool{"999": true, "-99": true, "-9": true, "99": false, "998": false} {
		text := "id,age\na,34\nb,61\nc," + cells + "\nd,25\ne,70\nf,48\n"
		if got := strings.Contains(notesOf(mustRead(t, text, Options{})), "missing: ["+cells+"]"); got != told {
			t.Errorf("%s: told is %t", cells, got)
		}
		for _, options := range []Options{{Missing: []string{cells}}, {Numbers: []string{"age"}}} {
			if notes := mustRead(t, text, options).Notes; len(notes) > 0 {
				t.Errorf("%s, %+v: got the notes %q", cells, options, notes)
			}
		}
	}
}

func TestEveryCodeForNoValueIsLookedAt(t *testing.T) {
	for text, advice := range map[string]string{
		"id,kg\na,99\nb,61\nc,999\nd,55\ne,70\nf,88\ng,93\n":                                                     "missing: [999]",
		"id,seen\na,31/12/9999\n" + lines(6, func(i int) string { return fmt.Sprintf("b%d,2%[1]d/01/2024", i) }): "missing: [31/12/9999]",
		"id,seen\na,1900-01-01\n" + lines(6, func(i int) string { return fmt.Sprintf("b%d,202%[1]d-01-05", i) }): "missing: [1900-01-01]",
	} {
		if notes := notesOf(mustRead(t, text, Options{})); !strings.Contains(notes, advice) {
			t.Errorf("got the notes %q, without %q", notes, advice)
		}
	}
}

func TestACodeAmongRealValuesIsTold(t *testing.T) {
	table := mustRead(t, "kg,answer\n99,1\n70,99\n104,2\n", Options{Missing: []string{"99"}})
	if len(table.Notes) != 1 || !strings.Contains(table.Notes[0].Text, `"kg"`) || !strings.Contains(table.Notes[0].Advice, "{99: NA}") {
		t.Errorf("got the notes %q", table.Notes)
	}
}

func TestKeysMeetNumbersHoweverTheyAreSpelled(t *testing.T) {
	recoding := func(pairs map[string]string) Options {
		return Options{Missing: []string{"-99"}, Recode: map[string]map[string]string{"q": pairs}}
	}
	const text = "q\n1.0\n5.0\n-99.0\n"
	wantError(t, problem(read(text, recoding(map[string]string{"1": "5", "5": "1"}))), "d.csv:2", `spells it "1"`)
	if got := dump(mustRead(t, text, recoding(map[string]string{"1.0": "5", "5.0": "1"}))); got != "q=5,1," {
		t.Errorf("got %s", got)
	}
	if got := dump(mustRead(t, "q\n1.1\n1.10\n", recoding(map[string]string{"1.10": "1.1"}))); got != "q=1.1,1.1" {
		t.Errorf("got %s", got)
	}
}

func TestNumbersThatNameColumnsAreNoRecord(t *testing.T) {
	const places = "North,70.5,64.5,15.5,16.5\nSouth,91.5,94.5,11.5,11.5\nWest,69.5,60.5,32.5,33.5\n"
	for _, text := range []string{
		"place,Income,,Size,\n,2019,2020,2019,2020\n" + places,
		"place,Income,Income,Size,Size\nplace,2019,2020,2019,2020\n" + places,
		"id,Week,,\n,0,4,8\n1,70,64,59\n2,91,94,88\n3,69,60,62\n",
		",Drug,Drug\ntime,1,2\n0,0.11,0.12\n10,0.25,0.27\n20,0.52,0.55\n",
	} {
		wantError(t, problem(read(text, Options{})), "d.csv:2", "skip: [2]")
		if rows := mustRead(t, text, Options{Skip: []int{2}}).Len(); rows != 3 {
			t.Errorf("got %d rows of %q", rows, text)
		}
	}
	if rows := mustRead(t, "place,Count,,\nEast,1,2,3\nWest,5,4,9\nNorth,7,7,2\n", Options{}).Len(); rows != 3 {
		t.Errorf("got %d records that have labels", rows)
	}
	const years = "place,2018,2019,2020,2021\n"
	if rows := mustRead(t, years+places+years+"East,1,2,3,4\n", Options{}).Len(); rows != 4 {
		t.Errorf("got %d rows of two joined files", rows)
	}
}

func TestDatesThatASpreadsheetSwapped(t *testing.T) {
	book := func(last string) []byte { // 2 January, 1 February and the last are dates
		return testBook(t, "", sheetOf("seen", "45293@1", "'13/01/2024", "45323@1", "'25/02/2024", "'30/03/2024", last))
	}
	wantError(t, problem(readBook(book("45355@1"), Options{})), "13/01/2024", "swapped")
	if err := problem(readBook(book("45322@1"), Options{})); err != nil {
		t.Error(err)
	}
}

func TestRandomRecordsAreNeitherHeadingsNorStatistics(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		rows, width, scale, decimals := 4+random.IntN(30), 1+random.IntN(4), math.Pow10(random.IntN(3)), random.IntN(3)
		text := "who,arm" + ",a,b,c,d"[:2*width] + "\n" + lines(rows, func(i int) string {
			line := fmt.Sprintf("%c%cx,%c", 'A'+i%26, 'a'+i/26, 'p'+random.IntN(4))
			for range width {
				line += ","
				if random.IntN(8) > 0 {
					line += strconv.FormatFloat(scale*(5+random.NormFloat64()), 'f', decimals, 64)
				}
			}
			return line
		})
		if table, err := read(text, Options{}); problem(table, err) != nil || table.Len() != rows {
			t.Fatalf("%v in\n%s", problem(table, err), text)
		}
	}
}

func TestQuotesThatSwallowRecords(t *testing.T) {
	for _, text := range []string{
		"id,site,y\n1,Leeds,3\n2,\",4\n3,\",5\n4,York,6\n",
		"id,site,y\n1,Leeds,3\n2,\"big,4\n3,York,7\n4,5 in\",5\n5,York,6\n",
		"who,site\nAnn,Leeds\nBo,\"\nCy,\"\nDi,York\n",
	} {
		wantError(t, problem(read(text, Options{})), "d.csv:3: a quote opens on this line")
	}
	for _, text := range []string{"who,home\nAnn,\"1 High St\nLeeds, UK\"\nBo,York\n", "id,said\n1,\"well\nyes, no\"\n2,no\n", "id,said,y\n1,\"a, b\nc, 4\",3\n2,no,5\n"} {
		if table := mustRead(t, text, Options{}); table.Len() != 2 {
			t.Errorf("%q: got %s", text, dump(table))
		}
	}
}

func TestCodesThatAreOneNumber(t *testing.T) {
	const text = "item,kg\n1.1,1\n1.10,1.0\n1.2,2.50\n1.1,2.25\n"
	table := mustRead(t, text, Options{})
	_, err := table.Get("item").Select([]int{0, 2}).Factor()
	wantError(t, err, "d.csv:3", "text: [item]", "numbers: [item]")
	if x, err := table.Get("item").Floats(); err != nil || x[1] != 1.1 || table.Get("kg").GroupDoubt != nil {
		t.Errorf("got the numbers %v, %v, and for kg %v", x, err, table.Get("kg").GroupDoubt)
	}
	for want, options := range map[string]Options{
		"1.1 1.10 1.2": {Text: []string{"item"}}, "1.1 1.2": {Numbers: []string{"item"}}, "1.1 1.10 1.2 ": {Levels: map[string][]string{"item": {"1.1", "1.2", "1.10"}}},
	} {
		if factor, err := mustRead(t, text, options).Get("item").Factor(); err != nil || !slices.Equal(factor.Levels, strings.Fields(want)) {
			t.Errorf("%+v: got %v, %v", options, factor.Levels, err)
		}
	}
}

func TestNAAsALabel(t *testing.T) {
	const text = "region,y\nNA,1\nEU,NA\n,3\n"
	for _, options := range []Options{{Text: []string{"region"}}, {Levels: map[string][]string{"region": {"EU", "NA"}}}} {
		if got := dump(mustRead(t, text, options)); got != "region='NA','EU',; y=1,,3" {
			t.Errorf("%+v: got %s", options, got)
		}
	}
	for _, options := range []Options{{}, {Text: []string{"region"}, Missing: []string{"NA"}}} {
		if table := mustRead(t, text, options); dump(table) != "region=,'EU',; y=1,,3" || (table.Notes == nil) == (options.Text == nil) {
			t.Errorf("%+v: got %s and the notes %q", options, dump(table), table.Notes)
		}
	}
}

func TestNotesQuoteNoCell(t *testing.T) {
	table := mustRead(t, "a,b,c,d\nNuLl,nUlL,#SECRET!,007\n1,x,y,8\n2,z,y,9\n", Options{})
	if len(table.Notes) != 4 {
		t.Fatalf("got the notes %q", table.Notes)
	}
	for _, note := range table.Notes {
		if text := strings.ToLower(note.Text); strings.Contains(text, "null") || strings.Contains(text, "secret") || strings.ContainsAny(text, "`7") {
			t.Errorf("the page would say %q", note.Text)
		}
	}
}

func TestNumbersAsOtherProgramsWriteThem(t *testing.T) {
	for name, c := range map[string]struct {
		cells   string
		options Options
		want    []float64
	}{
		"noise":       {"0.09999999999999432 0.10000000000000853 2.5", Options{}, []float64{0.1, 0.1, 2.5}},
		"real digits": {"0.9999999999999991 0.123456789012 2.5", Options{}, []float64{0.9999999999999991, 0.123456789012, 2.5}},
		"times":       {"1:02:03 00:00:07.5 26:00:00", Options{Numbers: []string{"y"}}, []float64{3723, 7.5, 93600}},
	} {
		table := mustRead(t, "g,y\na,"+strings.ReplaceAll(c.cells, " ", "\na,")+"\n", c.options)
		if got, err := table.Get("y").Floats(); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestAMeanWithNoIdentifierIsNoRecord(t *testing.T) {
	if table := mustRead(t, "id,y\n1,10\n2,12\n3,17\n4,21\n,16\n", Options{}); table.Len() != 5 {
		t.Error("a record without its identifier is left out")
	}
	if problem(read("id,y\n1,10\n2,12\n3,17\n4,21\n,15\n", Options{})) == nil {
		t.Error("the mean counts as a record")
	}
}

func TestAHeadingAmongTheRecordsIsNoRecord(t *testing.T) {
	const some, more = "s1,10,3\ns2,12,5\ns3,14,4\n", "s4,20,8\ns5,9,6\n"
	long := lines(5000, func(i int) string { return fmt.Sprintf("%d,%d,1", i+1, i%7) })
	for name, c := range map[string]struct {
		rows    string
		options Options
		want    int
	}{
		"sections":           {"Group A,,\n" + some + "Group B,,\n" + more, Options{}, 5},
		"numbered sections":  {"Site 1,,\n" + some + "Site 2,,\n" + more, Options{}, 5},
		"among names":        {"Group A,,\nAnn,1,7\nBob,4,2\nEd,,\nGroup B,,\nCy,2,3\n", Options{}, 4},
		"a count of rows":    {some + more + "(5 rows)\n", Options{}, 5},
		"a comment":          {"Ann,1,7\n# recalibrated\nBob,4,2\nCy,2,3\n", Options{}, 3},
		"a long table":       {"Ward A,,\n" + long + "\nWard B,,\n" + long, Options{}, 10000},
		"kept by choice":     {some + "Group B,,\n" + more, Options{Skip: []int{}}, 6},
		"a record, empty":    {some + "t9,,\n" + more, Options{}, 6},
		"a person, empty":    {"Ann,1,7\nDi Wu,,\nBob,4,2\nCy,2,3\n", Options{}, 4},
		"a pilot, missing":   {some + "pilot,NA,NA\n" + more, Options{}, 6},
		"a late odd subject": {some + "extra,,\n" + more + "spare,11,2\ns6,13,4\n", Options{}, 8},
	} {
		if table := mustRead(t, "id,y,z\n"+c.rows, c.options); table.Len() != c.want {
			t.Errorf("%s: there are %d records, want %d", name, table.Len(), c.want)
		}
	}
}

func TestRecordsThatStartAgain(t *testing.T) {
	record := func(i int) string { return fmt.Sprintf("%d,%d,%d", 20+i*i%41, i%2, i*7%23) }
	for _, sizes := range [][2]int{{12, 12}, {12, 30}, {30, 12}, {1500, 1500}} {
		text := "age,arm,y\n" + lines(sizes[0], record) + lines(sizes[1], record)
		if table := mustRead(t, text, Options{}); table.Len() != sizes[0]+sizes[1] || !strings.Contains(notesOf(table), fmt.Sprintf("start again on line %d,", sizes[0]+2)) {
			t.Errorf("got %d rows of %v, and the notes %q", table.Len(), sizes, notesOf(table))
		}
	}
	categories := lines(60, func(i int) string { return fmt.Sprintf("%d,%d,1", i%2, i%3) })
	if notes := notesOf(mustRead(t, "sex,arm,y\n"+categories, Options{})); notes != "" {
		t.Errorf("got the notes %q on recurring categories", notes)
	}
}
