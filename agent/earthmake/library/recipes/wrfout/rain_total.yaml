about: The total precipitation of a run on a map, with its maximum marked.
needs: [[rain]]
allows: [storm, squall, total, map, centre, highest, strongest, mean, area mean, amount]
slots: {experiments: , members: , domain: , spin_up: , boundary: , time: , mark: {pattern: max}}
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  Map the total precipitation {{ output.when() }} {{ output.which() }}, and mark its maximum.
plan: |
  {% import "wrfout/_output.j2" as output with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ output.start() }}
  {% if spin_up %}
  {{ analysis.rain() }}
  {% else %}
    rain: [from: analysed, snapshot: {{ {"time": time or "last"}|yaml }}, getvar: {name: rain}]
    mean_rain: [from: rain, area_mean]
    most_rain: [from: rain, area_max]
  {% endif %}

  findings:
    most_rain: {{ ("Largest total precipitation " ~ ("after the spin-up" if spin_up else "since the start of the run") ~ (", " ~ output.when() if time else ""))|yaml }}
    mean_rain: Area mean of total precipitation

  figures:
    rain_map: [from: rain, map: {mark: max, title: Total precipitation}]
