package bibtex

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// marked shows the form of spans as Markdown would.
func marked(spans []Span) string {
	var text strings.Builder
	for _, span := range spans {
		switch {
		case span.Math:
			text.WriteString("$" + span.Text + "$")
		case span.Link != "":
			text.WriteString("<" + span.Link + ">")
		case span.Italic:
			text.WriteString("*" + span.Text + "*")
		default:
			text.WriteString(span.Text)
		}
	}
	return text.String()
}

func library(t testing.TB, text string, style Style) *Library {
	t.Helper()
	entries, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	l := NewLibrary(entries, style)
	for _, entry := range entries {
		if err := l.Mark(entry.Key); err != nil && entry.Fault == nil {
			t.Fatal(err)
		}
	}
	return l
}

const syntax = "\ufeff% Encoding: UTF-8, by me@example.com\r\n" + `Free text, you@example.com.
@Comment{jabref-meta: @book{no, x}}
@preamble{"\newcommand{\noop}[1]{}"}
@STRING{j = "J. " # {Stat}}
@Article(a:1/b,
  TITLE = "A {"}b{"} \"o", % a comment
  journal = J # " B", year = 1985, month = Sept,
  title = {Second},
)
@misc{bare}
@misc{bare}`

func TestParse(t *testing.T) {
	got, err := Parse(syntax)
	want := []Entry{
		{"article", "a:1/b", 6, map[string]string{"title": `A {"}b{"} \"o`, "journal": "J. Stat B", "year": "1985", "month": "September"}, nil},
		{"misc", "bare", 11, map[string]string{}, nil},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestParseErrors(t *testing.T) {
	doubling := `@string{a = "0123456789"}` + strings.Repeat(`@string{a = a # a}`, 40)
	inheriting := "@book{z, note={" + strings.Repeat("x", 100_000) + "}}"
	for i := range 30 {
		inheriting += fmt.Sprintf("@book{k%d, crossref={z}}", i)
	}
	for text, want := range map[string]string{
		inheriting:                                  "expand past the limit",
		"@book{a, year=1}\n\n@book{a, year=2}":      `line 3: the key "a" is already used on line 1`,
		"@book{a,\n title={x}\n year=1}":            "line 2: a comma must follow the field title",
		"@book{a,\n title={x {y,\n year=1}":         "line 2: this { is never closed",
		"@book{a,\n title={x,\n year=1}\n@book{b}":  "line 1: the entry a is never closed",
		"@book{a b, title = {x}}":                   "line 1: @book needs a key",
		"@book{a,\r\n title}":                       "line 2: the entry a has text that is not a field",
		"@book{a, title=}":                          "title has no value",
		"@book a,":                                  "no entry @a",
		"@book{z, title=x}@book{a}":                 "no entry @a",
		"@book{z, title=x}\n@book{a, crossref={z}}": "line 1: no @string defines x",
		"@string{jasa={J}}@book{a, journal=jsaa}":   "did you mean jasa?",
		doubling: "expand past the limit",
	} {
		entries, err := Parse(text)
		if err == nil {
			err = NewLibrary(entries, AuthorYear).Mark("a")
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %s", text, err, want)
		}
	}
}

func TestAFaultyEntryHoldsUpNoOther(t *testing.T) {
	for _, faulty := range []string{"@book{u, journal=nope}", "@book{u, a={1}}\n@book{u, a={2}}", "@book{u, title={x {y}", "@book{, title={x}}", "@book{u, a={1} b={2}}"} {
		entries, err := Parse("@book{a, title={A}}\n" + faulty + "\n@book{z, title={Z}}")
		l := NewLibrary(entries, AuthorYear)
		if err := errors.Join(err, l.Mark("a"), l.Mark("z")); err != nil {
			t.Errorf("%s: %v", faulty, err)
		}
	}
}

func TestLikeCitationsAreToldApart(t *testing.T) {
	for authors, want := range map[string]string{
		"Ta, J. M.; Ta, T.": "(J. M. Ta, 2015; T. Ta, 2015)",
		"Ta, J. M.; Ta, J.": "(Ta, 2015b; Ta, 2015a)",
		"Aa and Bb and Cc and Dd; Aa and Ee and Ff and Gg": "(Aa, Bb, et al., 2015; Aa, Ee, et al., 2015)",
		"Aa and Bb and Cc; Aa and Bb and Dd":               "(Aa, Bb, & Cc, 2015; Aa, Bb, & Dd, 2015)",
		"Aa and Bb and Cc; Aa and Bb and Cc":               "(Aa et al., 2015a; Aa et al., 2015b)",
	} {
		first, second, _ := strings.Cut(authors, "; ")
		l := library(t, fmt.Sprintf("@book{a, author={%s}, year=2015} @book{b, author={%s}, year=2015}", first, second), AuthorYear)
		if got := Plain(l.Group([]Cite{{Key: "a"}, {Key: "b"}})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestVancouver(t *testing.T) {
	for text, want := range map[string]string{
		`@article{k, author={Aa, B. C. and van Dd, E.-F.}, title={Why?}, journal={J}, year=1985, volume=13, number=3, pages={8-12}, doi={10.1/x}}`: "Aa BC, van Dd EF. Why? *J*. 1985;13(3):8–12. <https://doi.org/10.1/x>",
		`@article{k, author={A and B and C and D and E and F and G}, title={T}, journal={J}, year=2001}`:                                           "A, B, C, D, E, F, et al. T. *J*. 2001.",
		`@book{k, editor={Aa, B}, title={T}, year=2001, edition=2, address={L}, publisher={P}}`:                                                    "Aa B, editor. *T*. 2nd ed. L: P; 2001.",
		`@incollection{k, author={Aa, B}, title={T}, pages={1--9}, editor={Zz, D and Zy, F}, booktitle={B}, year=1999, publisher={P}}`:             "Aa B. T. In: Zz D, Zy F, editors. *B*. P; 1999. p. 1–9.",
		`@phdthesis{k, author={Aa, B}, title={T}, year=2001, school={U}}`:                                                                          "Aa B. *T* [Doctoral dissertation]. U; 2001.",
	} {
		if got := library(t, text, Vancouver).References()[0]; marked(got.Spans) != want || got.Label != "1." {
			t.Errorf("\n got %s %s\nwant %s", got.Label, marked(got.Spans), want)
		}
	}
}

func TestDecode(t *testing.T) {
	for source, want := range map[string]string{
		`Erd{\H{o}}s, G\"odel, Fran\c cois, Mart{\'\i}n, Garc\'{\i}a, {\O}re, Stra\ss e, Nguy{\~{\^e}}n`: "Erdős, Gödel, François, Martín, García, Øre, Straße, Nguyễn",
		"The {{Bayes}}\r\n  factor --- ``{F}isher's'' 1--2":                                              "The Bayes factor — “Fisher’s” 1–2",
		`R \& D, 5\%, \$5 and \$6, a\_b, {\textendash}, R \&amp; D`:                                      "R & D, 5%, $5 and $6, a_b, –, R & D",
		`On $\chi^2$ and \emph{E. {coli}} in {\it vivo} <i>x</i>`:                                        `On $\chi^2$ and *E. coli* in *vivo* *x*`,
		`$5 and $10, \alpha-level, {\textbeta}, \LaTeX{} \textsc{Bugs} \ensuremath{\pm}`:                 `$5 and $10, α-level, β, LaTeX Bugs $\pm$`,
		`\enquote{Gr{\"o}{\ss}e \emph{x}} \textsc{\'e}`:                                                  `“Größe *x*” é`,
		`\url{https://a.org/x\_y~z} \url{javascript:x} \href{https://b.org}{text}`:                       `<https://a.org/x_y~z> javascript:x text`,
	} {
		if got := marked(decode(source)); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
	if spans := decode(`$\nosuch$`); len(spans) != 1 || spans[0].Math {
		t.Errorf("unknown TeX gives %v", spans)
	}
}

func TestNames(t *testing.T) {
	for source, want := range map[string]string{
		`David R. Cox`:                          "Cox, D. R.",
		`Lindley, DV`:                           "Lindley, D. V.",
		`Lindley, D.V.`:                         "Lindley, D. V.",
		`D.~V.~Lindley`:                         "Lindley, D. V.",
		`Aad W. van der Vaart`:                  "van der Vaart, A. W.",
		`de Finetti, Bruno AND {\'E}mile Borel`: "de Finetti, B., & Borel, É.",
		`Pereira, Carlos A de B`:                "Pereira, C. A. de B.",
		`Harrell, Jr., Frank E.`:                "Harrell, F. E., Jr.",
		`Harrell Jr, Frank E`:                   "Harrell, F. E., Jr",
		`Meng, Xiao-Li and Marin, J.-M.`:        "Meng, X.-L., & Marin, J.-M.",
		`{Food and Drug Administration, US}`:    "Food and Drug Administration, US",
		`Cox, D. and others`:                    "Cox, D., et al.",
		`family=Vaart, given=Aad, prefix=van der, useprefix=true`: "van der Vaart, A.",
		strings.Repeat("A and ", 25) + "Z":                        strings.Repeat("A, ", 19) + "… Z",
	} {
		if got := parsePeople(source).full(person.inverted); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

// The works are made up; the layouts are those of the exporters.
func TestReferences(t *testing.T) {
	for text, want := range map[string]string{
		` @article{A_1985, title={Why test?}, volume={13}, url={http://dx.doi.org/10.1/x}, DOI={10.1/(a)<b>\_c#}, number={3}, journal={J}, publisher={P}, author={Aa, B. and Cc, D.}, year={1985}, month=sep, pages={8-12} }`: "Aa, B., & Cc, D. (1985). Why test? *J*, *13*(3), 8–12. <https://doi.org/10.1/%28a%29%3Cb%3E_c%23>",
		`@article{k, author={Aa, B}, title={T}, subtitle={S}, date={2020-03-01}, journaltitle={J}, doi={https://doi.org/10.1/x}}`:                                                                                             "Aa, B. (2020). T: S. *J*. <https://doi.org/10.1/x>",
		`@book{k, editor={Aa, B}, title={T}, year=2001, edition=2, publisher={P}}`:                                                                                                                                            "Aa, B. (Ed.). (2001). *T* (2nd ed.). P.",
		`@incollection{k, author={Aa, B}, title={T}, pages={1--9}, crossref={z}} @book{z, editor={Zz, D and Zy, F}, title={B}, year=1999, publisher={P}}`:                                                                     "Aa, B. (1999). T. In D. Zz & F. Zy (Eds.), *B* (pp. 1–9). P.",
		`@phdthesis{k, author={Aa, B}, title={T}, year=2001, school={U}}`:                                                                                                                                                     "Aa, B. (2001). *T* [Doctoral dissertation, U].",
		`@techreport{k, author={Aa, B}, title={T}, year=2001, number=7, institution={U}}`:                                                                                                                                     "Aa, B. (2001). *T* (No. 7). U.",
		`@online{k, author={{R Core Team}}, title={T}, eprint={1.2}, eprinttype={arXiv}}`:                                                                                                                                     "R Core Team. (n.d.). *T*. <https://arxiv.org/abs/1.2>",
		`@misc{k, title={T}, year=2001, url={file:///a}}`:                                                                                                                                                                     "*T*. (2001). file:///a",
	} {
		if got := marked(library(t, text, AuthorYear).References()[0].Spans); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

const shelf = `@book{z, author={Zed, A}, year=1985, title={Second}}
@book{y, author={Zed, A}, year=1985, title={First}}
@book{two, author={{\"O}st, A and Bee, B}, year=1970}
@book{three, author={Pe, A and Qu, B and Ar, C}, year=1990}
@book{one, author={{\"O}st, A}, year=1999}`

func TestCitations(t *testing.T) {
	years, numbers := library(t, shelf, AuthorYear), library(t, shelf, Numeric)
	group := []Cite{{Key: "two", Prefix: "see", Suffix: "p. 3"}, {Key: "three"}, {Key: "z", SuppressAuthor: true}}
	for want, got := range map[string][]Span{
		"(see Öst & Bee, 1970, p. 3; Pe et al., 1990; 1985b)": years.Group(group),
		"Öst and Bee (1970, p. 3)":                            years.InText(Cite{Key: "two", Suffix: ", p. 3"}),
		"Zed (1985a)":                                         years.InText(Cite{Key: "y"}),
		"[see 3, p. 3; 4; 1]":                                 numbers.Group(group),
		"[1–3, 5]":                                            numbers.Group([]Cite{{Key: "one"}, {Key: "two"}, {Key: "z"}, {Key: "y"}}),
		"[1, 2]":                                              numbers.Group([]Cite{{Key: "z"}, {Key: "y"}, {Key: "z"}}),
		"Pe et al. [4]":                                       numbers.InText(Cite{Key: "three"}),
	} {
		if Plain(got) != want {
			t.Errorf("got %q, want %q", Plain(got), want)
		}
	}
	if got, want := years.InText(Cite{Key: "y"}), []Span{{Text: "Zed ("}, {Text: "1985a", Key: "y"}, {Text: ")"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for l, want := range map[*Library]string{years: "one two three y z ", numbers: "[1]z [2]y [3]two [4]three [5]one "} {
		got := ""
		for _, reference := range l.References() {
			got += reference.Label + reference.Key + " "
		}
		if got != want {
			t.Errorf("order %q, want %q", got, want)
		}
	}
	if err := years.Mark("tree"); err == nil || !strings.Contains(err.Error(), "did you mean @three?") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(syntax)
	f.Add(shelf)
	f.Add(`@inbook{k, author={van A, Jr, B.-C. and others}, title={$x$ \emph{\'{\i}} \url{http://a}}, doi={10.1/x}, pages={1-2}, edition=1, crossref={k}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var fault *Error
		if _, err := Parse(text); errors.As(err, &fault) {
			if fault.Line < 1 || fault.Line > strings.Count(text, "\n")+1 {
				t.Fatalf("line %d", fault.Line)
			}
			return
		}
		l := library(t, text, AuthorYear)
		for _, reference := range l.References() {
			for _, span := range append(l.InText(Cite{Key: reference.Key}), reference.Spans...) {
				if span.Text == "" || span.Link != "" && !strings.HasPrefix(span.Link, "http://") && !strings.HasPrefix(span.Link, "https://") {
					t.Fatalf("span %+v", span)
				}
			}
		}
	})
}

func BenchmarkThousandReferences(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, `@article{k%d, author={M{\"u}ller%[1]d, Anna and van Dam, Bo}, title={On the {Bayes} factor}, journal={J}, year=1985, volume=3, pages={1--9}, doi={10.1/x}}`+"\n", i)
	}
	for b.Loop() {
		library(b, text.String(), AuthorYear).References()
	}
}

func ExampleLibrary() {
	entries, _ := Parse(`@article{cox1975, author = {Cox, David R.}, title = {Partial likelihood},
		journal = {Biometrika}, year = 1975, volume = 62, pages = {269--276}}`)
	l := NewLibrary(entries, AuthorYear)
	_ = l.Mark("cox1975")
	fmt.Println(Plain(l.Group([]Cite{{Key: "cox1975", Suffix: "p. 270"}})))
	fmt.Println(Plain(l.References()[0].Spans))
	// Output:
	// (Cox, 1975, p. 270)
	// Cox, D. R. (1975). Partial likelihood. Biometrika, 62, 269–276.
}

func TestTheFirstCitationKnowsItsNamesakes(t *testing.T) {
	l := library(t, "@book{a, author={Lee, A}, year=2015}\n@book{b, author={Lee, B}, year=2015}", AuthorYear)
	if got := Plain(l.InText(Cite{Key: "a"})); got != "A. Lee (2015)" {
		t.Errorf("got %q", got)
	}
}
