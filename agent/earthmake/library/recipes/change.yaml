about: The change or difference of a quantity between two periods of the past, against observations or as a map.
needs: [[change, anomaly, difference, comparison, and_trend]]
allows: [since, amount, mean, models, span, interval, bias, agreement, climatology, strength, array]
refuses: [will]
slots: {variable: , level: , region: , season: , datasets: , excluded: , members: , baseline: , reference: , map: ,
  percent: , offset: {type: cue}, on_bias: {type: cue}, and_trend: {type: cue}, latitude: , time_step: {pattern: mon|yr},
  period: {example: 1995/2014, longest: 75, implied: {since: last 10}},
  experiments: {pattern: "(?!ssp|hist-|hist\\*)"}}
lead: "{{ 'change_bias' if on_bias }} change"
sentence: >-
  {{ "Map" if map else "What is" }} the {{ "percentage" if percent }} change {{ "and trend" if and_trend }} of
  {{ part.quantity() }} {{ part.when(period) }} relative to {{ baseline|words }} {{ part.whose(experiments) }}
  {{ part.against() }}{{ "." if map else "?" }}
plan: |
  {% set words = part.when(period) ~ " relative to " ~ baseline|words %}
  {% set years = held.spanning(period, baseline) %}
  {% set call = step.change_call() %}
  {{ step.sources() }}
  {{ step.area_means("yearly", years) -}}
  {{ step.measured("change", "yearly", call) -}}
  {{ step.measured("trend", "yearly", "trend") if and_trend -}}
  {{ step.anomalies(baseline) -}}
  {{ step.mapped("change", years, "yearly", call, tested=true) if map -}}
  {{ step.mapped("trend", years, "yearly", "trend", tested=true) if map and and_trend }}
  findings:
  {{ step.measured_findings("change", "change", words) -}}
  {{ step.measured_findings("trend", "trend", part.when(years)) if and_trend }}
  figures:
  {{ step.maps("change", step.title("Change of", words), tested=true) if map -}}
  {{ step.maps("trend", step.title("Trend of", part.when(years)), tested=true) if map and and_trend -}}
  {{ step.measured_bars("change", "change", words) -}}
  {{ step.measured_bars("trend", "trend", part.when(years)) if and_trend -}}
  {{ step.anomaly_series("from " ~ baseline|words) -}}
