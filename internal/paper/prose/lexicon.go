package prose

import (
	"slices"
	"strings"
	"sync"

	"mkreport/internal/paper/reported"
)

// role is the part that a word, and the term that it starts, plays in a result.
type role uint8

const (
	statistic role = iota + 1
	pValue
	notSignificant
	degreesOfFreedom
	secondDegrees // the denominator's, given apart
	sampleSize
	sphericity // the ε of a repeated-measures correction
	estimate
	standardError
	interval
	proportion
	remark   // a statement on how p was found
	rival    // a value that a following p may be about: I² = 45%, P = .12
	position // x or y, after which z is a coordinate
	aside    // any other name with a value

	numberWord
	qualifier   // a word that may stand within a result
	conjunction // one that may, but only before a part such as p
	cue         // one that only colours its sentence
)

// sense is what a phrase means.
type sense struct {
	role     role
	family   reported.Family
	scale    reported.Scale
	remarks  reported.Remarks
	doubtful bool // the phrase often means something else
}

// vocabulary lists phrases, as patterns of [cursor.phrase], by their sense.
var vocabulary = []struct {
	sense
	phrases string
}{
	{sense{role: statistic, family: reported.Student}, "t|t welch|t student|t paired|t contrast|t diff|t obs|t stat"},
	{sense{role: statistic, family: reported.Fisher}, "f|f change|f inc|f obs|f interaction|f approx"},
	{sense{role: statistic, family: reported.ChiSquared}, "χ 2|χ|Χ 2|x 2|x squared|x square|χ squared|χ square|chi 2|chi square|chi squared|chi sq|chi sq.|chi|c 2|v 2|w 2|ᵡ 2|" +
		"g 2|g squared|g square|LRT|LR|likelihood ratio|score (logrank)|K squared|L 2|deviance"},
	{sense{role: statistic, family: reported.Wald}, "wald"},
	{sense{role: statistic, family: reported.Lettered}, "G|H|Q|Q b|Q w|Q m|Q e|Q t|Q between|Q within|Q total|Q bet|Q model|Q residual"},
	{sense{role: statistic, family: reported.Normal}, "z|z obs|z stat"},
	{sense{role: statistic, family: reported.Pearson}, "r|r pb|r partial|r p|r pearson"},
	{sense{role: statistic, family: reported.Spearman}, "r s|ρ|rho|r spearman|r rho"},

	{sense{role: pValue}, "p|pr|prob|sig|sig.|p two tailed|p unc|p uncorrected|p uncorr"},
	{sense{role: pValue, remarks: reported.OneTailed}, "p one tailed|p one sided|p 1 tailed"},
	{sense{role: pValue, remarks: reported.Corrected}, "p adj|p.adj|p adjusted|p corr|p corrected|p tukey|p scheffe|p FWE"},
	{sense{role: pValue, remarks: reported.Stepwise}, "p holm|p FDR|p BH"},
	{sense{role: pValue, remarks: reported.Bonferroni}, "p bonf|p bonferroni"},
	{sense{role: pValue, doubtful: true}, "ps|p's|p values|p trend|p interaction|p het|p heterogeneity|p perm|p exact"},
	{sense{role: notSignificant}, "ns|n.s.|n.s|n. s.|not significant|non significant"},

	{sense{role: degreesOfFreedom}, "df|d.f.|d.f|d. f.|dof|degrees of freedom|df 1 =|df n|num df|df num|ν|gl|ddl"},
	{sense{role: secondDegrees}, "df 2 =|df d|denom df|den df|df den|df error"},
	{sense{role: sampleSize}, "n"},
	{sense{role: sphericity}, "ε|epsilon|ε GG|ε HF"},
	{sense{role: standardError}, "se|s.e.|s.e|SE b|SE β|standard error|std. error|std. err.|std error"},
	{sense{role: interval}, "CI|wald CI|CIs|C.I.|CL|IC|KI|ci|confidence interval|confidence intervals|confidence limits|conf. interval"},
	{sense{role: interval, doubtful: true}, "CrI|credible interval|HDI|HPD|HPDI|UI|uncertainty interval|BCa CI|bootstrap CI|bootstrapped CI"},

	{sense{role: estimate, scale: reported.Ratio}, "OR|O.R.|aOR|cOR|mOR|uOR|cHR|HR|aHR|sHR|RR|aRR|IRR|aIRR|PR|aPR|SIR|SMR|ORadj|HRadj|exp(b)|exp(β)|" +
		"odds ratio|hazard ratio|hazards ratio|risk ratio|rate ratio|prevalence ratio|relative risk|relative hazard"},
	{sense{role: estimate, scale: reported.Difference}, "difference|difference in means|difference of means|diff|MD|WMD|SMD|RD|M diff|M difference|log odds ratio|log OR|ln OR|log HR|log odds|relative risk reduction"},
	{sense{role: estimate, scale: reported.Coefficient}, "b|β|γ|beta|estimate|est.|coefficient|coef|coef.|coeff|slope"},
	{sense{role: estimate, scale: reported.EffectSize}, "d|d z|d av|g"},
	{sense{role: rival, family: reported.ChiSquared}, "I 2|τ 2|tau 2"}, // their test is Q
	{sense{role: rival, family: reported.Normal}, "U|W|τ|tau"},
	{sense{role: rival}, "RMSEA"},
	{sense{role: position}, "x|y"},
	{sense{role: aside}, "η 2 p|η p 2|η 2 g|η g 2|η 2|ω 2 p|ω p 2|eta 2 p|n 2 p|h 2 p|R 2|M|SD|mean|MS error|MS within|bayes factor"},

	{sense{role: remark, remarks: reported.OneTailed}, "one tailed|one tail|one sided|single tailed|single sided|1 tailed|1 sided|1 tail|right tailed|left tailed|upper tailed|lower tailed|directional test"},
	{sense{role: remark, remarks: reported.TwoTailed}, "two tailed|two tail|two sided|2 tailed|2 sided|2 tail|non directional"},
	{sense{role: remark, remarks: reported.Bonferroni}, "bonferroni"},
	{sense{role: remark, remarks: reported.Stepwise}, "holm|hochberg|benjamini|FDR|false discovery rate|sidak|šidák|Šidák|Šídák"},
	{sense{role: remark, remarks: reported.Corrected}, "tukey|scheffe|scheffé|dunnett|games howell|FWE|family wise|multiple comparisons|multiple testing|multiplicity"},
	{sense{role: remark, remarks: reported.NonSpherical}, "greenhouse geisser|huynh feldt|GG|HF corrected|sphericity"},
	{sense{role: remark, remarks: reported.OtherMethod | reported.ExactTest}, "exact"},
	{sense{role: remark, remarks: reported.OtherMethod}, "pseudo|kolmogorov|smirnov"},
	{sense{role: remark, remarks: reported.OtherMethod | reported.Resampled}, "permutation|permutations|permanova|randomization test|randomisation test|monte carlo|simulated p|bootstrap|bootstrapped"},
	{sense{role: remark, remarks: reported.OtherMethod | reported.Equivalence}, "noninferiority|non inferiority|equivalence|TOST"},

	{sense{role: numberWord}, strings.Join(numberWords[:], "|")},
	{sense{role: cue}, oneSidedInR},
	{sense{role: cue, remarks: reported.Universal}, "all tests|all p|all reported|all statistical|all analyses|all comparisons|all hypotheses|throughout|tests were|values are|values were"},
	{sense{role: cue, remarks: reported.Threshold}, "considered|regarded|deemed|threshold|set at|significance level|level of significance|denotes|denote|was accepted|was defined|was taken"},
	{sense{role: cue, remarks: reported.OfCoefficients}, "coefficients|coefficient|betas|beta|β|estimates|weights"},
	{sense{role: qualifier, remarks: reported.TTest}, "t test|t tests|anova|analysis of variance"},
	{sense{role: qualifier, remarks: reported.CountsTest}, "chi square|chi squared|chi 2|χ 2|x 2 test|fisher"},
	{sense{role: qualifier, remarks: reported.RankTest}, "mann whitney|wilcoxon|kruskal|KW|MWU|rank sum|non parametric|U test"},
	{sense{role: cue, remarks: reported.RankTest}, "log rank"},
	{sense{role: qualifier, remarks: reported.Modelled}, "paired|ancova"},
	{sense{role: cue, remarks: reported.Inferential}, "significantly|significance|association|differ|differed"},
	{sense{role: cue, remarks: reported.Inferential | reported.Correlational}, "correlated|correlation|correlations|correlate|correlates"},
	{sense{role: cue, remarks: reported.Repeated}, "repeated measure|repeated measures|within subject|within subjects"},
	{sense{role: cue, remarks: reported.Paired}, "cross over|split mouth"},
	{sense{role: cue, remarks: reported.Headcount}, "group|arm|condition|female|females|women|girls"},
	{sense{role: cue, remarks: reported.Headcount | reported.Allocation}, "randomly|randomized|randomised|allocated|assigned|divided|excluded|withdrew|dropped out|failed to|discontinued"},
	{sense{role: cue, remarks: reported.Headcount | reported.Powered}, "power|sample size"},
	{sense{role: cue, remarks: reported.Headcount | reported.Aged}, "age|ages|aged"},
	{sense{role: cue, remarks: reported.Weighted}, "weighted|kaplan|actuarial|cumulative|year OS|year PFS|year survival|year overall survival"},
	{sense{role: qualifier, remarks: reported.Standardised}, "standardized|standardised"},
	{sense{role: qualifier, remarks: reported.Inferential}, "significant|effect|associated"},
	{sense{role: qualifier}, "partial|generalized|generalised|eta|omega|squared|size|cohen|hedges|cramer|cramér|wilks|pillai|trace|pearson|spearman|welch|student|sobel|" +
		"wald|yates|mean|adjusted|adj|adj.|corrected|uncorrected|unadjusted|correction|adjustment|observed|test|a|an|the|asymp.|asymptotic|HSD"},
	{sense{role: conjunction}, "and|with|on|in|by|for|after|using|which|was|is|statistically|giving|yielding|corresponding|to"},
}

type entry struct {
	pattern string
	sense
}

// lexicon finds the phrases that can start with a word, in lower case. The
// longest come first.
var lexicon = sync.OnceValue(func() map[string][]entry {
	index := map[string][]entry{}
	for _, group := range vocabulary {
		for pattern := range strings.SplitSeq(group.phrases, "|") {
			// The words of a phrase may be run together, so each join gives a key.
			key := ""
			for c := (cursor{text: pattern}); ; c.at++ {
				word := c.letters()
				if word == "" && key != "" {
					break
				}
				key += string(lower(nil, word))
				index[key] = append(index[key], entry{pattern, group.sense})
				if c.ahead(0) != ' ' || key == "" {
					break
				}
			}
		}
	}
	for _, entries := range index {
		slices.SortStableFunc(entries, func(a, b entry) int { return len(b.pattern) - len(a.pattern) })
	}
	return index
})

// lower appends word with its ASCII letters in lower case.
func lower(to []byte, word string) []byte {
	for i := range len(word) {
		b := word[i]
		if isASCIILetter(b) {
			b |= 0x20
		}
		to = append(to, b)
	}
	return to
}

// lookUp returns the phrases that can start with a word. Those that start with
// a digit are under the empty word.
func lookUp(word string) []entry {
	var buffer [24]byte
	if len(word) > len(buffer) {
		return nil
	}
	return lexicon()[string(lower(buffer[:0], word))]
}

// remarksIn returns what the words of a p-value's label say.
func remarksIn(label string) reported.Remarks {
	found := remarksOf(label, remark)
	label = strings.ToLower(label)
	if strings.Contains(label, "adj") && !strings.Contains(label, "unadj") || strings.Contains(label, "corrected") && !strings.Contains(label, "uncorrected") {
		found |= reported.Corrected
	}
	return found
}
