title: How strong is the evidence against independence?
subtitle: Dickey's discussion of Diaconis and Efron (1985), recomputed
abstract: >
  Dickey weighed two famous tables of counts with Bayes factors in place of tail areas.
  Of the {{(verdicts "Table 1′" "Table 2′").total}} numbers that he tabulated,
  {{(verdicts "Table 1′" "Table 2′").matches}} can be reproduced from his captions.
  One caption has two digits of its sample size transposed, and its table was computed from
  the slip. His conclusions stand. The rest of his text, which is algebra, is worked
  here on the same data.
bibliography: refs.bib

# The counts are Tables 1 and 2 of Diaconis and Efron (1985). The printed tables are
# Tables 1′ and 2′ of Dickey (1985), as transcribed.
data:
  eyes: {file: eyes.csv, public: true}
  income:
    file: income.csv
    public: true
    derive: {trend: children * income}
    levels:
      children: {0: "0", 1: "1", 2: "2", 3: "3", 4: 4+}
      income: {0: 0–1, 1: 1–2, 2: 2–3, 3: 3+}
    labels: {children: Children, income: Income}
  printed1: {file: table1.csv, public: true, labels: {ratio: Ratio}}
  printed2: {file: table2.csv, public: true, labels: {ratio: Ratio}}

  two_measures:
    labels: {data: Table, df: D, chi2: χ², p: Tail area, dirichlet: "B, Dirichlet prior", normal: "B, best normal prior"}
    rows:
      - {data: Eye and hair, n: eyes_fit.n, df: eyes_fit.df, chi2: eyes_fit.chi2, p: eyes_fit.p,
         dirichlet: eyes_dirichlet.bayes_factor, normal: eyes_normal.max_bayes_factor}
      - {data: Income, n: income_fit.n, df: income_fit.df, chi2: income_fit.chi2, p: income_fit.p,
         dirichlet: income_dirichlet.bayes_factor, normal: income_normal.max_bayes_factor}

  conditioning:
    text: [prior]
    labels: {constraint: Independence means, prior: Null prior ∝, factor: Bayes factor}
    rows:
      - {constraint: a difference of 0, prior: "1", factor: borel.difference}
      - {constraint: a log ratio of 0, prior: p, factor: borel.log_ratio}
      - {constraint: a log odds ratio of 0, prior: p(1 − p), factor: borel.log_odds}

  plans:
    from: eyes_dirichlet.plans
    derive: {income: "income_dirichlet.plans[fixed].bayes_factor"}
    select: [fixed, bayes_factor, income]
    labels: {fixed: Fixed by the design, bayes_factor: Eye and hair, income: Income}

  split:
    labels: {data: Table, whole: Bayes factor, margins: From the margins, rest: From the rest}
    rows:
      - {data: Eye and hair, whole: eyes_dirichlet.bayes_factor, margins: eyes_dirichlet.margin_factor, rest: eyes_dirichlet.conditional_factor}
      - {data: Income, whole: income_dirichlet.bayes_factor, margins: income_dirichlet.margin_factor, rest: income_dirichlet.conditional_factor}

  structures:
    labels: {model: Structure, g2: G², df: Degrees of freedom, p: Tail area, explained: Share of G² removed}
    derive: {explained: 1 - g2 / income_fit.g2}
    rows:
      - {model: Independence, g2: income_fit.g2, df: income_fit.df, p: income_fit.g2_p}
      - {model: Uniform association, g2: uniform.g2, df: uniform.df, p: uniform.p}
      - {model: Row effects, g2: row_effects.g2, df: row_effects.df, p: row_effects.p}

  trends:
    labels: {variance: Variance of a count, estimate: Log odds ratio, se: Standard error, p: Tail area}
    rows:
      - {variance: Its mean, estimate: 'poisson_trend.coefficients["trend"].estimate',
         se: 'poisson_trend.coefficients["trend"].se', p: 'poisson_trend.coefficients["trend"].p'}
      - {variance: A multiple of its mean, estimate: 'quasi_trend.coefficients["trend"].estimate',
         se: 'quasi_trend.coefficients["trend"].se', p: 'quasi_trend.coefficients["trend"].p'}

functions:
  # Equations (1) and (2), written out so that they can be integrated and checked.
  shrinkage(s, size): 1 / (1 + size * s^2)
  B_of(s, size, df, chi2): shrinkage(s, size)^(df / 2) * exp((1 - shrinkage(s, size)) * chi2 / 2)
  B(s): B_of(s, n, D, n * S)                           # for eye and hair
  weight(s, scale): 2 * normal_pdf(s, 0, scale) * B(s)   # times a half-normal prior
  posterior_at(beta, s): normal_pdf(beta, n * s^2 * shrinkage(s, n) * x, s * sqrt(shrinkage(s, n)))
  off_by(w, k): abs(log(w) - (w - 1 - 2 / D * log(1 / k)))

  # One cell of sixteen under a uniform prior, exactly and by the matched Dirichlet law.
  exact_cell(k, size): choose(size, k) * exp(lbeta(k + 1, size - k + 15) - lbeta(1, 15))
  matched_total(size): 16 * (size - 1) / (size + 16)
  matched_below(k, size): beta_cdf((k + 0.5) / size, matched_total(size) / 16, matched_total(size) * 15 / 16)
  matched_cell(k, size): matched_below(k, size) - matched_below(k - 1, size)

  same(a, b): abs(a / b - 1) < 1e-6

values:
  # The captions of Tables 1′ and 2′.
  n1: 529
  nS1: {printed: 138.29}
  n2: 25263
  nS2: {printed: 568.57}
  # What the first caption should have said.
  n_true: 592

  # Eye and hair, under the normal model. A ratio is σ times the root of the number of cells.
  n: eyes_fit.n
  D: eyes_fit.df
  S: eyes_fit.chi2 / n
  root1: sqrt(4 * 4)
  root2: sqrt(5 * 4)
  best1: table1[0.04].sigma_at_max * root1
  best2: table2[0.01].sigma_at_max * root2
  even1: solve(r, 1, 1e12, log(B_of(r / root1, n1, 9, nS1)))   # where B is 1 again
  even2: solve(r, 1, 1e12, log(B_of(r / root2, n2, 12, nS2)))

  prior_scale: 0.1       # of the half-normal prior on σ
  x: sqrt(S / D)         # a coordinate of typical size
  small: [[8, 2], [3, 7]]
  borderline: chisq_quantile(0.95, D)

analyses:
  eyes_fit: {method: independence, table: eyes}
  income_fit: {method: independence, data: income, rows: children, columns: income, count: families}

  # §1: tail areas, odds, and the choice of constraint.
  same_tail:
    method: normal_bayes_factor
    n: size
    df: D
    chi2: borderline
    sigma: prior_scale
    sweep: {size: {from: 10, to: 100000, points: 81, scale: log}}
  small_rows: {method: dirichlet_bayes_factor, table: small, fixed: rows}
  odds:
    method: formula
    define:
      prior_odds: prior / (1 - prior)
      posterior_odds: prior_odds * small_rows.bayes_factor
      posterior: posterior_odds / (1 + posterior_odds)
    sweep: {prior: [0.01, 0.1, 0.5, 0.9]}
  borel:
    method: formula
    define:
      apart: integrate(p, 0, 1, p^8 * (1 - p)^2) * integrate(q, 0, 1, q^3 * (1 - q)^7)
      difference: apart / integrate(p, 0, 1, p^11 * (1 - p)^9)
      log_ratio: apart / integrate(p, 0, 1, p^11 * (1 - p)^9 * 2 * p)
      log_odds: apart / integrate(p, 0, 1, p^11 * (1 - p)^9 * 6 * p * (1 - p))
      # The prior density of p − q at 0, which is 1, over its posterior density there.
      savage_dickey: 1 / integrate(p, 0, 1, beta_pdf(p, 9, 3) * beta_pdf(p, 4, 8))
  null_priors:
    method: formula
    define: {Difference: 1, Log ratio: 2 * p, Log odds ratio: 6 * p * (1 - p)}
    sweep: {p: {from: 0, to: 1, points: 51}}

  # §2: Dirichlet priors, and volumes.
  eyes_dirichlet: {method: dirichlet_bayes_factor, table: eyes}
  income_dirichlet: {method: dirichlet_bayes_factor, table: income_fit.observed}
  eyes_mixture:
    method: dirichlet_bayes_factor
    table: eyes
    split: false
    mixture: [{weight: 1, prior: 1}, {weight: 1, prior: 2}, {weight: 1, prior: 5}, {weight: 1, prior: 25}]
  volume: {method: volume_test, table: eyes, draws: 250000}
  weighted: {method: volume_test, table: eyes, draws: 10000, sweep: {prior: [1.5, 2, 3, 5]}}
  cell_law:
    method: formula
    define:
      Exact: exact_cell(count, 25)
      Matched Dirichlet: matched_cell(count, 25)
    sweep: {count: {from: 0, to: 10}}
  matching:
    method: formula
    define:
      total: matched_total(size)
      variance: sum(k, 0, size, (k / size - 1 / 16)^2 * exact_cell(k, size))
      matched_variance: 1 / 16 * 15 / 16 / (total + 1)
      distance: sum(k, 0, size, abs(exact_cell(k, size) - matched_cell(k, size))) / 2
    sweep: {size: [10, 25, 100, 592]}

  # §3: the normal model.
  eyes_normal:
    method: normal_bayes_factor
    n: n
    df: D
    chi2: eyes_fit.chi2
    sigma: prior_scale
    prior: normal_pdf(sigma, 0, prior_scale)
  income_normal: {method: normal_bayes_factor, n: income_fit.n, df: income_fit.df, chi2: income_fit.chi2}
  behaviour:
    method: normal_bayes_factor
    n: n
    df: D
    sweep:
      chi2: [5, 9, 15, 20]
      sigma: {from: 0, to: 0.2, points: 81}
  mixtures:
    method: normal_bayes_factor
    n: n
    df: D
    chi2: eyes_fit.chi2
    prior: normal_pdf(sigma, 0, scale)
    sweep: {scale: [0.02, 0.1, 0.5, 2]}
    keep:
      kept: 1 - mixture_theta
      # The posterior probability of the pivot's interval.
      credibility: integrate(s, pivot_low, pivot_high, weight(s, scale)) / mixture_bayes_factor
  decision:
    method: normal_bayes_factor
    n: n
    df: D
    chi2: eyes_fit.chi2
    sigma: ratio / root1
    sweep: {ratio: [0.01, 0.03, 0.04, 0.05]}
    keep:
      # Even prior odds; rejecting H₁ wrongly costs 20 times as much as keeping it wrongly.
      threshold: 20
      loss_keep: bayes_factor / (1 + bayes_factor)
      loss_reject: threshold / (1 + bayes_factor)
      best: 'loss_reject < loss_keep ? "reject" : "keep"'
      literal: 'bayes_factor > threshold ? "keep" : "reject"'
  posterior:
    method: formula
    define:
      Mixed over θ: integrate(s, 0, inf, weight(s, prior_scale) * posterior_at(beta, s)) / eyes_normal.mixture_bayes_factor
      At σ = 0.05: posterior_at(beta, 0.05)
    sweep: {beta: {from: -0.1, to: 0.4, by: 0.005}}
  pivot_prior:
    method: formula
    define:
      # With a density 1/ν, the posterior of ν is that of a χ² over S, cut off at ν = n.
      credibility: >
        integrate(nu, n * shrinkage(eyes_normal.pivot_high, n), n * shrinkage(eyes_normal.pivot_low, n), chisq_pdf(nu * S, D))
        / integrate(nu, 0, n, chisq_pdf(nu * S, D))
      mass_to_1: integrate(v, 0, 1, 1 / (v + 1 / n))
      mass_to_1e6: integrate(v, 0, 1e6, 1 / (v + 1 / n))
      mass_to_1e12: integrate(v, 0, 1e12, 1 / (v + 1 / n))
  intervals:
    method: normal_bayes_factor
    n: n
    df: D
    chi2: eyes_fit.chi2
    support: 1 / fall
    sweep: {fall: [2, 8, 32]}
    keep:
      residual: max(off_by(n * shrinkage(support_low, n) * S / D, 1 / fall), off_by(n * shrinkage(support_high, n) * S / D, 1 / fall))
  support:
    method: normal_bayes_factor
    n: n
    df: D
    chi2: eyes_fit.chi2
    sweep: {sigma: {from: 0.05, to: 0.45, points: 101}}
    keep: {relative: bayes_factor / max_bayes_factor}

  # §4: the two tables.
  table1: &first {method: normal_bayes_factor, n: n1, df: 9, chi2: nS1, sigma: ratio / root1, sweep: {ratio: printed1.ratio}}
  table1_true: {<<: *first, n: n_true}
  curve1: {<<: *first, sweep: {ratio: {from: 0.001, to: 1000, points: 121, scale: log}}}
  table2: &second {method: normal_bayes_factor, n: n2, df: 12, chi2: nS2, sigma: ratio / root2, sweep: {ratio: printed2.ratio}}
  curve2: {<<: *second, sweep: {ratio: {from: 0.0001, to: 1e10, points: 281, scale: log}}}

  # Structure and dispersion.
  uniform: {method: association, table: income_fit.observed, structure: uniform}
  row_effects: {method: association, table: income_fit.observed, structure: row_effects}
  quasi: {method: glm, data: income, model: families ~ children + income, family: quasipoisson}
  poisson_trend: &trend {method: glm, data: income, model: families ~ children + income + trend, family: poisson}
  quasi_trend: {<<: *trend, family: quasipoisson}

figures:
  same-tail:
    caption: >
      One tail area, many Bayes factors. At every sample size $\chi^2 = {{sig 3 .borderline}}$ on
      {{.D}} degrees of freedom, so the tail area is {{percent 0 (calc "chisq_sf(borderline, D)")}}.
      The prior is the normal one of @sec-normal, with $\sigma_\beta = {{.prior_scale}}$.
    log: xy
    x_label: Sample size n
    y_label: Bayes factor against independence
    layers:
      - {kind: line, table: same_tail, x: size, y: bayes_factor}
      - {kind: rule, y: 1, label: No evidence either way}
  null-priors:
    caption: Three priors for the common chance, all obtained by conditioning one uniform prior on the same event.
    kind: line
    table: null_priors
    x: p
    y: [Difference, Log ratio, Log odds ratio]
    x_label: Common chance p
    y_label: Prior density
  cell-law:
    caption: The count in one cell of sixteen, out of 25 observations under a uniform prior, and its approximation.
    kind: bar
    table: cell_law
    x: count
    y: [Exact, Matched Dirichlet]
    x_label: Count in the cell
    y_label: Probability
  behaviour:
    caption: >
      The two ways in which $B$ can depend on the prior spread, for $n = {{.n}}$ and $D = {{.D}}$.
      It rises above 1 only if $\chi^2 > D$.
    table: behaviour
    kind: line
    x: sigma
    y: bayes_factor
    x_label: Prior spread σ
    y_label: Bayes factor B
    layers:
      - {where: chi2 == 5, label: χ² = 5}
      - {where: chi2 == 9, label: χ² = 9}
      - {where: chi2 == 15, label: χ² = 15}
      - {where: chi2 == 20, label: χ² = 20}
  posterior:
    caption: >
      The posterior of one coordinate of $\beta$ for eye and hair colour. A prior spread fixed too low
      shrinks it hard; the mixture learns the spread from all {{.D}} coordinates and shrinks it little.
    x_label: β
    y_label: Posterior density
    layers:
      - {kind: line, table: posterior, x: beta, y: [Mixed over θ, At σ = 0.05]}
      - {kind: rule, x: x, label: Observed x}
  support:
    caption: >
      The likelihood of $\sigma_\beta$ for eye and hair colour, relative to its maximum. The shaded part
      lies above one eighth; the vertical lines are the ends of the pivot's 95% interval.
    x_label: Prior spread σ
    y_label: B / max B
    layers:
      - {kind: band, table: support, where: relative >= 1 / 8, x: sigma, low: 0 * sigma, high: relative}
      - {kind: line, table: support, x: sigma, y: relative}
      - {kind: rule, x: eyes_normal.pivot_low}
      - {kind: rule, x: eyes_normal.pivot_high}
  evidence1:
    caption: "Eye and hair colour: @eq-factor at the caption's inputs, with the points of Table 1′."
    log: xy
    x_label: Prior spread, as a ratio to the mean cell probability
    y_label: Bayes factor against independence
    layers:
      - {kind: line, table: curve1, x: ratio, y: bayes_factor, label: Recomputed}
      - {kind: scatter, table: printed1, x: ratio, y: B, label: Printed}
      - {kind: mark, x: best1, y: "table1[0.04].max_bayes_factor", label: Maximum}
      - {kind: rule, y: 1}
      - {kind: rule, x: 4 * 4, label: End of the model's range}
  evidence2:
    caption: >
      Income and children: the same for Table 2′. Arrows are printed bounds, and two of the three
      point away from the curve.
    log: xy
    x_label: Prior spread, as a ratio to the mean cell probability
    y_label: Bayes factor against independence
    y_range: [1e-125, 1e135]
    layers:
      - {kind: line, table: curve2, x: ratio, y: bayes_factor, label: Recomputed}
      - {kind: scatter, table: printed2, x: ratio, y: B, label: Printed}
      - {kind: mark, x: best2, y: "table2[0.01].max_bayes_factor", label: Maximum}
      - {kind: rule, y: 1}
      - {kind: rule, x: 5 * 4, label: End of the model's range}
  residuals:
    caption: Pearson residuals of the income table under independence. Childless families are too common among the high incomes, and all others among the middling ones.
    kind: heatmap
    table: income_fit.residuals
    x_label: Yearly income, in thousands of kronor

claims:
  - {source: Captions, says: "Table 1′: sample size n", value: eyes_fit.n, printed: n1, known: Two digits are transposed; the table adds up to the recomputed total.}
  - {source: Captions, says: "Table 1′: degrees of freedom D", value: eyes_fit.df, printed: 9}
  - {source: Captions, says: "Table 1′: statistic nS", value: eyes_fit.chi2, printed: nS1}
  - {source: Captions, says: "Table 1′: ratio at the maximum", value: best1, printed: 0.659}
  - {source: Captions, says: "Table 2′: sample size n", value: income_fit.n, printed: n2}
  - {source: Captions, says: "Table 2′: degrees of freedom D", value: income_fit.df, printed: 12}
  - {source: Captions, says: "Table 2′: statistic nS", value: income_fit.chi2, printed: nS2}
  - {source: Captions, says: "Table 2′: ratio at the maximum", value: best2, printed: 0.192}

  - {source: Table 1′, table: table1, printed: printed1, columns: {ν/n: theta, B: bayes_factor}}
  - source: Table 1′ at the true n
    table: table1_true
    printed: printed1
    columns: {ν/n: theta, B: bayes_factor}
    known: The table was computed from the caption's n.
  - source: Table 2′
    table: table2
    printed: printed2
    columns: {ν/n: theta, B: bayes_factor}
    known:
      0.0001: {ν/n: It looks padded with a zero.}
      0.001: {ν/n: It looks padded with a zero.}
      20: {B: Perhaps a calculator overflowed on the way.}
      6e6: {B: The evidence points the other way.}

  - source: §1
    says: The density ratio gives the Bayes factor, if the null prior is obtained by conditioning
    that: same(borel.savage_dickey, borel.difference)
  - source: §1
    says: The factor depends on which constraint expresses independence
    that: not same(borel.difference, borel.log_ratio)

  - source: §2
    says: The factor is the product of a part from the margins and a part from the rest
    that: same(eyes_dirichlet.margin_factor * eyes_dirichlet.conditional_factor, eyes_dirichlet.bayes_factor)
  - source: §2
    says: "The margins say little: under a twentieth of the log factor, in both tables"
    that: max(abs(log(split.margins) / log(split.whole))) < 0.05
  - source: §2
    says: A Dirichlet law can be matched to the mean and variance of the counts
    that: mean(same(matching.variance, matching.matched_variance)) == 1

  - source: §3
    says: "(1): averaged over β, a coordinate of x has variance 1/ν"
    that: >
      same(integrate(b, -inf, inf, normal_pdf(x, b, 1 / sqrt(n)) * normal_pdf(b, 0, prior_scale)),
      normal_pdf(x, 0, 1 / sqrt(n * eyes_normal.theta)))
  - source: §3
    says: "(2): B is the ratio of the two densities of S"
    that: same(eyes_normal.theta * chisq_pdf(eyes_normal.theta * n * S, D) / chisq_pdf(n * S, D), B(prior_scale))
  - source: §3
    says: B is 1 at a spread of 0, and for nS ≤ D never exceeds it
    that: 'behaviour[20][0].bayes_factor == 1 and max(behaviour.chi2 <= D ? behaviour.bayes_factor : 0) <= 1'
  - source: §3
    says: For nS > D, the maximum lies at the stated spread
    that: same(maximize(s, 0, 10, B(s)), sqrt(S / D - 1 / n))
  - source: §3
    says: The maximum has the stated height
    that: same((D / (n * S))^(D / 2) * exp((n * S - D) / 2), B(eyes_normal.sigma_at_max))
  - source: §3
    says: B increases with the statistic
    that: behaviour[5][0.1].bayes_factor < behaviour[9][0.1].bayes_factor and behaviour[9][0.1].bayes_factor < behaviour[20][0.1].bayes_factor
  - source: §3
    says: "(3): the mixture's factor is the prior mean of B"
    that: same(integrate(s, 0, inf, weight(s, prior_scale)), eyes_normal.mixture_bayes_factor)
  - source: §3
    says: "(4): choosing H₁ when B exceeds the threshold has the smaller expected loss"
    that: sum(decision.literal != decision.best) == 0
    known: As transcribed, the rule names the wrong hypothesis. A large B calls for the alternative.
  - source: §3
    says: "(5): the mixed posterior has mean (1 − E θ) x"
    that: same(sum(posterior.beta * posterior.`Mixed over θ`) * 0.005, (1 - eyes_normal.mixture_theta) * x)
  - source: §3
    says: "(6): under this prior, the pivot's 95% interval has probability 95%"
    that: same(pivot_prior.credibility, 0.95)
  - source: §3
    says: The ends of the likelihood-ratio intervals solve the stated equation
    that: max(intervals.residual) < 1e-8

  - source: §4
    says: "(7): prior variances of σ² times each fitted probability give a ratio of σ√(IJ)"
    that: >
      same(sqrt(prior_scale^2 * sum(eyes_fit.expected.Black + eyes_fit.expected.Brunette + eyes_fit.expected.Red + eyes_fit.expected.Blond) / n / 16)
      / (1 / 16), prior_scale * root1)
  - source: §4
    says: No spread within the model's range favours independence, in either table
    that: even1 > 4 * 4 and even2 > 5 * 4
  - source: §4
    says: The income table speaks more strongly against independence than eye and hair do
    that: income_normal.max_bayes_factor > eyes_normal.max_bayes_factor and income_fit.p < eyes_fit.p

  - source: Structure
    says: Poisson sampling gives the same G² as multinomial sampling
    that: same(quasi.deviance, income_fit.g2)
  - source: Structure
    says: The quasi-likelihood dispersion is χ²/D, the reciprocal of the best θ
    that: same(quasi.dispersion, 1 / shrinkage(income_normal.sigma_at_max, income_fit.n))
