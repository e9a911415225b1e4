about: One field of a run, with its mean and extremes, a map and a series.
allows: [storm, squall, map, series, each time, highest, strongest, lowest, mean, area mean, amount, contrasted, treated_run]
slots: {experiments: , members: , domain: , spin_up: , boundary: , level: , time: , mark: , control: , treatment: ,
  length: , field: {type: field, required: true, example: mdbz}}
lead: "{{ {'min': 'lowest', 'max': 'highest'}.get(statistic|default(mark), 'mean') }}"
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  {% if number|default(none) %}
  What is the {{ number }} {{ field|field_words }} {{ "at " ~ level if level }} {{ output.when() }} {{ output.which() }}?
  {% else %}
  Map the {{ {"min": "lowest", "max": "highest", "mean": "mean"}[statistic] if statistic is defined }}
  {{ field|field_words }} {{ "at " ~ level if level }} {{ output.when() }} {{ output.which() }}
  {{ ", and mark its " ~ mark ~ "imum" if mark }}.
  {% endif %}
plan: |
  {% import "wrfout/_output.j2" as output with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {% set words = (field|field_words) ~ (" at " ~ level if level else "") %}
  {{ output.start() }}
  {% if time %}
    field: [from: analysed, snapshot: {{ {"time": time}|yaml }}, getvar: {{ {"name": field, "level": level}|yaml }}]
    mean: [from: field, area_mean]
    highest: [from: field, area_max]
    lowest: [from: field, area_min]
  {% else %}
    field: [from: analysed, getvar: {{ {"name": field, "level": level}|yaml }}]
    area_means: [from: field, area_mean]
    highest_each: [from: field, area_max]
    lowest_each: [from: field, area_min]
    mean: [from: area_means, time_mean]
    highest: [from: highest_each, time_max]
    lowest: [from: lowest_each, time_min]
  {% endif %}
  {% set first = {"min": "lowest", "max": "highest"}.get(statistic|default(mark), "mean") %}
  {% if treatments|default(none) %}
  {{ analysis.change(first, control, treatments) }}
  {% endif %}

  findings:
  {% if treatments|default(none) %}
    {{ first }}_change: {{ ("Change in the " ~ first ~ " " ~ words ~ " " ~ output.when())|trim|yaml }}
  {% endif %}
    mean: {{ ("Mean " ~ words ~ " over the domain " ~ output.when("and the output times"))|yaml }}
    highest: {{ ("Highest " ~ words ~ " " ~ output.when())|trim|yaml }}
    lowest: {{ ("Lowest " ~ words ~ " " ~ output.when())|trim|yaml }}
  {% if not time %}
    area_means: Area mean at each time
    highest_each: Highest value at each time
    lowest_each: Lowest value at each time
  {% endif %}
  answer: {{ [first ~ "_change" if treatments|default(none) else first, first, "mean", "highest", "lowest"]|unique|list|yaml }}

  figures:
    field_map:
      - from: field
  {% if statistic is defined %}
      - time_{{ statistic }}
  {% elif not time %}
      - snapshot: {time: last}
  {% endif %}
      - map: {mark: {{ mark or ("min" if field in ("slp", "z") else "max") }}, {{ "limits: [0, 60], " if "dbz" in field }}title: {{ (first|capitalize ~ " " ~ words ~ " over the output times" if statistic is defined else words)|yaml }}}
  {% if not time %}
  {{ analysis.over_time("means", "area_means", "Area mean") }}
  {{ analysis.over_time("maxima", "highest_each", "Highest") }}
  {{ analysis.over_time("minima", "lowest_each", "Lowest") }}
    over_time: [from: [means, maxima, minima], panels: {columns: 3, title: {{ words|yaml }}}]
  {% endif %}
