package quantity

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mkreport/internal/base/lazy"
)

// spellings lists the names of each quantity, in lower case and without spaces
// or punctuation. Those after a bar are also ordinary words or letters.
var spellings = [...]struct {
	Name
	words string
}{
	{Name{Unknown, ""}, "sensitivityanalysis sensitivityanalyses"},
	{Name{Estimate, ""}, "estimate estimates pred est estim coef coeff coefficient coefficients beta slope difference diff meandiff meandifference md wmd dydx ate att intercept marginaleffect averagemarginaleffect averagemarginaleffects averagetreatmenteffect ame stdall stdlv logor logrr loghr logodds logoddsratio logoddsratios logfc log2fc lfc log2foldchange | b effect"},
	{Name{Ratio, ""}, "ratio ratios oddsratio hazardratio hazratio riskratio rateratio relativerisk aor ahr arr irr ror prr smr rr hr expcoef expest expb foldchange | or pr"},
	{Name{Count, ""}, "count counts freq frequency nevent nrisk atrisk nlvls events observed npar | k number no total cases deaths patients participants"},
	{Name{Count, "n"}, "nobs nrow observations noobservations numberofobs numberofobservations ntotal numobs samplesize | n obs"},
	{Name{Share, ""}, "percent percentage pct perc prop proportion frac fraction share prevalence prev probability probabilities | rate prob pc"},
	{Name{Mean, ""}, "mean means average averaged averages avg geomean emmean lsmean | m margin"},
	{Name{Median, ""}, "median medians mdn med p50 q50"},
	{Name{Correlation, ""}, "correlation correlations intercorrelations cor corr rho rvalue pearsonr spearman kendallstau | r rs"},
	{Name{EffectSize, ""}, "cohend cohensd cohens hedges hedgesg smd cliffsdelta effectsize dz | d g es"},
	{Name{Index, "r2"}, "r2 r2m r2c rsquared rsquare rsq rsqu prsquared rho2 rhosquare rhosquared mcfadden nagelkerke"},
	{Name{Index, "i2"}, "i2 isquared"},
	{Name{Index, "h2"}, "h2"},
	{Name{Index, ""}, "proportionofvariance proportionvar propvar varexplained varianceexplained explainedvariance"},
	{Name{Index, "eta2"}, "eta2 etap2 eta2p etag2 eta2g etasq etasquared pes ges np2 ng2 omega2"},
	{Name{Index, "alpha"}, "alpha cronbach cronbachs"},
	{Name{Index, "omega"}, "omega"},
	{Name{Index, "kmo"}, "kmo"},
	{Name{Index, "kappa"}, "kappa"},
	{Name{Index, "icc"}, "icc icc1 icc2 icc3 icc21 icc31 intraclustercorrelation intraclasscorrelation intraclasscorrelationcoefficient"},
	{Name{Index, "auc"}, "auc auroc areaunderthecurve areaundercurve areaunderroccurve concordance cstatistic cindex"},
	{Name{Index, "aic"}, "aic aicc daic deltaaic deltaaicc"},
	{Name{Index, "bic"}, "bic"},
	{Name{Index, "loglik"}, "loglik loglikelihood logl llf logpseudolikelihood"},
	{Name{Index, "deviance"}, "deviance residdev"},
	{Name{Index, "rmse"}, "rmse rootmse rootmeansquareerror rootmeansquarederror"},
	{Name{Index, "mae"}, "mae meanabsoluteerror"},
	{Name{Index, "mape"}, "mape meanabsolutepercentageerror"},
	{Name{Index, "accuracy"}, "accuracy | acc"},
	{Name{Index, "sensitivity"}, "sensitivity | sens"},
	{Name{Index, "specificity"}, "specificity | spec"},
	{Name{Index, "ppv"}, "ppv pospredvalue positivepredictivevalue"},
	{Name{Index, "npv"}, "npv negpredvalue negativepredictivevalue"},
	{Name{Index, "f1"}, "f1score f1macro macrof1 f1micro microf1 f1weighted weightedf1"},
	{Name{Index, "mcc"}, "mcc"},
	{Name{Index, "logloss"}, "logloss"},
	{Name{Index, "brier"}, "brier"},
	{Name{Index, "skewness"}, "skew skewness"},
	{Name{Index, "kurtosis"}, "kurt kurtosis"},
	{Name{Index, "tli"}, "tli"},
	{Name{Index, "srmr"}, "srmr"},
	{Name{Index, "vif"}, "vif gvif varianceinflationfactor varianceinflationfactors"},
	{Name{Index, "rmsea"}, "rmsea"},
	{Name{Index, "cfi"}, "cfi"},
	{Name{Index, "squares"}, "sumsq sumofsq sumofsqs meansq sumofsquares meansquare meansquarederror mse rss | ss ms"},
	{Name{Variance, ""}, "variance var tau2 sigma2"},
	{Name{Statistic, ""}, "statistic statistics stat wald durbinwatson jarquebera | dw"},
	{Name{Statistic, "t"}, "tvalue tval tratio tstat tstatistic zvalue zval zratio zstat | t z"},
	{Name{Statistic, "f"}, "fvalue fratio fstat fstatistic approxf | f"},
	{Name{Statistic, "chi2"}, "chi2 chisq chisquare chisquared xsquared chibar2 qe qm | lrt x2 q h g2"},
	{Name{Statistic, "w"}, "| w u"},
	{Name{Minimum, ""}, "min minimum"},
	{Name{Maximum, ""}, "max maximum"},
	{Name{FirstQuartile, ""}, "q1 q25 p25 1q 1stqu lowerquartile"},
	{Name{ThirdQuartile, ""}, "q3 q75 p75 3q 3rdqu upperquartile"},
	{Name{DF, ""}, "df df1 df2 dof ddof1 ddof2 numdf dendf ndf ddf qmdf qedf degreesoffreedom | parameter"},
	{Name{SD, ""}, "sd stddev stdev stddeviation standarddeviation standarddeviations residualstandarderror | std"},
	{Name{SE, ""}, "se sem sed stderr stderror standarderror standarderrors esterror bse"},
	{Name{Interval, ""}, "ci cis cri hdi hpd ci95 confint interval intervals intervalran intervalranged confidenceinterval conf | ui"},
	{Name{Quartiles, ""}, "iqr interquartilerange"},
	{Name{Range, ""}, "range ranged ranges ranging ran varied"},
	{Name{Lower, ""}, "lcl lcb 95lcl llci lowerci q025 q05 lci95 lci lwr conflow cilow cilower cilo lower95 lowerlimit lowerbound lowercl l95 lo95 lo90 low95 lcl95 | lower low lo lb ll"},
	{Name{Upper, ""}, "ucl ucb 95ucl ulci upperci q975 q95 uci95 uci upr confhigh cihigh ciupper cihi upper95 upperlimit upperbound uppercl u95 hi95 hi90 up95 high95 ucl95 | upper high hi ub ul"},
	{Name{P, ""}, "pvalue pvalues pval prt prw prz prf prchi prchi2 prchisq probf probchi2 qp qmp qep lrtp asymptoticsignificance | p ps pv sig significance"},
	{Name{P, "adjusted"}, "padj padjusted adjustedp adjp fdr qvalue"},
}

type entry struct {
	Name
	isAmbiguous bool
}

var lexicon = sync.OnceValue(func() map[string]entry {
	entries := map[string]entry{}
	for _, s := range spellings {
		isAmbiguous := false
		for word := range strings.FieldsSeq(s.words) {
			isAmbiguous = isAmbiguous || word == "|"
			entries[word] = entry{s.Name, isAmbiguous}
		}
	}
	return entries
})

var symbols = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("^{2}", "2", "^2", "2", "²", "2", "_{p}", "p", "_{G}", "g", "ₚ", "p", "'", "", "’", "", "%", " percent ",
		"pH", "ph", "Ms ", "M ", "SDs", "SD", "s.e.m.", "se ", "i.q.r.", "iqr ", "c.i.", "ci ", "s.e.", "se ", "S.E.", "se ", "s.d.", "sd ", "S.D.", "sd ", "d.f.", "df ", "C.I.", "ci ",
		"χ", "chi", "Χ", "chi", "β", "beta", "α", "alpha", "η", "eta", "τ", "tau", "ρ", "rho", "κ", "kappa", "ω", "omega", "σ", "sigma", "Δ", "delta", "∆", "delta")
})

// Words cuts a name or a sentence into words in lower case. It spells out Greek
// letters, and parts "meanAge" and "mean_age" alike.
func Words(text string) []string {
	text = symbols().Replace(text)
	var words []string
	start, previous := 0, ' '
	for at, r := range text + " " {
		isPart := unicode.IsLetter(r) || unicode.IsDigit(r)
		if !isPart || unicode.IsUpper(r) && unicode.IsLower(previous) {
			if unicode.IsLetter(previous) || unicode.IsDigit(previous) {
				words = append(words, strings.ToLower(text[start:at]))
			}
			start = at
		} else if !unicode.IsLetter(previous) && !unicode.IsDigit(previous) {
			start = at
		}
		previous = r
	}
	return words
}

// Found is a name among some words.
type Found struct {
	Name
	From, To int // its words
	// IsAmbiguous marks a letter or a common word, such as "t" or "lower".
	IsAmbiguous bool
}

// Find lists the names among some words, taking the longest at each place.
func Find(words []string) (found []Found) {
	const longest = 4
	for from := 0; from < len(words); from++ {
		for to := min(len(words), from+longest); to > from; to-- {
			if e, ok := lexicon()[strings.Join(words[from:to], "")]; ok && (to == from+1 || isPrefix(words[from], words[from+1])) {
				found = append(found, Found{e.Name, from, to, e.isAmbiguous})
				from = to - 1
				break
			}
		}
	}
	for i := len(found) - 1; i >= 0; i-- {
		switch f := found[i]; {
		case f.From == 0:
		case f.Kind == Share && IsLevel(words[f.From-1]): // the per cent of "95% CI"
			found = slices.Delete(found, i, i+1)
		case f.Kind == Ratio && (words[f.From-1] == "log" || words[f.From-1] == "ln"):
			found[i].Kind, found[i].From = Estimate, f.From-1
		}
	}
	return found
}

// isPrefix reports whether a word can start a name of several. A stray letter, as in "mg/dL, CI", cannot.
func isPrefix(word, next string) bool {
	return len(word) > 1 || strings.Trim(word, "ptzfrcxin") == "" && len(next) > 1
}

// IsLevel reports whether digits are a customary level of confidence.
func IsLevel(digits string) bool {
	return digits == "95" || digits == "90" || digits == "99" || digits == "89" || digits == "80"
}

// unit ends a heading such as "Mass (g)".
var unit = lazy.Regexp(`[\pL\d](?: \(|, )(?:[dghmt]|ms|min)\)?$`)

// numbered lists the names that a digit may follow.
var numbered = []string{"n", "mean", "sd", "se", "median", "estimate"}

// isNoName reports whether a letter or a common word among a heading's words names no quantity: it is
// a level ("h=3", "Very low"), a unit ("life_h"), a temperature ("T_out") or a part of a word ("sexM").
func isNoName(heading string, words []string, place int) bool {
	word := words[place]
	if place == 1 && slices.Contains([]string{"very", "fairly", "too", "moderately"}, words[0]) {
		return true
	}
	parts := strings.FieldsFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	isJoined := len(word) == 1 && !slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, word) })
	isUnit := place > 0 && (word == "h" || word == "g") && strings.HasSuffix(heading, word)
	return isJoined || isUnit || strings.Contains(heading, "=") || word == "t" && strings.Contains("_"+heading+"_", "_T_")
}

// InHeading lists the names in a heading such as "Mean (SD)". A letter or common
// word counts only at either end of it.
func InHeading(heading string) []Found {
	words := Words(heading)
	for i, word := range words {
		// A digit may number the groups, as in "sd1" and "sd2".
		if stem := strings.TrimRight(word, "012"); len(word) == len(stem)+1 && slices.Contains(numbered, stem) {
			words[i] = stem
		}
	}
	return slices.DeleteFunc(Find(words), func(f Found) bool {
		if f.IsAmbiguous && len(words) > 1 && f.Kind != Count && f.Kind != P && isNoName(heading, words, f.From) {
			return true
		}
		// The last letter of "Treatment B" and "Vitamin D" is no symbol.
		if last := len(heading) - 1; f.From == len(words)-1 && last > 2 && heading[last-1] == ' ' && unicode.IsUpper(rune(heading[last])) && f.Kind != P && f.Kind != Count {
			return true
		}
		// The minutes of "time_min_mean" are no minimum, and "n_auc" is a count.
		if f.Kind == Minimum && f.From > 0 && f.To == len(words)-1 && slices.Contains(numbered, words[f.To]) || f.Kind == Index && f.From == 1 && words[0] == "n" {
			return true
		}
		if f.From > 0 && f.To == len(words) && unit().MatchString(heading) {
			return true
		}
		return f.IsAmbiguous && f.From > 0 && f.To < len(words) && f.Kind != P && (f.Kind != Ratio || !strings.Contains(heading, "OR")) && (f.Kind != Count || words[f.To] != "percent")
	})
}

// percentiles names the columns that are headed by a percentage or a probability.
var percentiles = [...]struct {
	heading string
	Kind
}{
	{"2.5", Lower}, {"0.025", Lower}, {"97.5", Upper}, {"0.975", Upper},
	{"Q0.25", FirstQuartile}, {"Q0.5", Median}, {"Q0.75", ThirdQuartile},
	{"0%", Minimum}, {"25%", FirstQuartile}, {"50%", Median}, {"75%", ThirdQuartile}, {"100%", Maximum},
}

// OfHeading returns the one quantity that a column with this heading holds.
// In a heading of several lines, the last line decides if it names one.
func OfHeading(heading string) Name {
	if at := strings.LastIndexByte(heading, '\n'); at >= 0 {
		return cmp.Or(OfHeading(heading[at+1:]), OfHeading(strings.ReplaceAll(heading, "\n", " ")))
	}
	bare := strings.Trim(heading, "[]XQqci_. ")
	for _, p := range percentiles {
		if rest, ok := strings.CutPrefix(bare, p.heading); ok && strings.Trim(rest, " %") == "" || strings.EqualFold(heading, p.heading) {
			return Name{Kind: p.Kind}
		}
	}
	found := InHeading(heading)
	if len(found) == 0 || len(bare) > 1 && strings.Trim(bare, "0123456789.") == "%" { // some other percentile
		return Name{}
	}
	rank := func(f Found) int {
		// A bare letter yields to a word. "Lower" is a limit at the end of a heading, or before "CI".
		isLimit := (f.Kind == Lower || f.Kind == Upper) && (f == found[len(found)-1] || found[len(found)-1].Kind == Interval)
		switch {
		case !f.IsAmbiguous || isLimit || f.Kind == P || f.Kind == Ratio && strings.Contains(heading, "OR"):
			return 2*int(Kinds) + int(f.Kind)
		case f.Kind == Count, f.Kind == SD:
			return int(Kinds)
		}
		return -f.From
	}
	return slices.MaxFunc(found, func(a, b Found) int { return rank(a) - rank(b) }).Name
}
