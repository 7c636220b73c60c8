package trace

import (
	"strings"
	"sync"
)

// meanings has a line for each thing that prose and data name differently: the words of prose, and then those of data.
const meanings = `women woman girls females mothers: female f women fem
men man boys males fathers: male m men
women woman girls men man boys male female gender sex: sex gender
omitted omitting omission leaving removing dropping: leave loo
prediction: pi pred
predicted fitted expected: pred predicted fit expected
died mortality death deaths dead: deaths events dead died
studies trials experiments comparisons: k studies
egger eggers: regtest asymmetry
schooling: education
unadjusted crude univariable univariate raw: unadjusted crude univariable
adjusted adjustment adjusting multivariable multivariate controlling: adjusted multivariable full
overall total whole entire full pooled all combined: overall total all full pooled sum
participants patients respondents subjects people records observations sample: n nobs obs
complete analysed analyzed remained remaining leaving: complete analysed nobs observations
missing incomplete excluded: missing na deleted dropped excluded
validation held holdout: test valid
derivation development training: train
baseline before initial initially start beginning: baseline pre first start initial 0
after end final finally: post last end final
control controls placebo untreated: control placebo ctrl
treated treatment intervention: treatment trt tx
highest largest longest greatest strongest most peak: max
lowest smallest shortest least weakest earliest: min
without no non never not: no false non none
interaction modification moderation moderated: interaction
correlation correlated: cor r rho
difference gap differed contrast: diff gap contrast
older elderly younger aged: age
income earnings earn pay: income wage earnings
black white hispanic ethnicity ethnic: race ethnicity
reliability consistency: alpha omega
heterogeneity: q tau i2
likelihood: lr lrt loglik ll
decade decades: 10
doubling doubled: log log2
children child: kids
follow: fu
person: pyrs py
quadratic squared curvature: sq 2 quad
change changed: delta diff chg pct
gain increase rise: gain change
reduction reduced: reduction change
range ranged: min max
varied variation: sd stddev variance
median: 50
validation: val
error: se err
bias: error
one first: 1
two second: 2
three third: 3
four fourth: 4
five fifth: 5
six sixth: 6
seven: 7
eight: 8
nine: 9
ten: 10`

var thesaurus = sync.OnceValue(func() map[string][]string {
	names := map[string][]string{}
	for line := range strings.Lines(meanings) {
		prose, data, _ := strings.Cut(line, ":")
		for word := range strings.FieldsSeq(prose) {
			names[word] = append(names[word], strings.Fields(data)...)
		}
	}
	return names
})

// synonyms gives the names that data have for a word of prose.
func synonyms(word string) []string { return thesaurus()[word] }
