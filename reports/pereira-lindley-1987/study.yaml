title: When can a nuisance parameter be forgotten?
subtitle: Pereira and Lindley's examples against partial likelihood (1987), computed
abstract: >
  Partial likelihood removes a nuisance parameter by discarding one factor of the likelihood.
  Pereira and Lindley argued, in algebra alone, that the method can depend on the stopping rule,
  waste half the information, and give impossible estimates. Here each of their examples is
  computed, and each holds. One formula, as transcribed, is not a probability distribution.
  The question that they leave open, how Cox's estimator behaves in small samples, is answered
  exactly for two groups.
bibliography: refs.bib

# The paper has no data. All counts and parameter values here are chosen for illustration.
data:
  coins:
    public: true
    csv: |
      Coin,   Heads, Tails
      First,  12,    2
      Second, 5,     5
  examples:
    public: true
    csv: |
      counts,        a,  b, c, d
      "12, 2, 5, 5", 12, 2, 5, 5
      "6, 1, 3, 6",  6,  1, 3, 6
      "8, 2, 3, 7",  8,  2, 3, 7

  grid:
    rows:
      - [Fixed in advance, Odds ratio θ, Ratio of chances ξ]
      - [The tosses, binomial_odds.conditional_free, binomial_ratio.conditional_free]
      - [The tails, negative_odds.conditional_free, negative_ratio.conditional_free]
  classes:
    rows:
      - [Design and parameter, Outcomes, Values of t, Sufficient classes]
      - ["Binomial, θ", binomial_odds.outcomes, binomial_odds.statistic_values, binomial_odds.classes]
      - ["Binomial, ξ", binomial_ratio.outcomes, binomial_ratio.statistic_values, binomial_ratio.classes]
      - ["Negative binomial, θ", negative_odds.outcomes, negative_odds.statistic_values, negative_odds.classes]
      - ["Negative binomial, ξ", negative_ratio.outcomes, negative_ratio.statistic_values, negative_ratio.classes]

  tails:
    from: examples
    derive:
      t: a + c
      binomial: fisher_tails[counts].p_greater
      negative: negative_tails[counts].p_greater
      transcribed: sum(k, a, t, transcribed_ways(k, b, t - k, d)) / sum(k, 0, t, transcribed_ways(k, b, t - k, d))
    select: [counts, binomial, negative, transcribed]
    labels: {counts: "a, b, c, d", binomial: Binomial, negative: Negative binomial, transcribed: With (3.1) as transcribed}

  estimators:
    labels: {estimator: Estimator, exact: Variance, simulated: Simulated, error: Its Monte Carlo error}
    rows:
      - {estimator: "a − t, from the partial likelihood", exact: 1,
         simulated: 'normal.summary["partial"].variance', error: 'normal.summary["partial"].variance_se'}
      - {estimator: "a/2, from all the data", exact: (1 + v) / 4,
         simulated: 'normal.summary["whole"].variance', error: 'normal.summary["whole"].variance_se'}

functions:
  chance_from_odds(theta, phi): theta * phi / (1 - phi + theta * phi)
  # The chance of i and j heads: with the tosses fixed, and with the tails fixed.
  binomial(i, j, p, q): binomial_pdf(i, m, p) * binomial_pdf(j, n - m, q)
  negative_binomial(i, j, p, q): negative_binomial_pdf(i, b, 1 - p) * negative_binomial_pdf(j, d, 1 - q)
  # The ways to share a total of heads, of which k are the first coin's.
  ways(k): choose(m, k) * choose(n - m, t - k)
  negative_ways(k): choose(k + b - 1, k) * choose(t - k + d - 1, t - k)
  transcribed_ways(i, b, j, d): choose(i + b - 1, i - 1) * choose(j + d - 1, j - 1)
  trinomial(i, j, size, first, second, third): choose(size, i) * choose(size - i, j) * first^i * second^j * third^(size - i - j)
  life_table(i, j, size, theta, phi): trinomial(i, j, size, (1 + theta) * (1 - phi) / 2, (1 - theta) * (1 + phi) / 2, theta * phi)
  outer_cell(theta, phi): phi * (0.5 - theta)^2 + (1 - phi) * (0.5 + theta)^2

values:
  a: coins["First"].Heads
  b: coins["First"].Tails
  c: coins["Second"].Heads
  d: coins["Second"].Tails
  m: a + b
  n: m + c + d
  t: a + c
  effect: 1.5                        # the value of θ or ξ at which models are examined
  nuisances: [0.3, 0.15, 0.35]       # the values of ϕ; information is given at the first

  # §4, at θ = 0.
  delta: 0.2
  v: 1 + delta * (2 * normal_cdf(0.5, 0, 1) - 1)   # the variance of t, at ϕ = 0.5 and a normal F
  efficiency: normal.summary["whole"].variance / normal.summary["partial"].variance

analyses:
  # §2: two binomial coins.
  binomial_odds: &binomial
    method: factorization
    outcomes: {i: [0, m], j: [0, n - m]}
    probability: binomial(i, j, chance_from_odds(theta, phi), phi)
    given: i + j
    interest: {theta: effect}
    nuisance: {phi: nuisances}
  margin:
    method: formula
    define:
      p: chance_from_odds(effect, phi)
      probability: sum(k, 0, total, binomial(k, total - k, p, phi))
    sweep: {phi: [0.2, 0.5, 0.8], total: {from: 0, to: n}}
  conditional:
    method: formula
    define:
      p: chance_from_odds(effect, phi)
      eq21: ways(heads) * p^heads * (1 - p)^(m - heads) * phi^(t - heads) * (1 - phi)^(n - m - t + heads)
      eq22: ways(heads) * effect^heads * phi^t * (1 - phi)^(n - t) / (1 - phi + effect * phi)^m
      eq23: ways(heads) * effect^heads / sum(k, 0, t, ways(k) * effect^k)
      probability: eq21 / margin[phi][t].probability
    sweep: {phi: [0.2, 0.5, 0.8], heads: {from: t - (n - m), to: m}}
  fisher: {method: fisher_test, table: coins}
  unconditional: {method: unconditional_test, table: coins}

  # §3: two negative binomial coins. Beyond 40 heads a coin has no chance worth counting.
  binomial_ratio:
    <<: *binomial
    probability: binomial(i, j, xi * phi, phi)
    interest: {xi: effect}
  negative_odds: &negative
    <<: *binomial
    outcomes: {i: [0, 40], j: [0, 40]}
    probability: negative_binomial(i, j, chance_from_odds(theta, phi), phi)
  negative_ratio:
    <<: *negative
    probability: negative_binomial(i, j, xi * phi, phi)
    interest: {xi: effect}
  transcribed:
    <<: *negative
    probability: transcribed_ways(i, b, j, d) * (xi * phi)^i * (1 - xi * phi)^b * phi^j * (1 - phi)^d
    interest: {xi: 0.3 / 0.4}
    nuisance: {phi: [0.4, 0.2]}
  forms:
    method: formula
    define:
      p: 0.3
      q: 0.4
      theta: p * (1 - q) / (q * (1 - p))
      xi: p / q
      weight: negative_ways(a)
      eq31: weight * p^a * (1 - p)^b * q^c * (1 - q)^d
      eq32: weight * theta^a * q^t * (1 - q)^(b + d) / (1 - q + theta * q)^(a + b)
      by_ratio: weight * xi^a * (1 - xi * q)^b * q^t * (1 - q)^d
      by_ratio_transcribed: weight * xi^a * (1 - xi * q)^b * q^t * (1 - q)^a
      given_t: eq31 / sum(k, 0, t, negative_binomial(k, t - k, p, q))
      eq33: weight * xi^a / sum(k, 0, t, negative_ways(k) * xi^k)
      predicted_total: p / (1 - p) * q / (1 - q)
  sufficient_for_ratio:
    # The roles swapped, as the transcription has them: is t sufficient for the ratio itself?
    <<: *negative
    probability: negative_binomial(i, j, xi * phi, phi)
    interest: {phi: 0.3}
    nuisance: {xi: [1, 1.5]}
  negative: {method: negative_binomial_test, table: coins}
  fisher_tails: &tails
    method: fisher_test
    table:
      - - examples[counts].a
        - examples[counts].b
      - - examples[counts].c
        - examples[counts].d
    sweep: {counts: examples.counts}
  negative_tails: {<<: *tails, method: negative_binomial_test}
  one_coin:
    method: formula
    define: {tosses_fixed: "binomial_sf(8, 12, 0.5)", tails_fixed: "negative_binomial_sf(8, 3, 0.5)"}
  odds_by_ratio:
    method: formula
    define: {theta: xi * (1 - phi) / (1 - xi * phi)}
    sweep: {xi: [0.8, 1, 1.1, 1.25], phi: {from: 0.01, to: 0.75, by: 0.02}}
  borel:
    # Bayes factors against p = q, from one uniform prior conditioned on θ = 1 and on ξ = 1.
    method: formula
    define:
      apart: exp(lbeta(a + 1, b + 1) + lbeta(c + 1, d + 1))
      by_odds: apart / integrate(p, 0, 1, p^t * (1 - p)^(n - t) * 6 * p * (1 - p))
      by_ratio: apart / integrate(p, 0, 1, p^t * (1 - p)^(n - t) * 2 * p)

  # §4: information in the discarded factor.
  normal:
    method: simulate
    draws: 400000
    define:
      first: normal_random(0, sqrt(v))
      second: normal_random(first, 1)
      partial: second - first
      whole: second / 2
  by_u:
    # The same model, cut by the size of u = (t − θ)².
    method: simulate
    draws: 100000
    define:
      z: 2 * binomial_random(1, 0.5) - 1
      first: normal_quantile(0.5 + z * uniform_random(third - 1, third) / 6, 0, sqrt(v))
      error: normal_random(first, 1) - first
      u: first^2
    sweep: {third: [1, 2, 3]}
    keep:
      mean_u: summary["u"].mean
      bias: summary["error"].mean
      variance: summary["error"].variance
  bounds:
    method: formula
    define: {low: (2 - spread) / 4, high: (2 + spread) / 4, middle: 0.5, partial: 1}
    sweep: {spread: {from: 0.02, to: 1, by: 0.02}}
  signs:
    # The density of a and the sign given u, over that of a given t, at t = 0.7 and a = 1.3.
    method: formula
    define:
      u: 0.7^2
      joint: normal_pdf(0.7, 0, sqrt(variance)) * normal_pdf(1.3, 0.7, 1) / (2 * sqrt(u))
      share: joint / (chisq_pdf(u / variance, 1) / variance) / normal_pdf(1.3, 0.7, 1)
      mean: integrate(x, -inf, inf, x * normal_pdf(x, 2, sqrt(variance))) - 2
    sweep: {variance: [0.8, 1, 1.2]}

  # §5: the life table and Lindsay's trinomial, with six subjects.
  life: &life
    method: factorization
    outcomes: {i: [0, 6], j: [0, 6]}
    where: i + j <= 6
    probability: life_table(i, j, 6, theta, phi)
    given: 6 - i - j
    interest: {theta: 0.4}
    nuisance: {phi: nuisances}
  life_cuts:
    <<: *life
    given: 'cell == "first" ? i : cell == "second" ? j : 6 - i - j'
    sweep: {cell: [first, second, third]}
  life_surface:
    # Twenty subjects: 9, 7 and 4 in the three cells.
    method: formula
    define:
      likelihood: life_table(9, 7, 20, theta, phi)
    sweep: {theta: {from: 0, to: 1, by: 0.025}, phi: {from: 0, to: 1, by: 0.025}}
  lindsay:
    <<: *life
    probability: trinomial(i, j, 6, outer_cell(theta, phi), 2 * (0.5 - theta) * (0.5 + theta), outer_cell(theta, 1 - phi))
    given: j
    interest: {theta: 0.2}
  impossible:
    method: formula
    define:
      middle: 2 * (0.5 - theta) * (0.5 + theta)
      chance: binomial_sf(floor(size / 2), size, middle)
      bias: sum(k, 0, size, k / size * binomial_pdf(k, size, middle)) - (0.5 - 2 * theta^2)
    sweep: {size: [5, 25, 101, 401], theta: {from: 0, to: 0.45, by: 0.01}}

  # §6: Cox's estimator with two small groups.
  cox: {method: cox_small_sample, n1: 5, n0: 5, hazard_ratio: 3}
  cox_sizes: {method: cox_small_sample, n1: size, n0: size, hazard_ratio: 3, sweep: {size: [2, 3, 4, 5, 6, 7, 8]}}
  cox_null: {method: cox_small_sample, n1: 5, n0: 5, hazard_ratio: 1}

figures:
  margin:
    caption: The law of the total $t$ depends heavily on the nuisance parameter. Here $\theta = {{.effect}}$.
    table: margin
    kind: step
    x: total - 0.5
    y: probability
    x_label: Heads in all, t
    y_label: Probability
    layers:
      - {where: phi == 0.2, label: ϕ = 0.2}
      - {where: phi == 0.5, label: ϕ = 0.5}
      - {where: phi == 0.8, label: ϕ = 0.8}
  conditional:
    caption: Given $t = {{.t}}$, the law of $a$ is the same for all three.
    table: conditional
    kind: bar
    x: heads
    y: probability
    x_label: Heads of the first coin, a
    y_label: Probability given t
    layers:
      - {where: phi == 0.2, label: ϕ = 0.2}
      - {where: phi == 0.5, label: ϕ = 0.5}
      - {where: phi == 0.8, label: ϕ = 0.8}
  laws:
    caption: The null law of $a$ given $t = {{.t}}$ under the two designs. The same counts lie in different tails.
    kind: bar
    x: a
    y: probability
    x_label: Heads of the first coin, a
    y_label: Probability given t
    layers:
      - {table: fisher.law, label: Binomial}
      - {table: negative.law, label: Negative binomial}
      - {kind: rule, x: a - 0.5, label: Observed or more}
  parameters:
    caption: Each curve holds the ratio $\xi$ fixed. The odds ratio changes along it, unless both are 1.
    table: odds_by_ratio
    kind: line
    x: phi
    y: theta
    log: y
    x_label: Chance of the second coin, ϕ
    y_label: Odds ratio θ
    layers:
      - {where: xi == 1.25, label: ξ = 1.25}
      - {where: xi == 1.1, label: ξ = 1.1}
      - {where: xi == 1, label: ξ = 1}
      - {where: xi == 0.8, label: ξ = 0.8}
  errors:
    caption: The errors of the two estimators in {{.normal.n}} simulated samples. Discarding $t$ spreads them out.
    table: normal.draws
    kind: histogram
    x_label: Estimate minus θ
    x_range: [-4, 4]
    layers:
      - {x: whole, label: "a/2, from all the data"}
      - {x: partial, label: "a − t, from the partial likelihood"}
  jump:
    caption: >
      The variance of each estimator against $\delta$. The band covers every value of $\phi$. The method
      takes the upper line for any $\delta > 0$, however small, and the marked point at $\delta = 0$.
    table: bounds
    x: spread
    x_label: δ
    y_label: Variance
    y_range: [0, 1.1]
    layers:
      - {kind: line, y: partial, label: a − t}
      - {kind: band, low: low, high: high, label: a/2}
      - {kind: line, y: middle, label: a/2}
      - {kind: mark, x: 0, y: 0.5, label: δ = 0}
  life:
    caption: >
      The likelihood of twenty subjects, with 9, 7 and 4 in the three cells. Every horizontal slice has the
      same shape, so what the data say about $\theta$ does not depend on $\phi$.
    kind: contour
    table: life_surface
    x: theta
    y: phi
    z: likelihood
    x_label: Death, θ
    y_label: Withdrawal, ϕ
  impossible:
    caption: The chance that the unbiased estimate $t/n$ exceeds ½, the greatest value that its target can have.
    table: impossible
    kind: line
    x: theta
    y: chance
    x_label: θ
    y_label: Chance of an impossible estimate
    layers:
      - {where: size == 5, label: n = 5}
      - {where: size == 25, label: n = 25}
      - {where: size == 101, label: n = 101}
      - {where: size == 401, label: n = 401}

claims:
  - source: §2
    says: "(1.1) and (2.1): the probabilities of all outcomes add up to 1"
    that: abs(binomial_odds.total - 1) < 1e-12
  - source: §2
    says: "(2.2) is (2.1) in the new parameters"
    that: max(abs(conditional.eq22 / conditional.eq21 - 1)) < 1e-12
  - source: §2
    says: "(2.3) is the law of a given t"
    that: max(abs(conditional.eq23 / conditional.probability - 1)) < 1e-12
  - source: §2
    says: "(1.2) and (1.3) hold: that law is free of ϕ"
    that: binomial_odds.conditional_free
  - source: §2
    says: Given θ, t is the minimal sufficient statistic for ϕ
    that: binomial_odds.classes == binomial_odds.statistic_values
  - source: §2
    says: At θ = 1, the upper tail of (2.3) is Fisher's exact test
    that: abs(sum(k, a, m, ways(k)) / choose(n, t) / fisher.p_greater - 1) < 1e-12

  - source: §3
    says: "(3.1) is a probability distribution"
    that: abs(transcribed.total - 1) < 1e-6
    known: As transcribed, each binomial coefficient has a lower index that is too small by one.
  - source: §3
    says: With its coefficients mended, it is
    that: abs(negative_ratio.total - 1) < 1e-9
  - source: §3
    says: "(3.2) is (3.1) in terms of θ and ϕ"
    that: abs(forms.eq32 / forms.eq31 - 1) < 1e-12
  - source: §3
    says: Given θ, the minimal sufficient statistic for ϕ is the whole sample
    that: negative_odds.classes == negative_odds.outcomes and not negative_odds.conditional_free
  - source: §3
    says: The form in ξ and ϕ, which ends in (1 − ϕ) to the power a, equals (3.1)
    that: abs(forms.by_ratio_transcribed / forms.eq31 - 1) < 1e-12
    known: The power should be d.
  - source: §3
    says: With the power d, it does
    that: abs(forms.by_ratio / forms.eq31 - 1) < 1e-12
  - source: §3
    says: "(3.3) is the law of a given t, and is free of ϕ"
    that: abs(forms.eq33 / forms.given_t - 1) < 1e-12 and negative_ratio.conditional_free
  - source: §3
    says: t is sufficient for the parameter of interest
    that: sufficient_for_ratio.conditional_free
    known: As transcribed, the sentence has θ where ϕ is meant.
  - source: §3
    says: Given ξ, t is the minimal sufficient statistic for ϕ
    that: negative_ratio.classes == negative_ratio.statistic_values
  - source: §3
    says: For binomial coins, given ξ, that statistic is the whole sample
    that: binomial_ratio.classes == binomial_ratio.outcomes and not binomial_ratio.conditional_free
  - source: §3
    says: The two designs give different tests, even for one coin
    that: min(abs(tails.binomial - tails.negative)) > 0.01 and one_coin.tosses_fixed > one_coin.tails_fixed
  - source: §3
    says: Each parametrisation determines the others
    that: abs(forms.theta / (1 - forms.q + forms.theta * forms.q) / forms.xi - 1) < 1e-12
  - source: §3
    says: But θ is no function of ξ alone
    that: odds_by_ratio[1.25][0.75].theta > odds_by_ratio[1.25][0.01].theta
  - source: §3
    says: The hypotheses θ = 1 and ξ = 1 lead to different inferences
    that: abs(borel.by_odds / borel.by_ratio - 1) > 0.01

  - {source: §4, says: The variance of a − t, value: 'normal.summary["partial"].variance', printed: 1}
  - source: §4
    says: "(4.1): a/2 is unbiased, with variance (1 + v)/4"
    that: >
      abs(normal.summary["whole"].mean) < 4 * normal.summary["whole"].mean_se
      and abs(normal.summary["whole"].variance - (1 + v) / 4) < 4 * normal.summary["whole"].variance_se
  - {source: §4, says: The partial likelihood is about 50% efficient, that: abs(efficiency - 0.5) < 0.05}
  - {source: §4, says: The variance of a/2 is below 1 for every possible δ, that: max(bounds.high) < 1}
  - {source: §4, says: "t is not complete: t − θ has mean 0 for every ϕ", that: max(abs(signs.mean)) < 1e-9}
  - {source: §4, says: Conditioning on u only halves the partial likelihood, that: max(abs(signs.share - 0.5)) < 1e-12}

  - {source: §5, says: The life table's three chances add up to 1, that: max(abs(life.by_nuisance.total - 1)) < 1e-12}
  - {source: §5, says: "(5.1): its likelihood is a function of θ times a function of ϕ", that: life.likelihood_factors}
  - {source: §5, says: Yet no statistic short of the whole sample is sufficient for ϕ, that: life.classes == life.outcomes}
  - {source: §5, says: Lindsay's three chances add up to 1, that: max(abs(lindsay.by_nuisance.total - 1)) < 1e-12}
  - {source: §5, says: The law of t is free of ϕ, that: lindsay.marginal_free}
  - {source: §5, says: t/n is unbiased for ½ − 2θ², that: max(abs(impossible.bias)) < 1e-10}
  - {source: §5, says: It can easily exceed ½, that: "impossible[25][0.1].chance > 0.25"}

  - source: §6
    says: Wald's interval covers at least 95% of the time at each size
    that: min(cox_sizes.wald_coverage) >= 0.95
  - source: §6
    says: The estimate is infinite just when one whole group fails before the other
    that: abs(exp(sum(k, 1, 5, log(3 * k / (3 * k + 5)))) + exp(sum(k, 1, 5, log(k / (k + 3 * 5)))) - cox.infinite) < 1e-12
