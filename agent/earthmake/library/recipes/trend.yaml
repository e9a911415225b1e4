about: How fast a quantity changed, as a linear trend per decade with its interval, against observations or as a map.
needs: [[trend, and_trend]]
allows: [change, amount, mean, models, interval, span, projected, series, bias, agreement, nino_index,
  strength, regression, array]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiments: , members: , latitude: , yearly: , whole: ,
  reference: , map: , anomaly: , percent: , difference: {type: cue}, on_bias: {type: cue},
  time_step: , per: {type: per}, period: {required: false, pattern: ""},
  baseline: {required: false, example: null, only_with: [anomaly, percent]}}
lead: "{{ 'trend_bias' if on_bias }} {{ 'relative_trend' if percent }} trend"
sentence: >-
  {{ "Map" if map else "What is" }} the {{ "percentage" if percent }} trend {{ "per " ~ per if per }} of {{ part.quantity() }}
  {{ part.when(period) }} {{ "relative to " ~ baseline|words if baseline and percent }}
  {{ part.whose(experiments) }} {{ part.against() }}{{ "." if map else "?" }}
plan: |
  {% set years = held.period() %}
  {% set call = "trend: {per: " ~ per ~ "}" if per else "trend" %}
  {% if percent and (map or not held.runs.absolute or reference and not held.observed.absolute or variable in ("tas", "ta", "ts", "tos") or variable.startswith("nino")) %}
  {{ held.decline("A trend in percent has no meaning for a temperature or an anomaly, and is not mapped.") -}}
  {% endif %}
  {{ step.sources() }}
  {{ step.area_means("yearly", years, held.steps()) -}}
  {{ step.measured("trend", "yearly", call) -}}
  {{ step.area_means("usual", baseline or years, "mean") if percent -}}
  {% for own, side in (("", held.runs), ("observed_", held.observed)) if side and percent %}
    {{ own }}relative_trend:
      - from: {{ own }}trend
      - divide: {other: {{ own }}usual, match: {{ find.keys(side)|yaml }}}
      - convert: {to: "%/{{ per or "decade" }}"}
  {% endfor %}
  {{ step.anomalies(none) -}}
  {{ step.mapped("trend", years, "yearly", call, tested=true) if map }}
  findings:
  {% if percent %}
    relative_trend: {{ step.title("Trend of", "in percent of the mean " ~ part.when(baseline or years)) }}
  {% endif %}
  {% if percent and reference %}
    observed_relative_trend: The observed trend, in percent of the observed mean
  {% endif %}
  {{ step.measured_findings("trend", "trend", part.when(years)) }}
  figures:
  {{ step.maps("trend", step.title("Trend of", part.when(years)), tested=true) if map -}}
  {{ step.measured_bars("trend", "trend", part.when(years)) -}}
  {{ step.anomaly_series("from its mean") -}}
