title: Survival in a simulated trial
subtitle: An example of a paper's results section
abstract: >
  In a simulated trial of {{.baseline.n}} patients, the adjusted hazard ratio for death with
  treatment was {{fixed 2 .hr}} (95% CI {{fixed 2 .hr_low}} to {{fixed 2 .hr_high}}), and
  quality of life was {{fixed 1 .quality.difference}} points higher. No real patient or
  treatment is described.

data:
  patients:
    file: trial.csv
    levels:                       # the first level is the reference in a model
      arm: {control: Control, treatment: Treatment}
      sex: {female: Female, male: Male}
    derive: {decades: age / 10}
    labels:
      arm: Arm
      age: Age (years)
      decades: Age (per 10 years)
      sex: Sex
      stage: Stage
      months: Months since randomisation
      quality: Quality of life
  treatment_first:                # a t test takes the first level minus the second
    from: patients
    levels:
      arm: {treatment: Treatment, control: Control}

values:
  hr: adjusted.coefficients["arm=treatment"].ratio
  hr_low: adjusted.coefficients["arm=treatment"].ratio_low
  hr_high: adjusted.coefficients["arm=treatment"].ratio_high

analyses:
  baseline: {method: summary, data: patients, by: arm, columns: [age, sex, stage]}
  survival: {method: kaplan_meier, data: patients, time: months, event: died, by: arm}
  adjusted: {method: cox, data: patients, time: months, event: died, model: arm + decades + sex + stage}
  quality: {method: t_test, data: treatment_first, value: quality, by: arm}

# The words of the report that a change in the data could make false.
claims:
  - {that: survival.p < 0.05 and hr_high < 1, says: Treatment prolonged survival., source: Results}
  - {that: quality.low > 0, says: Quality of life was higher with treatment., source: Results}
  - that: adjusted.coefficients["decades"].ratio_low > 1 and adjusted.coefficients["stage=IV"].ratio_low > 1
    says: The hazard was higher with age and at stage IV.
    source: Results
  - {that: hr_low < 0.65 and 0.65 < hr_high, says: The interval holds the true hazard ratio., source: Results}
