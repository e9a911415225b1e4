about: The mean value of a quantity over a period and a region, its climatology, and a map of its spatial pattern.
needs: [[mean, climatology, amount, what, map]]
allows: [models, ranking, span, projected, parts]
refuses: [assess, overturning]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiments: , members: , map: ,
  period: {required: false}}
sentence: >-
  {{ "Map" if map else "What is" }} the mean {{ part.quantity() }} {{ part.when(period) }}
  {{ part.whose(experiments) }}{{ "." if map else "?" }}
plan: |
  {% set years = held.period() %}
  {% set parts = namespace(sides=[]) %}
  {% for name in variable|parts if held.runs.way %}
  {% set parts.sides = parts.sides + [held.of(name, name ~ "_runs")] %}
  {% endfor %}
  {{ step.sources(parts.sides) }}
  {% for name, side in ([("mean", held.runs)] + (variable|parts)|zip(parts.sides)|list) %}
    {{ name }}:
  {{ step.reduced(side, years, "mean") -}}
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
