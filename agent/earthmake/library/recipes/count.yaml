about: The number of years or months in which a quantity is above or below a threshold.
needs: [[count_steps]]
allows: [condition, mean, models, span, projected, series, when, array, strength]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiments: , members: , latitude: , yearly: , whole: ,
  time_step: , anomaly: , period: {required: false, pattern: ""}, baseline: {required: false, example: null},
  month: {type: cue}, above: {type: above, example: 288 K}, below: {type: below}}
lead: number
sentence: >-
  In how many {{ "months" if month or time_step == "mon" else "years" }} is the
  {{ part.quantity()|replace("annual ", "", 1) }} {{ "anomaly" if anomaly }} {{ ["above " ~ above if above, "below " ~ below if below]|select|join(" and ")|replace("1e6", "million") }}
  {{ part.when(period) }} {{ "relative to " ~ baseline|words if baseline }} {{ part.whose(experiments) }}?
plan: |
  {% set monthly = (month or time_step == "mon") and season == "annual" %}
  {% set years = period and held.period() or (none if monthly else held.period()) %}
  {% set unit = "K" if baseline or anomaly else variable|shown_units or (held.runs.kinds[0].units if held.runs.kinds else "") %}
  {% set limits = {"above": above and (above if " " in above else above ~ " " ~ unit), "below": below and (below if " " in below else below ~ " " ~ unit)} %}
  {% if above and below and above.split()[0]|float > below.split()[0]|float %}
  {{ held.decline("Ask for one threshold at a time.") -}}
  {% endif %}
  {{ step.record(years, "monthly" if monthly else "yearly", pooled=ensemble_mean) }}  number: [from: record, count_{{ "months" if monthly else "years" }}: {{ limits|yaml }}]

  findings:
    number: {{ step.title(("Months" if monthly else "Years") ~ " with", [limits.above and "above " ~ limits.above, limits.below and "below " ~ limits.below, part.when(years)]|select|join(" "))|replace(" annual ", " " if monthly else " annual ") }}

  figures:
  {{ step.record_figure() -}}
