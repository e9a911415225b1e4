about: Maps of the regression and correlation of a field on an index such as Niño 3.4, at leads and lags.
needs: [[correlation, regression, effect]]
allows: [nino_index, index, map, anomaly, mean, models, span, interval, amount, agreement]
slots:
  quantities: {required: true, example: [pr, nino34]}
  boxes:
  level:
  region:
  season: {default: null, assumption: "No season was named, so every time step is used."}
  datasets:
  excluded:
  experiments:
  members:
  reference: {implied: {}}
  time_step: {pattern: mon}
  period: {required: false}
  lags: {type: lag, many: true, pattern: ".*(month|year)"}
  enso: {type: cue}
sentence: >-
  Map the regression between {{ season or "" }} {{ ocean.named() }} {{ "and ENSO" if enso }} {{ "at " ~ level if level }}
  {{ region|place if region }} {{ "at lags of " ~ lags|map("replace", " months", "")|map("replace", " years", "")|list|words ~ " " ~ lags[0].split()[1] if lags }}
  {{ ocean.whose() }}.
plan: |
  {% set quantity, name = find.field_and_index("nino34" if enso else none) %}
  {% if not quantity %}
  {{ held.decline("Name the quantity to set against the index, such as precipitation.") -}}
  {% endif %}
  {% call(runs, match, step) ocean.field_and_index(quantity, name, season) %}
  {% set steps = [] %}
  {% for lag in lags or () %}
  {% if ("month" in lag) != (step == "mon") %}
  {{ held.decline("A lag is in months for monthly values, and in years for seasonal or annual means.") -}}
  {% endif %}
  {{ steps.append(lag.split()[0]|int) or held.assume("At a positive lag the index leads.") -}}
  {% endfor %}
  {% set against = "index: index_series, match: " ~ match ~ (", lag: " ~ (steps if steps[1:] else steps[0]) if steps else "") %}
  {% set what = quantity|long_name ~ (" " ~ region|place if region else "") %}
  {% set mapped = runs.gridded and not (region and find.points([region])) and steps|length <= 13 %}
    regression: [from: area_series, regression: {{ "{" ~ against ~ "}" }}]
    correlation: [from: area_series, correlation: {{ "{" ~ against ~ "}" }}]
  {% for call in ("regression", "correlation") if mapped %}
    {{ call }}_cells: [from: field, {{ call }}: {{ "{" ~ against ~ "}" }}]
  {{ ocean.map_steps(runs, call ~ "_cells") -}}
  {% endfor %}

  findings:
    regression: {{ ("Regression of area-mean " ~ what ~ " on the " ~ find.name(name))|yaml }}
    correlation: Their correlation

  figures:
  {% for call in ("regression", "correlation") if mapped %}
    {{ call }}_map:
      - from: {{ call }}_cells_shown
      - map: {stipple: {{ call }}_cells_dots, title: {{ (call|capitalize ~ " of " ~ quantity|long_name ~ " and the " ~ find.name(name))|yaml }}}
  {% endfor %}
  {% if steps[1:] %}
    by_lag: [from: correlation, profile: {title: {{ ("Correlation of area-mean " ~ what ~ " and the " ~ find.name(name))|yaml }}}]
  {% elif not mapped %}
    by_dataset: [from: correlation, bars: {x: dataset, title: {{ ("Correlation with the " ~ find.name(name))|yaml }}}]
  {% endif %}
  {% endcall %}
