about: The mean value of a quantity over a period and a region, its climatology, and a map of its spatial pattern.
allows: [mean, climatology, amount, models, span, projected, parts, strength]
refuses: [assess, overturning, offset]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiments: , members: , latitude: , yearly: , whole: ,
  map: , time_step: , own_anomaly: {type: cue}, absolute: {type: cue},
  percent: , period: {required: false, pattern: ""}}
lead: mean
sentence: >-
  {{ "Map" if map else "What is" }} the mean {{ part.quantity() }} {{ "anomaly" if own_anomaly }} {{ part.when(period) }}
  {{ part.whose(experiments) }}{{ "." if map else "?" }}
plan: |
  {% set fine = held.runs.kinds and held.runs.kinds[0].frequency in ("hour", "day") and not held.runs.way and not period %}
  {% set years = none if fine else held.period() %}
  {% if own_anomaly and held.runs.absolute or variable == "tos" and "anomaly" in held.values and held.runs.absolute %}
  {{ held.decline('These data are not anomalies. Name a baseline, as in "relative to 1991-2020".') -}}
  {% endif %}
  {% if absolute and not held.runs.absolute %}
  {{ held.decline("These data are anomalies, and hold no absolute values.") -}}
  {% endif %}
  {% if percent and (variable not in ("albedo", "planetary_albedo") and held.runs.kinds and held.runs.kinds[0].units != "%") %}
  {{ held.decline("Only a change can be given in percent. Name a baseline.") -}}
  {% endif %}
  {% set parts = namespace(sides=[]) %}
  {% for name in variable|parts if held.runs.way %}
  {% set parts.sides = parts.sides + [held.of(name, name ~ "_runs")] %}
  {% endfor %}
  {{ step.sources(parts.sides) }}
  {% for name, side in ([("mean", held.runs)] + (variable|parts)|zip(parts.sides)|list) %}
    {{ name }}:
  {{ step.reduced(side, years, "mean") -}}
  {% if percent %}
      - convert: {to: "%"}
  {% endif %}
  {% endfor %}
  {% if several %}
    multi_model_mean: [from: mean, ensemble_mean: {over: dataset, confidence: 0.95}]
  {% endif %}
  {{ step.mapped("mean", years, "mean") if map }}
  findings:
  {% if several %}
    multi_model_mean: {{ step.title("Multi-model mean of", part.when(years)) }}
    mean: Mean in each model
  {% else %}
    mean: {{ step.title("Mean", part.when(years)) }}
  {% endif %}
  {% for name in variable|parts if held.runs.way %}
    {{ name }}: {{ name|long_name|capitalize }}
  {% endfor %}

  figures:
  {{ step.maps("mean", step.title("Mean", part.when(years))) if map -}}
  {% if several or not map %}
    mean_by_dataset:
      - from: mean
      - bars: {x: dataset, {{ "overlay: multi_model_mean, " if several }}title: {{ step.title("Mean", part.when(years)) }}}
  {% endif %}
