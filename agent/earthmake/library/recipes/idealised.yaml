about: The warming or other response in some years of abrupt-4xCO2 or 1pctCO2, against the control run.
needs: [[change, anomaly, response]]
allows: [amount, mean, models, drift, span, quadrupled]
slots: {variable: {implied: {response: tas}}, level: , region: , season: , datasets: , excluded: , members: ,
  experiments: {pattern: (abrupt-4xCO2|1pctCO2|piControl)$, one: abrupt|1pct, example: [abrupt-4xCO2]},
  control: {type: experiment, role: reference, pattern: piControl$},
  years: {type: period, pattern: years|first|last, required: true, example: years 131/150}}
lead: change
sentence: >-
  What is the change of {{ part.quantity() }} in {{ years|words }} {{ part.whose(experiments|reject("eq", "piControl")|list) }}
  relative to piControl?
plan: |
  {% set forced = experiments|reject("eq", "piControl")|list %}
  {% set side = held.of(variable, experiments=forced + ["piControl"]) %}
  {% set first, last = held.run_years(years, held.of(variable, experiments=forced)) %}
  {% set match = "match: [dataset, member]" %}
  {{ held.assume("A linear fit to the parallel years of piControl is subtracted, which takes out the drift.") -}}
  data:
    runs: {{ side.query|yaml }}

  steps:
    yearly:
  {{ step.reduced(side, none) }}  control: [from: yearly, select: {experiment: piControl}]
    forced: [from: yearly, select: {experiment: {{ forced|yaml }}}, run_years: {most: {{ [last, 150]|max }}}]
    anomalies: [from: forced, control_anomaly: {control: control, {{ match }}}]
    chosen: [from: anomalies, select: {period: {{ first }}/{{ last }}}]
  {{ step.measured("change", "chosen", "time_mean") }}
  findings:
  {{ step.measured_findings("change", "change", "in the years %d-%d against piControl"|format(first, last)) }}
  figures:
    anomaly_series: [from: anomalies, series: {title: {{ step.title("Change of", "by year of the run") }}}]
