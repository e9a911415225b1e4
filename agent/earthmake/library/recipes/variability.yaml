about: Interannual variability, the year-to-year standard deviation, with the climatology and against observations.
needs: [[variability]]
allows: [mean, models, ranking, span, projected, bias, score, difference, amount, detrended, strength, array, anomaly, rmse]
slots:
  variable:
  level:
  region:
  season:
  datasets:
  excluded:
  members:
  experiments:
  map:
  latitude:
  climatology: {type: cue}
  period: {required: false, example: 1985/2014}
  reference: {implied: {bias: observations, score: observations}}
lead: variability
sentence: >-
  {{ "Map" if map else "What is" }} the {{ "climatology and" if climatology }} interannual variability of
  {{ part.quantity() }} {{ part.when(period) }} {{ part.whose(experiments) }} {{ part.against() }}{{ "." if map else "?" }}
plan: |
  {% set years = held.period(30 if reference else none) %}
  {% set when = part.when(years) %}
  {% set scored = reference and held.runs.gridded and held.observed.gridded and held.runs.way.total is undefined %}
  {{ held.assume("Variability is the standard deviation of yearly values about their linear trend.") -}}
  {{ step.sources() }}
  {{ step.area_means("yearly", years) -}}
  {{ step.measured("variability", "yearly", "variability") }}  deviation_with_trend: [from: yearly, variability: {detrend: false}]
  {% if scored %}
  {{ step.scores("local_variability", "variability_field_", years, "yearly", "variability") -}}
  {{ step.scores("mean", "", years, "mean") if climatology -}}
  {% else %}
  {{ step.measured("mean", "yearly", "time_mean") if climatology -}}
  {{ step.mapped("variability", years, "yearly", "variability") if map -}}
  {{ step.mapped("mean", years, "mean") if map and climatology -}}
  {% endif %}

  findings:
  {{ (step.score_findings("", "mean", when) if scored else step.measured_findings("mean", "mean", when)) if climatology -}}
  {{ step.measured_findings("variability", "variability", when) }}  deviation_with_trend: The standard deviation with the trend left in
  {% if scored %}
  {{ step.score_findings("variability_field_", "interannual variability of", when) -}}
  answer: [{{ "rmse, bias, " if climatology }}variability, observed_variability, variability_field_rmse]
  {% endif %}

  figures:
  {% if scored %}
  {{ step.score_figures("mean", "", "mean", when) if climatology -}}
  {{ step.score_figures("local_variability", "variability_field_", "interannual variability of", when) -}}
  {% elif map %}
  {{ step.maps("mean", step.title("Mean", when)) if climatology -}}
  {{ step.maps("variability", step.title("Interannual variability of", when)) -}}
  {% endif %}
  {{ step.measured_bars("variability", "variability", when) -}}
