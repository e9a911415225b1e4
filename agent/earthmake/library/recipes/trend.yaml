about: How fast a quantity changed, as a linear trend per decade with its interval, against observations or as a map.
needs: [[trend, and_trend]]
allows: [change, amount, mean, models, ranking, interval, span, projected, series, bias, difference, agreement, anomaly,
  nino_index]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiments: , members: , reference: , map: ,
  period: {required: false}}
sentence: >-
  {{ "Map" if map else "What is" }} the trend of {{ part.quantity() }} {{ part.when(period) }}
  {{ part.whose(experiments) }} {{ part.against() }}{{ "." if map else "?" }}
plan: |
  {% set years = held.period() %}
  {{ step.sources() }}
  {{ step.area_means("yearly", years) -}}
  {{ step.measured("trend", "yearly", "trend") -}}
  {{ step.anomalies(none) -}}
  {{ step.mapped("trend", years, "yearly", "trend", tested=true) if map }}
  findings:
  {{ step.measured_findings("trend", "trend", part.when(years)) }}
  figures:
  {{ step.maps("trend", step.title("Trend of", part.when(years)), tested=true) if map -}}
  {{ step.measured_bars("trend", "trend", part.when(years)) -}}
  {{ step.anomaly_series("from its mean") -}}
