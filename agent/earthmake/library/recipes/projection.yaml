about: Projected future warming or change under SSP scenarios, with the models' spread and agreement, or as a map.
needs: [[change, anomaly, difference, response]]
allows: [since, span, strength, climatology, amount, mean, models, ranking, projected, interval, agreement]
slots:
  variable:
  level:
  region:
  season:
  datasets:
  excluded:
  members:
  map:
  percent:
  latitude:
  time_step: {pattern: mon|yr}
  experiments: {pattern: ssp|historical, one: ssp, implied: {projected: ssp*, will: ssp*}, example: [ssp126, ssp585]}
  period: {required: false, longest: 51, default: 2081/2100, example: 2081/2100,
    assumption: "No period was named, so 2081-2100 is used."}
  baseline: {required: false, default: 1850/1900, assumption: The change is measured from 1850-1900.}
lead: change
sentence: >-
  {{ "Map" if map else "What is" }} the projected {{ "percentage" if percent }} change of {{ part.quantity() }}
  {{ part.when(period) }} relative to {{ baseline|words }} {{ part.whose(experiments) }}{{ "." if map else "?" }}
plan: |
  {{ step.responses(held.spanning(period, baseline, held.within("1850/2100", held.runs))) -}}
