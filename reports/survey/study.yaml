title: Who cycles to work?
subtitle: An example of a survey, from the file as it was exported
abstract: >
  Of {{.sample.n}} simulated commuters, {{percent 0 .cycling.estimate}} usually cycle. The share
  is lowest outside town, where journeys are longest, and distance is enough to explain it.
  No real person was asked.

data:
  responses:
    file: responses.csv
    missing: [-99, Prefer not to say]
    recode:                         # one answer, spelled in two ways
      Q4. How do you usually travel?: {bike: Bike}
    rename:
      Q1. Where do you live? (1=centre, 2=suburb, 3=outside town): home
      Q2. Age (years): age
      Q3. Distance to work [km]: km
      Q4. How do you usually travel?: mode
      Q5. Satisfaction with journey (1-5): satisfaction
    derive:
      cycles: mode == "Bike"
      decades: age / 10
    levels:                         # the order of the answers, and how each is shown
      home: {1: Centre, 2: Suburb, 3: Outside town}
      mode: {Bike: Bicycle, Bus / train: Bus or train, Car: Car}
    labels:
      home: Home
      age: Age (years)
      decades: Age (per 10 years)
      km: Distance (km)
      mode: Usual travel
      cycles: Share who cycle
      satisfaction: Satisfaction (1–5)

analyses:
  sample: {method: summary, data: responses, columns: [home, age, km, mode, satisfaction]}
  cycling: {method: proportion, successes: sum(responses.cycles), trials: count(responses.cycles)}
  by_home:
    method: proportion
    sweep: {place: responses.home}
    successes: sum(responses.cycles and responses.home == place)
    trials: sum(responses.home == place)
  travel: {method: independence, data: responses, rows: home, columns: mode}
  distances: {method: summary, data: responses, by: home, columns: [km]}
  model: {method: glm, data: responses, family: binomial, model: cycles ~ km + decades + home}
  distance: {method: glm, data: responses, family: binomial, model: cycles ~ km}
  satisfied: {method: rank_test, data: responses, value: satisfaction, by: mode}

figures:
  shares:
    kind: interval
    table: by_home
    x: estimate
    y: place
    low: low
    high: high
    x_range: [0, 0.6]
    x_label: Share who cycle
    caption: The share who usually cycle, with Wilson's 95% intervals.

# The words of the report that a change in the data could make false.
claims:
  - that: by_home[3].estimate == min(by_home.estimate)
    says: Cycling is rarest outside town.
  - that: distances.columns_by["km"][3].median == max(distances.columns_by.median)
    says: Journeys are longest outside town.
  - that: model.coefficients["km"].ratio_high < 1 and model.coefficients["decades"].ratio_high < 1
    says: Cycling falls with distance and with age.
  - that: model.anova["home"].p > 0.05
    says: Given distance and age, there is no sign that home matters.
  - that: satisfied.p < 0.05 and satisfied.groups["Bike"].mean_rank == max(satisfied.groups.mean_rank)
    says: Cyclists are the most satisfied.
