package quantity

import "testing"

func TestHeadingsNameTheirQuantities(t *testing.T) {
	for want, headings := range map[Kind][]string{
		SE:         {"std.error", "Std. Err.", "se(coef)", "lfcSE", "Est.Error"},
		P:          {"Pr(>|t|)", "P>|z|", "p.value", "Sig.", "p adj"},
		Lower:      {"conf.low", "lower 95% CI", "[0.025", "2.5 %", "ratio_low", "asymp.LCL", "0.95LCL", "ci_2.5", "lo95"},
		Estimate:   {"log_hr", "ln(odds ratio)", "AME", "log odds ratio", "Average marginal effect"},
		Count:      {"low_n", "No. Observations", "n.risk", "n_auc", "Number of observations"},
		SD:         {"sd1"},
		Mean:       {"age_mean", "mean in group F", "time_min_mean"},
		Median:     {"50%", "Q0.5"},
		Index:      {"ICC1", "ρ²", "root mean squared error"},
		Ratio:      {"exp(coef)", "mOR", "Haz. ratio", "OR"},
		Statistic:  {"t.ratio", "F value", "X-squared", "approx F", "welch_t"},
		EffectSize: {"d_F_minus_M"},
		Unknown:    {"Treatment B", "Vitamin D", "weight", "h=3", "life_h", "T_out", "sexM", "Very Low", "B10 (h)", "90%"},
	} {
		for _, heading := range headings {
			if got := OfHeading(heading).Kind; got != want {
				t.Errorf("%q is of kind %d, want %d", heading, got, want)
			}
		}
	}
}
