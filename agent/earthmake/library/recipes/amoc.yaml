about: The strength of the Atlantic meridional overturning circulation (AMOC) in models, against the RAPID array.
needs: [[overturning]]
allows: [mean, models, ranking, span, bias, score, difference, amount, climatology, map, array, strength]
slots:
  variable: {pattern: "\\('(amoc|msftmz|vo)'", example: amoc}
  datasets:
  excluded:
  experiments:
  members:
  reference:
  whole:
  season: {pattern: annual, assumption: ""}
  period: {required: false}
  latitude: {type: latitude, default: 26.5, assumption: "No latitude was named, so that of RAPID, 26.5°N, is used."}
lead: mean
sentence: What is the mean AMOC at {{ latitude|abs|yaml }}°{{ "S" if latitude < 0 else "N" }} {{ ocean.whose() }}?
plan: |
  {% set runs = find.subject("msftmz", "vo", "amoc") %}
  {% set field = runs.query.variable != "amoc" %}
  {% set there = 26 <= latitude <= 26.5 %}
  {% set observed = find.beside(runs, "amoc") if there else none %}
  {% if not there and reference %}
  {{ held.decline("The observed transport is that at 26.5°N, and no other latitude can be taken from it.") -}}
  {% endif %}
  {% set shared = observed and not period and held.shared_years(runs, observed) %}
  {% if shared %}
  {{ held.assume("No period was named, so " ~ shared|words ~ " is used, which the models and the observations cover.") -}}
  {% endif %}
  {% set years = shared or find.years(runs) %}
  {% set several = find.several(runs) %}
  {% set long = find.length(runs) > 1 %}
  {% set what = "AMOC at " ~ latitude|abs|yaml ~ ("°S " if latitude < 0 else "°N ") ~ part.when(years) %}
  {{ ocean.data([runs, observed]) }}
  steps:
  {% if field %}
    streamfunction:
  {{ ocean.start(runs, years) }}    - overturning
    strength: [from: streamfunction, overturning_strength: {latitude: {{ latitude }}}]
    mean_streamfunction: [from: streamfunction, time_mean]
  {% else %}
    strength:
  {{ ocean.start(runs, years) -}}
  {% endif %}
    mean: [from: strength, time_mean]
  {% if several %}
    multi_model_mean: [from: mean, ensemble_mean: {over: dataset, confidence: 0.95}]
  {% endif %}
  {% if observed %}
    observed_strength:
  {{ ocean.start(observed, shared or find.years(observed, runs)) }}  observed_mean: [from: observed_strength, time_mean]
    bias: [from: mean, subtract: {other: observed_mean, match: []}]
  {% if long %}
    observed_yearly: [from: observed_strength, annual_mean]
  {% endif %}
  {% endif %}

  findings:
  {% if several %}
    multi_model_mean: {{ ("Multi-model mean " ~ what)|trim|yaml }}
  {% endif %}
    mean: {{ ("Mean " ~ what)|trim|yaml }}
  {% if observed %}
    observed_mean: The observed mean
    bias: Bias against the observed mean
  {% endif %}

  figures:
  {% if several or observed or not long %}
    mean_by_dataset:
      - from: mean
      - bars: {x: dataset, {{ "overlay: multi_model_mean, " if several }}{{ "reference: observed_mean, " if observed }}title: {{ ("Mean " ~ what)|yaml }}}
  {% endif %}
  {% if long %}
    yearly_series: [from: strength, annual_mean, series: {{ "{" }}{{ "reference: observed_yearly, " if observed }}title: Annual means of the AMOC}]
  {% endif %}
  {% if field %}
    depth_profile:
      - from: mean_streamfunction
      - at_latitude: {latitude: {{ latitude }}}
      - profile: {width: single, title: Mean overturning by depth}
    sections:
      - from: mean_streamfunction
  {% if runs.query.variable == "msftmz" and runs.grids and runs.grids[0].box.south < -40 %}
      - select: {region: {lat: [-34, 65]}}
  {% endif %}
      - section: {title: Mean Atlantic overturning}
  {% endif %}
