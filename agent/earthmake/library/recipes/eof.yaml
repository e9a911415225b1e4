about: The leading mode of variability of a field, as an EOF with its principal component and explained variance.
needs: [[eof]]
allows: [variance, variability, anomaly, map, series, mean, models, span, amount, percent]
slots: {variable: {example: tos}, level: , region: , datasets: , excluded: , experiments: , members: ,
  season: {default: null, assumption: "No season was named, so every time step is used."},
  time_step: {pattern: mon}, period: {required: false}}
sentence: >-
  What is the leading EOF of {{ season or "" }} {{ variable|long_name }} {{ "at " ~ level if level }}
  {{ region|place if region }} {{ part.when(period) }} {{ part.whose(experiments) }}?
plan: |
  {% set runs = find.subject(variable) %}
  {{ held.assume("Anomalies keep their trend. Each pattern has its strongest centre positive.") -}}
  {{ ocean.data([runs]) }}
  steps:
    field:
  {{ ocean.start(runs, find.years(runs), region, level=level) }}{{ ocean.means(runs, season) -}}
  {% if variable|shown_units %}
      - convert: {{ {"to": variable|shown_units}|yaml }}
  {% endif %}
    variance: [from: field, explained_variance]
    leading_variance: [from: field, explained_variance: {modes: 1}]
    pattern: [from: field, eof]
    component: [from: field, principal_component]

  findings:
    leading_variance: {{ ("Variance of " ~ variable|long_name ~ " in the first EOF")|yaml }}
    variance: {{ ("Variance of " ~ variable|long_name ~ " in each leading EOF")|yaml }}

  figures:
    pattern_map: [from: pattern, map: {title: The first EOF}]
    component_series: [from: component, series: {title: Its principal component}]
