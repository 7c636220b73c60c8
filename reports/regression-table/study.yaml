title: Checking a regression table
subtitle: An example that needs no raw data
abstract: >
  A regression table says some things twice, so it can be checked against itself. Of the
  {{(verdicts "Table 2").total}} test statistics and p-values in this made-up table,
  {{(verdicts "Table 2").differs}} cannot be right, however its estimates were rounded.
  Nor can the mean that is quoted with it.

data:
  paper:
    csv: |
      | Predictor       | Estimate (SE)  | t     | p      |
      |-----------------|----------------|-------|--------|
      | Intercept       | 2.11*** (0.52) | 4.04  | < .001 |
      | Age (years)     | 0.04** (0.02)  | 2.31  | .023   |
      | Hours a week    | −0.03* (0.02)  | −1.91 | .059   |
      | Works from home | 0.62** (0.24)  | 2.95  | .012   |
      | Manager         | 0.18 (0.27)    | 0.67  | .253   |
    split: {Estimate (SE): [b, se]}
    rounded: [b, se]
    labels: {b: Estimate, se: SE}
  tests: {from: paper, select: [Predictor, t, p]}
  recomputed:
    from: paper
    derive:
      t: b / se
      p: 2 * t_sf(abs(b / se), df)

values:
  n: 87
  df: n - count(paper)
  mean_score: {printed: 4.65}

analyses:
  grim: {method: grim, mean: mean_score, n: n, min: 1, max: 7}

claims:
  - table: recomputed
    printed: tests
    source: Table 2
    known:
      Works from home: {t: Two digits of 2.59 were transposed on purpose.}
      Manager: {p: It was halved on purpose.}
  - that: grim.possible
    says: The mean score can come from whole numbers.
    source: Text
    known: It was chosen to be impossible.
