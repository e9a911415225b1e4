about: The total precipitation of a run on a map, with its maximum marked.
needs: [[rain]]
allows: [storm, squall, total, map, centre, highest, strongest, mean, area mean, amount, contrasted, treated_run]
slots: {experiments: , members: , domain: , spin_up: , boundary: , time: , mark: {pattern: max}, control: ,
  treatment: , length: , since: {type: moment, role: reference}}
lead: "{{ 'mean_rain' if averaged|default(false) else 'most_rain' }}"
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  {{ "What is the area mean of" if averaged|default(false) else "Map" }} the total precipitation {{ "from " ~ since|replace("T", " ")|replace("first", "the start") ~ " to " ~ time|replace("T", " ")|replace("last", "the end") if since else output.when() }}
  {{ output.which() }}{{ "?" if averaged|default(false) else ", and mark its maximum." }}
plan: |
  {% import "wrfout/_output.j2" as output with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ output.start() }}
  {% if since %}
    span: [from: analysed{{ ", select: " ~ {"period": since|replace("first", "") ~ "/" ~ time|replace("last", "")}|yaml if (since, time) != ("first", "last") }}]
  {{ analysis.rain("span") }}
  {% elif spin_up %}
  {{ analysis.rain() }}
  {% else %}
    rain: [from: analysed, snapshot: {{ {"time": time or "last"}|yaml }}, getvar: {name: rain}]
    mean_rain: [from: rain, area_mean]
    most_rain: [from: rain, area_max]
  {% endif %}
  {% set order = ["mean_rain", "most_rain"] if averaged|default(false) else ["most_rain", "mean_rain"] %}
  {% set compared = order if treatments|default(none) else [] %}
  {% for name in compared %}
  {{ analysis.change(name, control, treatments) }}
  {% endfor %}

  findings:
  {% for name in compared %}
    {{ name }}_change: Change in the {{ "area mean of" if name == "mean_rain" else "largest" }} total precipitation
  {% endfor %}
    most_rain: {{ ("Largest total precipitation " ~ ("since " ~ since if since not in (none, "first") else "after the spin-up" if spin_up else "since the start of the run") ~ (", " ~ output.when() if time else ""))|yaml }}
    mean_rain: Area mean of total precipitation
  answer: [{% for name in compared %}{{ name }}_change, {% endfor %}{{ order|join(", ") }}]

  figures:
    rain_map: [from: rain, map: {mark: max, title: Total precipitation}]
