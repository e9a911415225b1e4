about: The first year in which an observed anomaly exceeds a level.
needs: [[first_exceeded]]
allows: [since, mean, change, series, span]
slots: {variable: , level: , region: , season: , excluded: , experiments: , members: , anomaly: , window: {type: window, default: 1},
  datasets: {example: [observations]}, warming: {type: warming_level, required: true, example: 1 K}, baseline: {required: false}}
lead: year
sentence: >-
  When does the {{ window ~ "-year running mean of the" if window > 1 }} {{ part.quantity() }} anomaly exceed {{ warming }}
  {{ "relative to " ~ baseline|words if baseline }} {{ part.whose(experiments) }}?
plan: |
  {% if held.catalog and held.runs.absolute and not baseline %}
  {{ held.decline('These data are not anomalies. Name a baseline, as in "relative to 1850-1900".') -}}
  {% endif %}
  {{ held.assume("No baseline was named, so the anomalies keep their own." if not baseline) -}}
  {{ step.record(none, "yearly") }}  year: [from: record, warming_year: {level: {{ warming }}, window: {{ window }}}]

  findings:
    year: {{ step.title("First year with" if window == 1 else "Middle of the first " ~ window ~ " years with a mean", "above " ~ warming) }}

  figures:
  {{ step.record_figure() -}}
