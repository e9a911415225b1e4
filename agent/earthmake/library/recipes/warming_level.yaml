about: When global warming reaches a level such as 1.5 or 2 degrees, the year in which each model crosses it.
needs: [[when, reached]]
allows: [since, change, mean, models, ranking, projected, interval, anomaly, year, series]
slots:
  variable: {required: false, default: tas, pattern: "\\('tas'"}
  region: {pattern: global$, assumption: ""}
  season: {pattern: annual, assumption: ""}
  datasets:
  excluded:
  members:
  yearly:
  window: {type: window}
  levels: {type: warming_level, many: true, required: true, example: [1.5 K, 2 K]}
  experiments: {pattern: ssp, default: [ssp*], example: [ssp245], assumption: All the scenarios in the data are used.}
  baseline: {required: false, default: 1850/1900, assumption: Warming is measured from 1850-1900.}
lead: "year_of_{{ levels[0][:-2]|replace('.', 'p') }}K"
sentence: >-
  When does {{ "the " ~ window ~ "-year running mean of" if window else "annual" if yearly }} global warming reach {{ levels|words }} relative to {{ baseline|words }} {{ part.whose(experiments) }}?
plan: |
  {% set years = held.spanning(baseline, held.within("1850/2100", held.runs)) %}
  {% set length = window or (1 if yearly else 20) %}
  {% set own = ", window: " ~ length if length != 20 else "" %}
  {{ held.assume("A level is reached in the middle year of the first " ~ length ~ " years whose mean exceeds it." if length > 1 else "A level is reached in the first single year that exceeds it.") -}}
  {{ step.sources() }}
    warming:
      - from: {{ "spliced_runs" if held.scenarios else "runs" }}
      - select: {{ {"period": years, "region": "global"}|yaml }}
      - area_mean
      - annual_mean
      - anomaly: {{ {"baseline": baseline}|yaml }}
  {% if several %}
    mean_warming: [from: warming, ensemble_spread: {over: dataset}]
  {% endif %}
  {% for level in levels %}
  {% set name = "year_of_" ~ level[:-2]|replace(".", "p") ~ "K" %}
    {{ name }}: [from: warming, warming_year: {level: {{ level }}{{ own }}}]
  {% if several %}
    ensemble_{{ name }}: [from: mean_warming, warming_year: {level: {{ level }}{{ own }}}]
  {% endif %}
  {% endfor %}

  findings:
  {% for level in levels %}
  {% set name = "year_of_" ~ level[:-2]|replace(".", "p") ~ "K" %}
  {% if several %}
    ensemble_{{ name }}: Year in which the multi-model mean reaches {{ level }}
  {% endif %}
    {{ name }}: Year in which global warming reaches {{ level }}
  {% endfor %}

  figures:
    warming_series:
      - from: {{ "mean_warming" if several else "warming" }}
      - series: {colour: experiment, title: Global warming from {{ baseline|words }}}
