about: ENSO diversity, the eastern and central Pacific patterns of El Niño by the EOF method of Kao and Yu (2009).
needs: [[enso_types, kao_yu], [kao_yu, eof]]
allows: [enso, el_nino, events, map, models, ranking, span, bias, score, following, anomaly, variance, regression]
slots:
  variable: {pattern: "\\('tos'", required: false, default: tos, example: tos}
  region: {pattern: "(tropical_)?pacific", assumption: ""}
  datasets:
  excluded:
  experiments:
  members:
  reference:
  period: {required: false}
sentence: What are the ENSO types of Kao and Yu {{ ocean.whose() }}?
plan: |
  {% set runs = find.subject("tos") %}
  {% set observed = find.beside(runs, "tos") %}
  {% set spacing = held.spacing(runs, observed) %}
  {% set types = {"eastern": "nino4", "central": "nino12"} %}
  {% set sides = [("", runs)] + ([("observed_", observed)] if observed else []) %}
  {{ held.assume("Each type is the first EOF of detrended SST in 20°S-20°N, 120°E-80°W, after Niño 4 (eastern) or Niño 1+2 (central) is regressed out.") -}}
  {{ ocean.data([runs, observed]) }}
  steps:
  {% for own, side in sides %}
  {% set years = find.years(side, runs if own else none) %}
  {{ ocean.pacific(own ~ "sst", side, years, none, spacing) -}}
  {% for type, box in types.items() %}
  {{ ocean.index(own ~ box, side, box, years) }}  {{ own ~ type }}_sst: [from: {{ own }}sst, regress_out: {index: {{ own ~ box }}, match: {{ find.keys(side)|yaml }}}]
    {{ own ~ type }}_pattern: [from: {{ own ~ type }}_sst, eof]
    {{ own ~ type }}_variance: [from: {{ own ~ type }}_sst, explained_variance: {modes: 1}]
    {{ own ~ type }}_intensity: [from: {{ own ~ type }}_pattern, area_max]
  {% endfor %}
  {% endfor %}
  {% for type in types if observed %}
    {{ type }}_pattern_correlation:
      - from: {{ type }}_pattern
      - compare: {statistic: correlation, reference: observed_{{ type }}_pattern, match: []}
  {% endfor %}

  findings:
  {% for type in types %}
  {% for own, side in sides %}
    {{ own ~ type }}_intensity: Peak anomaly of the {{ own|replace("_", " ") ~ type }} Pacific type
    {{ own ~ type }}_variance: Share of the remaining variance in the {{ own|replace("_", " ") ~ type }} Pacific type
  {% endfor %}
  {% if observed %}
    {{ type }}_pattern_correlation: Correlation of the {{ type }} Pacific pattern with the observed one
  {% endif %}
  {% endfor %}

  figures:
  {% for own, side in sides %}
  {% for type in types %}
    {{ own ~ type }}_map: [from: {{ own ~ type }}_pattern, {{ "ensemble_mean: {over: dataset}, " if find.several(side) }}map: {title: {{ type|capitalize }} Pacific}]
  {% endfor %}
  {% endfor %}
    patterns:
      - from: [eastern_map, central_map{{ ", observed_eastern_map, observed_central_map" if observed }}]
      - panels: {columns: 2, title: The two types of ENSO after Kao and Yu (2009)}
  {% if find.several(runs) %}
  {% for type in types %}
    {{ type }}_bars: [from: {{ type }}_intensity, bars: {x: dataset, {{ "reference: observed_" ~ type ~ "_intensity, " if observed }}title: {{ type|capitalize }} Pacific}]
  {% endfor %}
    intensities: [from: [eastern_bars, central_bars], panels: {title: Peak anomaly of each type}]
  {% endif %}
