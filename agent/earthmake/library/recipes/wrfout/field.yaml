about: One field of a run, with its mean and extremes, a map and a series.
allows: [storm, squall, map, series, each time, highest, strongest, lowest, mean, area mean]
slots: {experiments: , members: , domain: , spin_up: , boundary: , level: , time: , mark: , field: {type: field, required: true, example: mdbz}}
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  Map the {{ {"min": "lowest", "max": "highest", "mean": "mean"}[statistic] if statistic is defined }}
  {{ field|field_words }} {{ "at " ~ level if level }} {{ output.when() }} {{ output.which() }}
  {{ ", and mark its " ~ mark ~ "imum" if mark }}.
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

  findings:
    mean: {{ ("Mean " ~ words ~ " over the domain " ~ output.when("and the output times"))|yaml }}
    highest: {{ ("Highest " ~ words)|yaml }}
    lowest: {{ ("Lowest " ~ words)|yaml }}
  {% if not time %}
    area_means: Area mean at each time
    highest_each: Highest value at each time
    lowest_each: Lowest value at each time
  {% endif %}
  {% set first = {"min": "lowest", "max": "highest"}.get(statistic|default(mark), "mean") %}
  answer: {{ [first, "mean", "highest", "lowest"]|unique|list|yaml }}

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
