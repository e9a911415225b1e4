about: Projected future warming or change under SSP scenarios, against a baseline of the historical run.
needs: [[change, anomaly]]
allows: [amount, mean, models, ranking, projected]
slots:
  variable:
  level:
  region:
  season:
  datasets:
  excluded:
  members:
  scenarios: {type: experiment, many: true, required: true, pattern: ssp, example: [ssp126, ssp585]}
  period: {required: false, longest: 41, default: 2081/2100, example: 2081/2100,
    assumption: "No period was named, so 2081-2100 is used."}
  baseline: {required: false, default: 1850/1900, assumption: The change is measured from 1850-1900.}
sentence: >-
  What is the projected change of {{ part.quantity() }} {{ part.when(period) }} relative to {{ baseline|words }}
  {{ part.whose(scenarios) }}?
plan: |
  {% set words = part.when(period) ~ " relative to " ~ baseline|words %}
  data:
    runs: {{ part.query(["historical"] + scenarios) }}

  steps:
    yearly:
  {{ part.yearly(none) }}
    baseline:
      - from: yearly
      - select: {experiment: historical, period: {{ baseline|yaml }}}
      - time_mean
    change:
      - from: yearly
      - select: {experiment: {{ scenarios|yaml }}, period: {{ period|yaml }}}
      - time_mean
      - subtract: {other: baseline, match: [dataset, member]}
  {% if several %}
    mean_change: [from: change, ensemble_mean: {over: dataset, confidence: 0.95}]
  {% endif %}

  findings:
  {% if several %}
    mean_change: {{ part.titled("Multi-model mean change of", words) }}
    change: Change in each model
  {% else %}
    change: {{ part.titled("Change of", words) }}
  {% endif %}

  figures:
    change_by_dataset:
      - from: change
      - bars: {x: dataset, colour: experiment, title: {{ part.titled("Change of", words) }}}
    change_series:
      - from: yearly
      - subtract: {other: baseline, match: [dataset, member]}
      - series: {colour: experiment, title: {{ part.titled("Change of", "from " ~ baseline|words) }}}
