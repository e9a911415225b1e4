about: ENSO diversity, the number and composites of eastern and central Pacific El Niño events after Kug et al. (2009).
needs: [[enso_types, kug]]
allows: [enso, el_nino, events, count, composite, map, models, ranking, span, bias, score, following, anomaly]
slots:
  variable: {pattern: "\\('tos'", required: false, default: tos, example: tos}
  region: {pattern: "(tropical_)?pacific", assumption: ""}
  season: {default: null, assumption: "No season was named, so monthly data are averaged over DJF."}
  datasets:
  excluded:
  experiments:
  members:
  reference:
  period: {required: false}
sentence: What are the {{ season or "" }} ENSO types of Kug et al {{ ocean.whose() }}?
plan: |
  {% set runs = find.subject("tos") %}
  {% set observed = find.beside(runs, "tos") %}
  {% set spacing = held.spacing(runs, observed) %}
  {% set types = ["eastern", "central"] %}
  {% set sides = [("", runs)] + ([("observed_", observed)] if observed else []) %}
  {{ held.assume("An El Niño is a year in which detrended Niño 3 or Niño 4 exceeds the standard deviation of its whole record, and the larger anomaly gives its type (Kug et al. 2009).") -}}
  {{ ocean.data([runs, observed]) }}
  steps:
  {% for own, side in sides %}
  {% set years = find.years(side, runs if own else none) %}
  {% set months = season or (none if find.frequency(side) == "yr" else "DJF") %}
  {{ ocean.pacific(own ~ "sst", side, years, months, spacing) -}}
  {{ ocean.index(own ~ "nino3", side, "nino3", none, months) -}}
  {{ ocean.index(own ~ "nino4", side, "nino4", none, months) -}}
  {% for type in types %}
    {{ own ~ type }}_years:
      - from: {{ own }}nino3
      - el_nino_years: {type: {{ type }}, nino4: {{ own }}nino4, match: {{ find.keys(side)|yaml }}}
  {% if years %}
      - select: {{ {"period": find.season_years(side, years, months, inside=true)}|yaml }}
  {% endif %}
    {{ own ~ type }}_events: [from: {{ own ~ type }}_years, count_years: {above: "0.5"}]
    {{ own ~ type }}_pattern: [from: {{ own }}sst, composite: {index: {{ own ~ type }}_years, above: "0.5", match: {{ find.keys(side)|yaml }}}]
  {% if find.several(side) %}
    {{ own ~ type }}_shown: [from: {{ own ~ type }}_pattern, ensemble_mean: {over: dataset, missing: skip}]
  {% else %}
    {{ own ~ type }}_dots: [from: {{ own ~ type }}_pattern, significant]
  {% endif %}
  {% endfor %}
  {% endfor %}

  findings:
  {% for own, side in sides %}
  {% for type in types %}
    {{ own ~ type }}_events: {{ (own|replace("_", " ") ~ type)|capitalize }} Pacific El Niño events
  {% endfor %}
  {% endfor %}

  figures:
  {% for own, side in sides %}
  {% for type in types %}
  {% if find.several(side) %}
    {{ own ~ type }}_map: [from: {{ own ~ type }}_shown, map: {title: {{ type|capitalize }} Pacific}]
  {% else %}
    {{ own ~ type }}_map: [from: {{ own ~ type }}_pattern, map: {stipple: {{ own ~ type }}_dots, title: {{ type|capitalize }} Pacific}]
  {% endif %}
  {% endfor %}
  {% endfor %}
    composites:
      - from: [eastern_map, central_map{{ ", observed_eastern_map, observed_central_map" if observed }}]
      - panels: {columns: 2, title: Composites of the two types of El Niño after Kug et al. (2009)}
  {% if find.several(runs) %}
  {% for type in types %}
    {{ type }}_bars: [from: {{ type }}_events, bars: {x: dataset, {{ "reference: observed_" ~ type ~ "_events, " if observed }}title: {{ type|capitalize }} Pacific}]
  {% endfor %}
    events_by_dataset: [from: [eastern_bars, central_bars], panels: {title: El Niño events of each type}]
  {% endif %}
