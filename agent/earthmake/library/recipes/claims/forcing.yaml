about: A claim that one forcing alone raised or lowered a quantity, tested on the DAMIP single-forcing experiments.
allows: [mean, models]
slots:
  direction:
  experiment: {type: experiment, required: true, pattern: hist-, example: hist-aer}
  variable: {type: variable, required: true, example: tas}
  level: {type: level}
  region: {type: region, assumption: "No region was named, so all the cells in the data are used."}
  season: {type: season, default: annual}
  datasets: {type: dataset, many: true}
  excluded: {type: dataset, role: without, many: true}
  members: {type: member, many: true, default: [all], assumption: All members of a model are averaged first.}
  period: {type: period, longest: 51, default: 2005/2014, assumption: "No period was named, so 2005-2014 is used."}
  baseline: {type: period, role: reference, default: 1850/1900, assumption: The change is measured from 1850-1900.}
sentence: >-
  {{ experiment }} {{ direction }}d {{ part.quantity() }} {{ part.when(period) }} relative to {{ baseline|words }}
  {{ part.whose(none) }}.
plan: |
  {% set words = part.when(period) ~ " relative to " ~ baseline|words %}
  data:
    runs: {{ part.query(experiment) }}

  steps:
    baseline:
  {{ part.yearly(baseline) }}
      - time_mean
    later:
  {{ part.yearly(period) }}
      - time_mean
    response: [from: later, subtract: {other: baseline, match: [dataset, experiment, member]}]
    model_response: [from: response, ensemble_mean: {over: member}]

  hypothesis:
    claim: {{ (experiment ~ " " ~ direction ~ "d " ~ part.quantity() ~ " " ~ words ~ ".")|yaml }}
    links:
      response:
        statement: With this forcing alone, the quantity {{ direction }}s by any amount.
        quantity: response
        direction: {{ direction }}
        smallest: 0

  findings:
    model_response: {{ part.titled("Change of", words) }}
    response: Change in each run
  answer: [model_response]

  figures:
    response_by_model: [from: model_response, bars: {x: dataset, title: {{ part.titled("Change of", words) }}}]
