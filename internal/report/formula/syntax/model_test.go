package syntax

import (
	"os"
	"strings"
	"testing"

	"mkreport/stats/regression"
)

func expand(source string, columns ...string) (regression.Model, []Variable, error) {
	model, err := ParseModel(source, nil, nil)
	if err != nil {
		return regression.Model{}, nil, err
	}
	return model.Expand(columns)
}

func TestModelsExpandAsInR(t *testing.T) {
	text, err := os.ReadFile("testdata/terms.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })[1:] {
		want := strings.Split(line, "\t")
		model, _, err := expand(want[0], "y", "a", "b", "c", "d", "e")
		var labels []string
		for _, term := range model.Terms {
			labels = append(labels, strings.Join(term, ":"))
		}
		if got := strings.Join(labels, " "); err != nil || got != want[2] || model.NoIntercept != (want[1] == "0") {
			t.Errorf("%s gives %q, no intercept %v, %v; want %q", want[0], got, model.NoIntercept, err, want[1:])
		}
	}
}

func TestModelVariables(t *testing.T) {
	_, variables, err := expand("`Age (years)` ~ . + factor(dose) - id", "id", "Age (years)", "Sepal.Length", "dose")
	if err != nil || len(variables) != 3 || variables[0].Name != "Age (years)" || variables[1].Name != "Sepal.Length" || variables[1].Factor || !variables[2].Factor {
		t.Errorf("got %+v, %v", variables, err)
	}
}

func TestModelErrors(t *testing.T) {
	for source, want := range map[string]string{
		"y ~ a^2": "write I(a^2)", "y ~ a / b": "I(…)", "y ~ 2": "cannot be a term", "y ~ a + y": "both sides",
		"Surv(t, e) ~ a": "`time` and `event`", "a + strata(g)": "input `strata`",
		"y ~ a + factor(a):b": "with and without factor", "y ~ a*b*c*d*e*f*g*h*i*j*k": "more than 1024 terms",
	} {
		if _, _, err := expand(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", source, err, want)
		}
	}
}

func TestArithmeticInAModelIsRefused(t *testing.T) {
	for source, isRefused := range map[string]bool{
		"y ~ b + a*a": true, "y ~ a + log(a):log(a)": true, "y ~ g + post - pre": true, "post - pre": true,
		"post - pre ~ g": false, "y ~ . - id": false, "y ~ a*b - b": false, "y ~ a - 1": false, "y ~ a*b - a:b": false, "y ~ I(a*a) + I(a - b)": false,
		"y ~ a + (a - 1 | id)": false,
	} {
		model, err := ParseModel(source, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		if err := model.CheckArithmetic(); (err != nil) != isRefused {
			t.Errorf("%s gives %v", source, err)
		}
	}
}
