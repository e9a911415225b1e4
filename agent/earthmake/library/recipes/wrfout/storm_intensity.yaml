about: A cyclone's central pressure and strongest wind over time, with its peak marked.
needs: [[intensity, peak]]
allows: [storm, eye, series, each time, lowest, change]
slots: {experiments: , members: , domain: , spin_up: , boundary: , length: , every: , mark: {pattern: min}}
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  Plot the storm's central pressure {{ "every " ~ every if every else "over time" }} {{ output.which() }}.
plan: |
  {% import "wrfout/_output.j2" as output with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ output.start() }}
  {{ analysis.storm() }}
    wind: [from: analysed, getvar: {name: wspd10}, area_max]
    strongest_wind: [from: wind, time_max]

  findings:
    lowest_pressure: Lowest central pressure
    strongest_wind: Strongest 10 m wind
    central_pressure: Central pressure and position
    wind: Strongest 10 m wind at each time
  answer: [lowest_pressure, strongest_wind]

  figures:
  {{ analysis.over_time("intensity", "central_pressure", "Central pressure", "min") }}
