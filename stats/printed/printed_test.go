package printed

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"mkreport/stats/wide"
)

func value(t testing.TB, text string) wide.Number {
	t.Helper()
	x, err := wide.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func parsed(t testing.TB, text string) Number {
	t.Helper()
	n, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestParse(t *testing.T) {
	for want, spellings := range map[string][]string{
		"8.00 × 10⁶":   {"8.00e6", "8.00E+06", "8.00×10^6", "8.00 x 10^6", `$8.00 \times 10^{6}$`, `\(8.00\cdot10^6\)`, "8.00*10**6", "8·00 × 10⁶", "8.00×10^6^"},
		"1.16 × 10⁻³":  {"(1.16 × 10⁻³)", "1.16 × 10−3", "1.16 X 10^(-3)", "1.16e−3", `1.16\,\times\,10^{-3}`},
		"3 × 10⁵":      {"3·10^5", "3e5"},
		"3.10":         {"3·10", "+3.10"},
		"≥ 10¹⁰⁰":      {"≥10^100", ">= 10¹⁰⁰", `$\geq 10^{100}$`},
		"< .001":       {"<.001", `\lt .001`, "(< .001)***", "$<$.001"},
		"−.33":         {"−.33", "-.33", "– .33", "$-$.33", "--.33"},
		"28.8%":        {"28.8%", "28.8 %", `28.8\%`, "(28.8%)"},
		"25,263":       {"25263", "25,263", "25 263", "25{,}263", `25\,263`, "25'263"},
		"20.0":         {"20.0 (max)", "20.0**", "20.0^{***}", "(20.0) (max)", "[20.0]", "20.0†", "**20.0**", " 20.0 "},
		"10":           {"10**", "10.", "= 10"},
		"−∞":           {"-Inf", `$-\infty$`},
		"1.97 × 10⁴³⁴": {"1.97e434"},
	} {
		for _, text := range spellings {
			if n, err := Parse(text); err != nil || n.String() != want {
				t.Errorf("Parse(%q) = %v, %v; want %s", text, n, err, want)
			}
		}
	}
}

func TestParseReported(t *testing.T) {
	for text, want := range map[string]string{
		"ns": "> .05", "N.S.": "> .05", "(ns)": "> .05", "*ns*": "> .05", "p = ns": "> .05", "0.5": "0.5",
		"p = .036": ".036", "*p* < .001": "< .001", `$P \leq 0.05$`: "≤ 0.05", "p-value = 0.20**": "0.20",
		"p5": "", "p": "", "p < ns": "", "q = .03": "", "p = ": "",
	} {
		if n, err := (Notation{}).ParseReported(text); (err != nil) != (want == "") || err == nil && n.String() != want {
			t.Errorf("ParseReported(%q) = %v, %v; want %q", text, n, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{"", ".", "-", "%", "e5", "abc", "1.2.3", "2,46", "0,036", "1,2345", "0.04 (0.02)", "10^2.5", "1e", "2 × 10", "$5", "1e99999999999999999", "1 2", "NaN", "0x10", "(max)"} {
		if n, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %v, want an error", text, n)
		}
	}
	if _, err := Parse("2,46"); !strings.Contains(err.Error(), "decimal mark") {
		t.Errorf("no advice on the comma in %q", err)
	}
}

func TestDecimalComma(t *testing.T) {
	for text, want := range map[string]string{"2,46": "2.46", "1.234,5": "1234.5", "1.200": "1200", "1,200": "1.200", "0.050": "0.050", ",05": ".05", "1,5e-3": "1.5 × 10⁻³"} {
		if n, err := (Notation{DecimalComma: true}).Parse(text); err != nil || n.String() != want {
			t.Errorf("%q is read as %v, %v; want %s", text, n, err, want)
		}
	}
}

func TestPrefix(t *testing.T) {
	for text, want := range map[string]string{"2.20, p": "2.20", "5. Then": "5", "1,200)": "1,200", "2,57)": "2", "12 345": "12", "3 x 10 cm": "3", "2 × 105": "2", "1.20-2.85": "1.20", "2east": "2", "29 % of": "29 %", "p": ""} {
		if _, size := (Notation{}).Prefix(text); text[:size] != want {
			t.Errorf("Prefix(%q) reads %q, want %q", text, text[:size], want)
		}
	}
}

func TestAdmits(t *testing.T) {
	for _, c := range []struct{ printed, admitted, refused string }{
		{"0.10", "0.095 0.104 0.105 0.10500000000000001", "0.0949999 0.106 0.1050001"},
		{"2.68", "2.675", "2.6749"},
		{"−.33", "-0.335 -0.325", "0.33 -0.3249"},
		{"0.00", "-0.005 0 0.005 1e-400", "0.0051"},
		{"28.8%", "0.2875", "28.8"},
		{"8.00×10^6", "7996000", "7990000"},
		{"< .001", "1e-432 0 0.000999", "0.001"},
		{"≤ .001", "0.001", "0.0011"},
		{"> 0.3", "0.31 1e999", "0.3 0.30000000000000004"},
		{"5.08e-432", "5.075e-432 5.085e-432", "5.08e-433 0"},
		{"1,225,914,276,768,514", "1225914276768514 1225914276768510", "1225914276768500 1225914276768530"}, // the 16th digit is not judged
		{"0.12345678901234", "0.123456789012344", "0.12345678901235"},
	} {
		n := parsed(t, c.printed)
		for want, values := range map[bool]string{true: c.admitted, false: c.refused} {
			for text := range strings.FieldsSeq(values) {
				if n.Admits(value(t, text)) != want {
					t.Errorf("%s admits %s: got %v", c.printed, text, !want)
				}
			}
		}
		if n.Admits(wide.New(math.NaN())) {
			t.Errorf("%s admits NaN", c.printed)
		}
	}
}

func TestFormat(t *testing.T) {
	v := func(text string) wide.Number { return value(t, text) }
	for _, c := range []struct {
		got  Number
		want string
	}{
		{Default(v("138.28984")), "138.3"},
		{Default(v("0.30000000000000004")), "0.3"},
		{Default(v("0.49999")), "0.5000"},
		{Default(v("9.99996")), "10.00"},
		{Default(v("1200.0000000000002")), "1200"},
		{Default(v("-12345.6")), "−12,346"},
		{Default(v("7996000")), "7,996,000"},
		{Default(v("5.4371e22")), "5.44 × 10²²"},
		{Default(v("0.00012344")), "0.0001234"},
		{Default(v("5.081e-432")), "5.08 × 10⁻⁴³²"},
		{Default(wide.Number{}), "0"},
		{Significant(v("123456"), 3), "1.23 × 10⁵"},
		{Significant(v("0.0999"), 2), "0.10"},
		{Fixed(v("2.675"), 2), "2.68"},
		{Fixed(v("-0.001"), 2), "0.00"},
		{Fixed(v("0.005"), 2), "0.01"},
		{Fixed(v("3.16e840"), 2), "3.16 × 10⁸⁴⁰"},
		{Integer(v("1225914276768514")), "1,225,914,276,768,514"},
		{Percent(v("0.2875"), 1), "28.8%"},
		{Percent(wide.Number{}, 0), "0%"},
		{PValue(v("0.0362")), ".036"},
		{PValue(v("0.0009")), "< .001"},
		{PValue(v("0.9996")), "> .999"},
		{PValue(wide.One), "1.000"},
		{parsed(t, ".017").Like(v("0.1682")), ".168"},
		{parsed(t, ".017").LikeExtra(v("0.1682"), 1), ".1682"},
		{parsed(t, ".017").Like(v("3.21e-8")), "3.2 × 10⁻⁸"},
		{parsed(t, "8.00e6").Like(v("123456")), "1.23 × 10⁵"},
		{parsed(t, "27.9%").Like(v("0.17949")), "17.9%"},
		{parsed(t, "< .05").Like(v("0.0512")), ".051"},
		{parsed(t, ".13").Beside(v("0.00129")), ".0013"},
		{parsed(t, "529").Beside(v("592")), "592"},
		{parsed(t, "529").Beside(v("529.54")), "529.5"},
		{parsed(t, "0.036").Shifted(2), "3.6"},
		{parsed(t, "36").Shifted(-3), "0.036"},
	} {
		if c.got.String() != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func TestFormattedNumberReadsBackAndAdmitsItsValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		spread := []float64{1, 6, 20, 2000}[random.IntN(4)]
		x := wide.Pow10(math.Round(random.NormFloat64() * spread)).Scale(random.NormFloat64())
		if random.IntN(2) == 0 {
			x = Significant(x, 1+random.IntN(5)).Value // often half-way
		}
		digits := random.IntN(18)
		for _, n := range []Number{Default(x), Significant(x, digits), Fixed(x, digits), Integer(x), Percent(x, digits), PValue(x), Default(x.Scale(7)).Like(x)} {
			for _, text := range []string{n.String(), n.TeX()} {
				if back := parsed(t, text); back != n || !back.Admits(x) {
					t.Fatalf("%v prints as %s, which reads as %v and admits it: %v", x, text, back, back.Admits(x))
				}
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{"(−1,234.50 × 10⁻³)**", `$\le 10^{100}$`, "28.8 % (max)", strings.Repeat("1", 2200) + "." + strings.Repeat("1", 500)} {
		f.Add(text, false)
	}
	f.Fuzz(func(t *testing.T, text string, comma bool) {
		n, err := Notation{DecimalComma: comma}.Parse(text)
		if err != nil {
			return
		}
		if back := parsed(t, n.String()); back != n {
			t.Errorf("%q is written as %s, which reads as %v", text, n, back)
		}
		if n.Relation == Equal && !n.Admits(n.Value) {
			t.Errorf("%q does not admit its own value", text)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := Parse("138.29"); err != nil {
			b.Fatal(err)
		}
	}
}

func Example() {
	claim, _ := Parse("8.00×10^6")
	computed := wide.New(7990000)
	fmt.Println(claim.Admits(computed), claim.Like(computed), claim.TeX())
	// Output: false 7.99 × 10⁶ 8.00 \times 10^{6}
}

func TestMiddleDotBeforeTenStartsARange(t *testing.T) {
	for text, want := range map[string]string{"1·10–1·91": "1.10", "1·10–5, and": "1 × 10⁻⁵"} {
		if n, _ := (Notation{}).Prefix(text); n.String() != want {
			t.Errorf("%q starts with %v, want %s", text, n, want)
		}
	}
}
