about: What each forcing contributes to the change between two periods, as the DAMIP experiments simulate it.
needs: [[cause]]
allows: [since, strength, climatology, forcings, change, anomaly, response, amount, mean, models, ranking, interval, agreement, span]
slots:
  variable:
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
  experiments: {pattern: hist, default: [hist*], example: [hist-GHG, hist-aer],
    assumption: "No forcing was named, so every single-forcing experiment is used."}
  period: {required: false, longest: 51, default: 2005/2014, example: 2005/2014,
    assumption: "No period was named, so 2005-2014 is used."}
  baseline:
lead: change
sentence: >-
  {{ "Map" if map else "Give" }} the {{ "percentage" if percent }} contributions to {{ part.quantity() }}
  {{ part.when(period) }} relative to {{ baseline|words }} {{ part.whose(experiments) }} {{ part.against() }}.
plan: |
  {{ held.assume("These are the simulated responses, not scaled to the observations.") -}}
  {{ step.responses(held.spanning(period, baseline)) -}}
