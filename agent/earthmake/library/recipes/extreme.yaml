about: The highest or lowest value of a quantity and when it occurs, such as the warmest year or the wettest month.
needs: [[highest, lowest]]
allows: [models, span, amount, projected, series, strength, array]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiments: , members: , latitude: , yearly: , whole: ,
  time_step: , anomaly: , period: {required: false, pattern: ""}, baseline: {required: false, example: null},
  highest: {type: cue, example: true}, lowest: {type: cue}, year: {type: cue, example: true}, month: {type: cue},
  when: {type: cue}, mean: {type: cue}, cycle: {type: cue}, climatology: {type: cue}}
lead: "{{ 'highest' if highest else 'lowest' }}"
sentence: >-
  {{ "Which year has" if year else "Which month has" if month else "What is" }} the
  {{ ["highest" if highest, "lowest" if lowest]|select|join(" and ") }} {{ "climatological" if climatology or cycle }}
  {{ part.quantity() if year or yearly or time_step or season != "annual" else part.quantity()|replace("annual ", "", 1) }} {{ "anomaly" if anomaly }}
  {{ part.when(period) }} {{ "relative to " ~ baseline|words if baseline }} {{ part.whose(experiments) }}?
plan: |
  {% set ends = {"highest": "max" if highest, "lowest": "min" if lowest}.items()|selectattr("1")|list %}
  {% set monthly = month or cycle or time_step == "mon" %}
  {% set usual = cycle or climatology and monthly or not held.runs.dated or month and held.runs.absolute and not (anomaly or baseline or time_step or year or whole) %}
  {% set on_map = held.runs.gridded and held.runs.way.total is undefined and not (monthly or year or held.runs.yearly and (when or mean and region or (region|string).startswith("nino"))) %}
  {% set to = "cycle" if usual else "monthly" if monthly and season == "annual" else "yearly" if year and not time_step else held.steps("own") %}
  {% set years = period and held.period() or (held.period() if to == "yearly" or usual or on_map or several else none) %}
  {% if on_map and held.runs.yearly or usual and (year or baseline or season != "annual" and not on_map) %}
  {{ held.decline('Say which extreme is meant, as in "the warmest year", "the warmest month" or "where is it warmest".') -}}
  {% endif %}
  {% if on_map %}
  {{ step.sources() }}
    record:
  {{ step.reduced(held.runs, years, "mean", field=true) -}}
  {% else %}
  {{ step.record(years, to, pooled=ensemble_mean) -}}
  {% endif %}
  {% set parts = ["lat", "lon"] if on_map else ["month"] if usual else ["year"] if to == "yearly" else ["year", "month"] %}
  {% set single = usual and held.runs.yearly and not (cycle or climatology) %}
  {% set annual = to == "own" and not on_map and held.runs.yearly and not (time_step or baseline or anomaly or ensemble_mean or "-" in (years or "")) %}
  {% if single or annual %}
    other_steps:
  {{ step.reduced(held.runs, years, "monthly" if single else "yearly") -}}
  {% endif %}
  {% for name, end in ends %}
    {{ name }}: [from: record, {{ "area_" if on_map else "time_" }}{{ end }}]
  {% for piece in parts %}
    {{ piece }}_of_{{ name }}: [from: {{ name }}, locate: {part: {{ piece }}}]
  {% endfor %}
  {% if single %}
    {{ name }}_single_month: [from: other_steps, time_{{ end }}]
  {% elif annual %}
    {{ name }}_annual_mean: [from: other_steps, time_{{ end }}]
    year_of_{{ name }}_annual_mean: [from: {{ name }}_annual_mean, locate: {part: year}]
  {% endif %}
  {% endfor %}

  findings:
  {% for name, end in ends %}
  {% set heading = step.title(name|capitalize ~ (" cell of the mean" if on_map else " month of the mean cycle of" if usual else ""), part.when(years)) %}
    {{ name }}: {{ heading if to == "yearly" or on_map else heading|replace(" annual ", " ", 1) }}
  {% for piece in parts %}
    {{ piece }}_of_{{ name }}: {{ {"lat": "Latitude", "lon": "Longitude"}.get(piece, piece|capitalize) }} of the {{ name }} value
  {% endfor %}
  {% if single %}
    {{ name }}_single_month: The {{ name }} single month
  {% elif annual %}
    {{ name }}_annual_mean: The {{ name }} annual mean
    year_of_{{ name }}_annual_mean: Year of the {{ name }} annual mean
  {% endif %}
  {% endfor %}

  figures:
  {% if on_map %}
    record_map: [from: record, map: {mark: {{ ends[0][1] }}}]
  {% else %}
  {{ step.record_figure(ends[0][1]) -}}
  {% endif %}
