about: The response to greenhouse gases, aerosols and natural forcing alone in the DAMIP single-forcing experiments.
needs: [[change, anomaly, difference, response, effect]]
allows: [since, strength, climatology, amount, mean, models, ranking, interval, agreement, span, bias, forcings]
slots:
  variable: {implied: {response: tas}}
  level:
  region:
  season:
  datasets:
  excluded:
  reference:
  map:
  percent:
  latitude:
  time_step: {pattern: mon|yr}
  members: {default: [all], assumption: All members of a model are averaged first.}
  experiments: {pattern: hist, one: "hist[-*]", implied: {forcings: hist*}, example: [hist-GHG, hist-aer]}
  period: {required: false, longest: 75, default: 2005/2014, example: 2005/2014,
    assumption: "No period was named, so 2005-2014 is used."}
  baseline: {required: false, default: 1850/1900, assumption: The change is measured from 1850-1900.}
lead: change
sentence: >-
  {{ "Map" if map else "What is" }} the {{ "percentage" if percent }} change of {{ part.quantity() }}
  {{ part.when(period) }} relative to {{ baseline|words }} {{ part.whose(experiments) }}
  {{ part.against() }}{{ "." if map else "?" }}
plan: |
  {{ step.responses(held.spanning(period, baseline)) -}}
