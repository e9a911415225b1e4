about: The standard deviation of a quantity's yearly or monthly values in time, with or without their trend.
needs: [[deviation]]
allows: [mean, models, span, amount, projected, series, strength, array, undetrended]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiments: , members: , latitude: , yearly: , whole: ,
  time_step: , anomaly: , period: {required: false, pattern: ""}, baseline: {required: false, example: null}, detrended: ,
  variance: {type: cue}}
lead: variance deviation
sentence: >-
  What is the {{ "variance" if variance else "standard deviation" }} of {{ "detrended" if detrended }}
  {{ part.quantity() if yearly or time_step or season != "annual" else part.quantity()|replace("annual ", "", 1) }} {{ "anomalies" if anomaly }}
  {{ part.when(period) }} {{ "relative to " ~ baseline|words if baseline }} {{ part.whose(experiments) }}?
plan: |
  {% set to = held.steps("own" if held.runs.kinds and held.runs.kinds[0].frequency in ("hour", "season") else "yearly") %}
  {% set years = period and held.period() or (held.period() if to == "yearly" or several else none) %}
  {% set values = "yearly" if to == "yearly" else "monthly" if to == "monthly" or held.runs.kinds[0].frequency == "mon" else "single" %}
  {{ held.assume("The standard deviation is that of the " ~ values ~ " values.") -}}
  {{ step.record(years, to) -}}
  {{ step.measured("deviation", "record", "variability: " ~ {"detrend": detrended}|yaml) -}}
  {% if variance %}
    variance: [from: deviation, multiply: {other: deviation, match: {{ find.keys(held.runs)|yaml }}}]
  {% endif %}

  findings:
  {% if variance %}
    variance: The variance, which is the square of the standard deviation
  {% endif %}
  {{ step.measured_findings("deviation", "standard deviation", ("about its trend " if detrended else "") ~ part.when(years))|replace(" annual ", " " ~ values|replace("yearly", "annual")|replace("single", "") ~ " ") }}
  figures:
  {{ step.record_figure() -}}
