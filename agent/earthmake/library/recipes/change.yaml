about: The change or difference of a quantity between two periods of one experiment or one observed record.
needs: [[change, anomaly]]
allows: [amount, mean, models, ranking, span]
slots: {variable: , level: , region: , season: , datasets: , excluded: , members: , baseline: ,
  period: {example: 1995/2014, longest: 51}, experiment: {pattern: "(?!ssp)"}}
sentence: >-
  What is the change of {{ part.quantity() }} {{ part.when(period) }} relative to {{ baseline|words }}
  {{ part.whose(experiment) }}?
plan: |
  {% set words = part.when(period) ~ " relative to " ~ baseline|words %}
  data:
    runs: {{ part.query(experiment) }}

  steps:
    baseline:
  {{ part.yearly(baseline) }}
      - time_mean
    later:
  {{ part.yearly(period) }}
      - time_mean
    change: [from: later, subtract: {other: baseline, match: {{ pairing|yaml }}}]
  {% if several %}
    mean_change: [from: change, ensemble_mean: {over: dataset, confidence: 0.95}]
  {% endif %}

  findings:
  {% if several %}
    mean_change: {{ part.titled("Multi-model mean change of", words) }}
    change: Change in each model
  {% else %}
    change: {{ part.titled("Change of", words) }}
  {% endif %}

  figures:
    change_by_dataset:
      - from: change
      - bars: {x: dataset, {{ "overlay: mean_change, " if several }}title: {{ part.titled("Change of", words) }}}
