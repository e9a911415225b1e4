about: The mean value of a quantity over a period and a region, its climatological average.
needs: [[mean]]
allows: [models, ranking, span, projected]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiment: , members: , period: }
sentence: What is the mean {{ part.quantity() }} {{ part.when(period) }} {{ part.whose(experiment) }}?
plan: |
  data:
    runs: {{ part.query(experiment) }}

  steps:
    yearly:
  {{ part.yearly(period) }}
    mean: [from: yearly, time_mean]
  {% if several %}
    multi_model_mean: [from: mean, ensemble_mean: {over: dataset, confidence: 0.95}]
  {% endif %}

  findings:
  {% if several %}
    multi_model_mean: {{ part.titled("Multi-model mean of", part.when(period)) }}
    mean: Mean in each model
  {% else %}
    mean: {{ part.titled("Mean", part.when(period)) }}
  {% endif %}

  figures:
    mean_by_dataset:
      - from: mean
      - bars: {x: dataset, {{ "overlay: multi_model_mean, " if several }}title: {{ part.titled("Mean", part.when(period)) }}}
