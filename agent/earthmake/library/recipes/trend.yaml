about: How fast a quantity changed over a period, as a linear trend per decade with a confidence interval.
needs: [[trend]]
allows: [change, amount, mean, models, ranking, interval, span, projected, series]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiment: , members: ,
  period: {required: false, assumption: "No period was named, so the whole record is used."}}
sentence: What is the trend of {{ part.quantity() }} {{ part.when(period) }} {{ part.whose(experiment) }}?
plan: |
  data:
    runs: {{ part.query(experiment) }}

  steps:
    yearly:
  {{ part.yearly(period) }}
    trend: [from: yearly, trend]
    anomalies: [from: yearly, anomaly]
  {% if several %}
    mean_trend: [from: trend, ensemble_mean: {over: dataset, confidence: 0.95}]
    mean_anomaly: [from: anomalies, ensemble_mean: {over: dataset}]
  {% endif %}

  findings:
  {% if several %}
    mean_trend: {{ part.titled("Multi-model mean trend of", part.when(period)) }}
    trend: Trend in each model
  {% else %}
    trend: {{ part.titled("Trend of", part.when(period)) }}
  {% endif %}

  figures:
    trend_by_dataset:
      - from: trend
      - bars: {x: dataset, {{ "overlay: mean_trend, " if several }}title: {{ part.titled("Trend of", part.when(period)) }}}
    anomaly_series:
      - from: anomalies
      - series: {{ "{" }}{{ "overlay: mean_anomaly, " if several }}title: {{ part.titled("Departure of", "from its mean") }}}
