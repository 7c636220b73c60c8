package study

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"mkreport/internal/base/nearest"
	"mkreport/internal/report/method/catalogue"
)

// otherWords pairs what newcomers write with a key that they may mean.
var otherWords = [...][2]string{
	{"step", "by"}, {"group", "by"}, {"colour", "by"}, {"color", "by"}, {"width", "size"}, {"height", "size"}, {"start", "from"}, {"end", "to"}, {"stop", "to"},
	{"path", "file"}, {"filter", "where"}, {"mutate", "derive"}, {"data", "table"}, {"dataset", "data"}, {"datasets", "data"},
	{"type", "kind"}, {"formula", "model"}, {"formula", "define"}, {"formula", "value"}, {"title", "caption"},
	{"rounded", "printed"}, {"expected", "printed"}, {"reported", "printed"}, {"plots", "figures"}, {"checks", "claims"},
	{"by", "on"}, {"by", "group"}, {"merge", "join"}, {"arrange", "sort"}, {"order", "sort"}, {"pivot_longer", "longer"}, {"pivot_wider", "wider"},
}

// keyAdvice completes the message about an unknown key.
func keyAdvice(name string, keys []string) string {
	for _, words := range otherWords {
		if words[0] == name && slices.Contains(keys, words[1]) {
			return fmt.Sprintf("; did you mean %q?", words[1])
		}
	}
	if slices.Contains([]string{"absorb", "fixed_effects", "fe"}, name) && slices.Contains(keys, "model") {
		return "; fixed effects are terms of the model, as in y ~ x + factor(firm)"
	}
	return nearest.Advice(name, keys)
}

// otherMethods pairs the names that other programs give to methods with what to write here.
var otherMethods = [...][2]string{
	{"lm ols linear regress regression linear_regression feols reghdfe ancova", "glm"},
	{"logistic logit logistic_regression", "glm, with family: binomial"},
	{"probit", "glm, with family: binomial and link: probit"},
	{"poisson", "glm, with family: poisson"},
	{"lmer glmer lme lmm glmm", "mixed"},
	{"aov aov_ez rm_anova repeated_measures", "anova"},
	{"emmeans margins posthoc tukey", "means"},
	{"survfit survdiff logrank log_rank km", "kaplan_meier"},
	{"rma meta metan", "meta_analysis"},
	{"chisq chi2 chi_square chisq_test", "independence"},
	{"wilcoxon mann_whitney kruskal_wallis", "rank_test"},
	{"table1 describe descriptives tbl_summary", "summary"},
}

// methodAdvice completes the message about an unknown method.
func methodAdvice(name string) string {
	for _, other := range otherMethods {
		if slices.Contains(strings.Fields(other[0]), strings.ToLower(name)) {
			return "; write " + other[1]
		}
	}
	if _, ok := nearest.Find(name, catalogue.Names()); ok {
		return nearest.Advice(name, catalogue.Names())
	}
	return "; `mkreport methods` lists them"
}

// mappingAdvice says how to make a mapping of something else.
func mappingAdvice(n *yaml.Node, example string) string {
	switch {
	case n.Kind == yaml.SequenceNode && n.Style != yaml.FlowStyle && n.Content[0].Kind == yaml.MappingNode:
		return "leave out the dashes"
	case n.Style == 0 && strings.Contains(n.Value, ":"):
		return "a space must follow each colon"
	}
	return "write it as in " + example
}

// sectionExample shows the form of a section that defines names.
func sectionExample(section string) string {
	return section + ": " + map[string]string{
		"data": "{trial: {file: trial.csv}}", "values": "{n: 529}", "each": "{place: trial.hospital}",
		"analyses": "{fit: {method: summary, data: trial}}",
	}[section]
}

// lacksName reports whether a section holds one definition's keys, where it
// should hold names.
func lacksName(section string, pairs []pair) bool {
	has := func(key string) bool { n := find(pairs, key); return n != nil && n.Kind == yaml.ScalarNode }
	return section == "analyses" && has("method") || section == "data" && (has("file") || has("csv"))
}
