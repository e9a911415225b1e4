about: A time series of a quantity or its anomalies, year by year, showing its evolution beside observations.
needs: [[series]]
allows: [change, mean, models, ranking, interval, span, projected, bias, array, strength, undetrended]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiments: , members: , reference: ,
  anomaly: , period: {required: false, pattern: ""}, baseline: {required: false, example: null}, latitude: , time_step: ,
  detrended: , yearly: }
lead: "{{ 'ensemble' if ensemble_mean }} yearly"
sentence: >-
  Show the time series of {{ "detrended" if detrended }} {{ part.quantity() }} {{ "anomalies" if anomaly }} {{ part.when(period) }}
  {{ "relative to " ~ baseline|words if baseline }} {{ part.whose(experiments) }} {{ part.against() }}.
plan: |
  {% set mixed = reference and held.runs.absolute != held.observed.absolute %}
  {% set base = baseline or (anomaly and held.runs.absolute or mixed) and held.shared_years(held.runs, held.observed) %}
  {% set years = period and held.period() or several and held.shared_years(held.runs) %}
  {% if base and not baseline %}
  {{ held.assume("Anomalies are measured from " ~ base|words ~ ".") -}}
  {% endif %}
  {{ step.sources() }}
  {% for name, side in {"yearly": held.runs, "observed": held.observed}.items() if side %}
  {% set shown = years if name == "yearly" else period and held.within(period, side) %}
    {{ name }}:
  {{ step.reduced(side, none if base else shown or none, held.steps()) -}}
  {% if base %}
      - anomaly{{ ": " ~ {"baseline": held.seasons(base)}|yaml if base }}
  {% if shown %}
      - select: {{ {"period": held.seasons(shown)}|yaml }}
  {% endif %}
  {% endif %}
  {% if detrended %}
      - detrend
  {% endif %}
  {% endfor %}
  {% set together = several and years %}
  {% if together %}
    ensemble: [from: yearly, ensemble_spread: {over: dataset}]
  {% endif %}

  findings:
    yearly: {{ step.title("Time series of", "relative to " ~ base|words if base) }}
  {% if together %}
    ensemble: Multi-model mean
  {% endif %}
  {% if reference %}
    observed: The observed series
  {% endif %}

  figures:
    time_series:
      - from: yearly
      - series:
  {% if experiments and (experiments|length > 1 or held.scenarios) %}
          colour: experiment
  {% endif %}
  {% if together %}
          overlay: ensemble
  {% endif %}
  {% if reference %}
          reference: observed
  {% endif %}
          title: {{ step.title("Time series of", "relative to " ~ base|words if base) }}
