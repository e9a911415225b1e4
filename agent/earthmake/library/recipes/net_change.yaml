about: How much a quantity changed from one year to another or over its record, between the ends and along its trend.
needs: [[net_change]]
allows: [amount, mean, models, interval, projected, anomaly, strength, array, series]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiments: , members: , latitude: , percent: ,
  span: {type: cue}, period: {required: false}}
lead: "{{ 'change' if span and period and not period.endswith('/') }} fitted_change change"
sentence: >-
  What is the {{ "percentage" if percent }} net change of {{ part.quantity() }}
  {{ "from " ~ period|replace("/", " to ") if span and period and not period.endswith("/") else part.when(period) }} {{ part.whose(experiments) }}?
plan: |
  {% set years = held.period() or held.shared_years(held.runs) or ("1979/2014" if not held.catalog else held.decline("Name the years.")) %}
  {% set first, last = held.seasons(years).split("/")|map("int")|list %}
  {% set amount = variable|shown_units or (held.runs.kinds[0].units|replace("degC", "K") if held.runs.kinds and not held.runs.way else none) %}
  {% set ends = span and period and not period.endswith("/") %}
  {% if last - first < 30 and (experiments or [])|select("ne", "historical")|list %}
  {{ held.decline('Name a baseline, as in "' ~ years|words ~ ' relative to 1850-1900", or ask for the trend.') -}}
  {% endif %}
  {{ held.assume("No baseline was named, so the change is given between the two single years, and along the linear trend.") -}}
  {{ step.sources() }}
    yearly:
  {{ step.reduced(held.runs, years) }}  change: [from: yearly, change: {{ {"period": last ~ "/" ~ last, "baseline": first ~ "/" ~ first, "percent": percent or none}|yaml }}]
  {% set fitted = last - first > 1 and not percent %}
  {% if fitted %}
    trend: [from: yearly, trend]
    fitted_change: [from: yearly, trend: {per: year}, multiply: {amount: {{ last - first }} year}{{ ", convert: " ~ {"to": amount}|yaml if amount }}]
  {% endif %}

  findings:
  {% for name in (["change", "fitted_change"] if ends else ["fitted_change", "change"]) if fitted or name == "change" %}
    {{ name }}: {{ step.title("Change of", ("in %d from that in %d"|format(last, first)) if name == "change" else "along its trend " ~ part.when(years)) }}
  {% endfor %}
  {% if fitted %}
    trend: The trend
  {% endif %}

  figures:
    time_series: [from: yearly, series: {title: {{ step.title("Time series of") }}}]
