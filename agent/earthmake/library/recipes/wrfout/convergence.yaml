about: The divergence of the wind on a map, with the zone of the strongest convergence boxed.
needs: [[divergence, convergence]]
allows: [storm, squall, map, centre, strongest]
slots: {experiments: , members: , domain: , spin_up: , boundary: , level: {assumption: "No level was named, so the 10 m wind is used."}, field: {type: field, pattern: wspd},
  time: {assumption: "No time was named, so that of the strongest convergence is shown."}}
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  Map the divergence of the {{ "wind at " ~ level if level else "10 m wind" }} {{ output.when() }} {{ output.which() }},
  and mark the strongest convergence.
plan: |
  {% import "wrfout/_output.j2" as output with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ output.start() }}
    divergence: [from: analysed, getvar: {{ {"name": "div" if level and field != "wspd10" else "div10", "level": level}|yaml }}]
  {% if not time %}
    peak: [from: divergence, area_min, time_min]
  {% endif %}
  {{ analysis.storm_at("divergence", "divergence_then", time) }}
    convergence: [from: divergence_then, area_min]

  findings:
    convergence: Strongest convergence, as the lowest divergence

  figures:
    divergence_map:
      - from: divergence_then
      - convert: {to: 1e-4 s-1}
      - map: {mark: min, marker: box, title: Divergence and the strongest convergence}
