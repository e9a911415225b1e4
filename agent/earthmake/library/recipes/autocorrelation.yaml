about: The autocorrelation of a series at a lag, which measures its persistence.
needs: [[autocorrelation]]
allows: [mean, models, span, series, strength, array, correlation, undetrended]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiments: , members: , latitude: , yearly: , whole: ,
  time_step: , anomaly: , detrended: , period: {required: false}, lag: {type: lag, required: true, example: 1 years, pattern: "[1-9]"}}
lead: autocorrelation
sentence: >-
  What is the autocorrelation of {{ "detrended" if detrended }} {{ part.quantity() }} {{ "anomalies" if anomaly }}
  at {{ "lag 1" if "steps" in lag else "a lag of " ~ lag }} {{ part.when(period) }} {{ part.whose(experiments) }}?
plan: |
  {% set count, unit = lag.split() %}
  {% set to = "monthly" if unit == "months" and not yearly and season == "annual" else held.steps("own" if unit == "steps" and time_step else "yearly") %}
  {% set monthly = to == "monthly" %}
  {% if unit == "months" and not monthly or unit == "years" and to == "own" %}
  {{ held.decline("A lag is in months for monthly values, and in years for seasonal or annual means.") -}}
  {% endif %}
  {{ held.assume("Each calendar month's mean is taken out first." if to != "yearly") -}}
  {{ step.record(period and held.period(), to) }}  series: [from: record{{ ", detrend" if detrended }}]
    autocorrelation:
      - from: series
      - correlation: {index: series, lag: {{ count|int * (12 if monthly and unit == "years" else 1) }}, match: {{ find.keys(held.runs)|yaml }}}

  findings:
    autocorrelation: {{ step.title("Autocorrelation of", "at a lag of " ~ lag) }}

  figures:
  {{ step.record_figure() -}}
