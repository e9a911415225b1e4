about: The change of a quantity or of a region's climate at a level of global warming, such as in a 2 degree world.
needs: [[change, anomaly, difference]]
allows: [amount, mean, models, ranking, projected, interval]
slots:
  variable: {example: pr}
  level:
  region:
  season:
  datasets:
  excluded:
  members:
  warming: {type: warming_level, required: true, example: 2 K}
  experiments: {pattern: ssp, default: [ssp585], example: [ssp585], assumption: The runs of SSP5-8.5 are used.}
  baseline: {required: false, default: 1850/1900, pattern: 1850/1900, assumption: The change is measured from 1850-1900.}
lead: change
sentence: >-
  What is the change of {{ part.quantity() }} at {{ warming }} of global warming relative to {{ baseline|words }}
  {{ part.whose(experiments) }}?
plan: |
  {% set own = [held.runs.query.variable] if held.runs.query.variable is string else held.runs.query.variable %}
  {% set both = own != ["tas"] %}
  {% set words = "at " ~ warming ~ " of global warming" %}
  {{ held.assume("Each model gives the first 20 years whose mean warming exceeds the level. One that never does is left out.") -}}
  data:
    runs: {{ dict(held.runs.query, variable=["tas"] + own if both else "tas")|yaml }}

  steps:
    past: [from: runs, select: {experiment: historical}]
    spliced:
      - from: runs
      - select: {experiment: {{ held.scenarios|yaml }}}
      - splice: {after: past, match: [dataset, member{{ ", variable" if both }}]}
  {% if both %}
    quantity: [from: spliced, select: {variable: {{ own|yaml }}}]
  {% endif %}
    year:
      - from: spliced
      - select: {{ {"variable": "tas" if both else none, "region": "global"}|yaml }}
      - area_mean
      - annual_mean
      - anomaly: {baseline: 1850/1900}
      - warming_year: {level: {{ warming }}}
    change:
  {{ step.reduced(held.runs, none, source="quantity" if both else "spliced") }}    - anomaly: {baseline: {{ held.seasons(baseline) }}}
      - around_year: {year: year, match: [dataset, experiment, member]}
  {% if several %}
    mean_change: [from: change, ensemble_mean: {over: dataset, confidence: 0.95, missing: skip}]
  {% endif %}

  findings:
  {{ step.measured_findings("change", "change", words) }}  year: Year in which the level is reached

  figures:
  {{ step.measured_bars("change", "change", words) -}}
