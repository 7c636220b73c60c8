package grouped

import (
	"slices"
	"strings"

	"mkreport/internal/report/method"
	"mkreport/internal/report/method/fitted"
	"mkreport/stats/meta"
	"mkreport/stats/model"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// MetaAnalysis is the method meta_analysis.
var MetaAnalysis = fitted.WithOneAtATime(method.Method{
	Name:    "meta_analysis",
	Title:   "Meta-analysis",
	Doc:     "Pools studies, each of which gives an estimate, two counts of events, or two means.",
	Example: "{method: meta_analysis, data: d, estimate: y, se: dose}",
	Inputs: []method.Input{
		method.DataInput,
		{Name: "label", Kind: method.Column, Doc: "each study's name"},
		{Name: "estimate", Kind: method.Column, Aggregate: true, Doc: "its estimate; of a ratio, the logarithm"},
		{Name: "se", Kind: method.Column, Doc: "the standard error of that"},
		{Name: "events1", Kind: method.Column, Aggregate: true, Doc: "or the treated arm's events"},
		{Name: "mean1", Kind: method.Column, Aggregate: true, Doc: "or its mean"},
		{Name: "sd1", Kind: method.Column, Doc: "its SD"},
		{Name: "n1", Kind: method.Column, Doc: "its size"},
		{Name: "events0", Kind: method.Column, Unlike: "events1", Doc: "the control arm's events"},
		{Name: "mean0", Kind: method.Column, Unlike: "mean1", Doc: "its mean"},
		{Name: "sd0", Kind: method.Column, Doc: "its SD"},
		{Name: "n0", Kind: method.Column, Doc: "its size"},
		{Name: "measure", Kind: method.Choice, Choices: method.ChoicesOf(slices.Concat(meta.CountMeasures, meta.MeanMeasures, []meta.Measure{hazardRatio})...), Doc: "how the arms are compared"},
		{Name: "tau2", Kind: method.Choice, Choices: method.ChoicesOf(meta.REML, meta.DerSimonianLaird, meta.None), Default: "reml", Doc: "the estimator of τ²"},
		{Name: "knapp_hartung", Kind: method.Flag, Default: "false", Doc: "whether errors follow the studies' spread"},
		{Name: "model", Kind: method.Model, Doc: "the moderators, as in dose + design"},
		{Name: "by", Kind: method.Column, Doc: "groups of studies, each of which is also pooled apart, and has its own part of the forest"},
		method.LevelInput,
	},
	Outputs: []method.Output{
		{Name: "n", Label: "Studies"},
		method.DroppedOutput,
		{Name: "effect", Label: "Measure", Doc: "RR, OR and so on"},
		{Name: "estimate", Label: "Pooled estimate (for a ratio, its logarithm)", Doc: "without moderators"},
		{Name: "se", Label: "SE"},
		{Name: "low", Label: method.LowerLimit},
		{Name: "high", Label: method.UpperLimit},
		{Name: "p", Label: "*p*"},
		{Name: "ratio", Label: "Pooled ratio"},
		{Name: "ratio_low", Label: method.LowerLimit},
		{Name: "ratio_high", Label: method.UpperLimit},
		{Name: "prediction_low", Label: "{level} prediction interval, from", Doc: "on the scale of estimate"},
		{Name: "prediction_high", Label: "{level} prediction interval, to"},
		{Name: "tau2", Label: `$\tau^2$`},
		{Name: "i2", Label: "$I^2$"},
		{Name: "q", Label: "Cochran's $Q$"},
		{Name: "df_q", Label: "Its degrees of freedom"},
		{Name: "q_p", Label: "*p* of heterogeneity"},
		{Name: "egger_p", Label: "Egger's *p*"},
		{Name: "groups_p", Label: "*p* of a difference between the groups", Doc: "with `by`; from Cochran's Q"},
		{Name: "groups", Label: "The pooled estimate in each group", Doc: "with `by`: group, n, the columns of `coefficients`, tau2, i2", Table: true},
		{Name: "studies", Label: "The studies", Doc: "study, any group, treated, control, estimate, se, low, high, any ratios, weight", Table: true},
		{Name: "coefficients", Label: "Coefficients", Doc: "as in glm", Table: true},
		fitted.TermsOutput,
		fitted.CovarianceOutput,
	},
	Inline: `{{if has . "ratio"}}{{estimate .effect .ratio .ratio_low .ratio_high .p}}{{else if has . "estimate"}}{{estimate .effect .estimate .low .high .p}}` +
		`{{else}}residual *Q*({{.df_q}}) = {{fixed 2 .q}}, {{pvalue .q_p}}{{end}}, *I*² {{if and (defined .i2) (ge .i2 0.995)}}> 99%{{else if and (defined .i2) (gt .i2 0) (lt .i2 0.005)}}< 1%{{else}}= {{percent 0 .i2}}{{end}}`,
	Tables:  []string{"coefficients", "terms", "groups"},
	Figures: metaFigures,
	Run:     runMeta,
})

func runMeta(args *method.Args) (*result.Result, error) {
	r := new(result.Result)
	s, err := readStudies(args, r)
	if err != nil {
		return nil, err
	}
	analysis := meta.Analysis{
		Effects: s.effects, Moderators: s.moderators, Columns: s.variables,
		Estimator: meta.Estimator(args.Choice("tau2")), KnappHartung: args.Flag("knapp_hartung"), Level: args.Float("level"),
	}
	fit, err := analysis.Fit(args.Context)
	if err != nil {
		return nil, err
	}
	fit.Ratio, fit.Response = s.scale.ratio, s.scale.heading
	if fit.Ratio.Name != "" {
		fit.Link = model.Log
	}
	method.CountRows(r, len(s.effects))
	r.About = describeMeta(args, analysis, s.scale)
	r.Add("effect", result.Text(s.scale.symbol))
	if len(s.moderators.Terms) == 0 {
		fit.Coefficients[0].Label = "Pooled"
		addPooled(r, fit, analysis.Estimator)
	}
	r.Add("tau2", result.Float(fit.Tau2)).Add("i2", result.Float(fit.I2))
	r.Add("q", result.Float(fit.Q)).Add("df_q", result.Count(fit.QDF)).Add("q_p", result.PValue(fit.QP))
	r.Explain("there are too few studies to measure heterogeneity")
	r.Add("egger_p", result.PValue(fit.EggerP)).Explain("Egger's test needs more studies, which differ in their errors and estimates")
	if fit.QDF == 0 && analysis.Estimator != meta.None {
		r.Notef("There are too few studies to estimate the variance between them, so the errors leave it out.")
	}
	r.Notes = append(r.Notes, model.Notes(fit.Coefficients)...)
	if s.by != nil {
		if err := addGroups(args, r, analysis, s); err != nil {
			return nil, err
		}
	}
	if args.Wants("studies") {
		r.Add("studies", s.table(fit))
	}
	return r, fitted.Add(args, r, fit.Fit)
}

func describeMeta(args *method.Args, a meta.Analysis, s scale) string {
	about := map[meta.Estimator]string{meta.REML: "Random-effects (REML)", meta.DerSimonianLaird: "Random-effects (DerSimonian–Laird)", meta.None: "Common-effect"}[a.Estimator]
	about += " meta-analysis of the " + strings.ToLower(s.heading[:1]) + s.heading[1:] + fitted.OnTerms(args)
	if a.KnappHartung {
		about += ", with Knapp and Hartung's errors"
	}
	return about
}

func addPooled(r *result.Result, fit *meta.Fit, estimator meta.Estimator) {
	c := fit.Coefficients[0]
	r.Add("estimate", result.Float(c.Estimate)).Add("se", result.Float(c.SE)).Add("low", result.Float(c.Low)).Add("high", result.Float(c.High)).Add("p", result.PValue(c.P))
	if fit.Ratio.Name != "" {
		r.Add("ratio", result.Number(wide.Exp(c.Estimate))).Add("ratio_low", result.Number(wide.Exp(c.Low))).Add("ratio_high", result.Number(wide.Exp(c.High)))
	}
	if estimator != meta.None {
		low, high := fit.Predict(c)
		r.Add("prediction_low", result.Float(low)).Add("prediction_high", result.Float(high))
	}
	r.Explain(c.Problem)
}
