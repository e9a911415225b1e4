about: A map of the linear trend of a quantity at each grid cell, its spatial pattern.
needs: [[trend], [map]]
allows: [change, mean, models, span, projected]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiment: , members: , period: }
sentence: Map the trend of {{ part.quantity() }} {{ part.when(period) }} {{ part.whose(experiment) }}.
plan: |
  data:
    runs: {{ part.query(experiment) }}

  steps:
    trend_field:
  {{ part.yearly(period, area=false) }}
      - trend
    area_mean_trend: [from: trend_field, area_mean]

  findings:
    area_mean_trend: {{ part.titled("Area mean of the trend of", part.when(period)) }}

  figures:
    trend_map: [from: trend_field, map: {title: {{ part.titled("Trend of", part.when(period)) }}}]
