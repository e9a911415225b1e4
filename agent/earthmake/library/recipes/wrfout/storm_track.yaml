about: A cyclone's track on a map, over the sea level pressure at its peak or at a given time.
needs: [[track]]
allows: [storm, eye, map, centre, heading, each time, peak, intensity, series, speed]
slots: {experiments: , members: , domain: , spin_up: , boundary: , length: , every: , field: {type: field, pattern: slp},
  time: {assumption: "No time was named, so the pressure is shown when it is lowest."}}
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  Map the storm's track {{ "every " ~ every if every }} over the sea level pressure {{ output.when("at peak intensity") }}
  {{ output.which() }}.
plan: |
  {% import "wrfout/_output.j2" as output with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ output.start() }}
  {{ analysis.storm() }}
  {% if not time %}
  {{ analysis.peak() }}
  {% endif %}
  {{ analysis.storm_at("pressure", "pressure_then", time) }}
    last_position: [from: central_pressure, snapshot: {time: last}]
  {% if time %}
    position: [from: central_pressure, snapshot: {{ {"time": time}|yaml }}]
    latitude: [from: position, locate: {part: lat}]
    longitude: [from: position, locate: {part: lon}]
  {% endif %}
    speed: [from: central_pressure, track_speed]

  findings:
    lowest_pressure: Lowest central pressure
    last_position: Central pressure and position at the last time
    central_pressure: Central pressure and position
    speed: Speed of travel
  {% if time %}
    position: {{ ("Central pressure and position " ~ output.when())|yaml }}
    latitude: Latitude of the centre then
    longitude: Longitude of the centre then
  {% endif %}
  answer: [{{ "position, " if time }}lowest_pressure, last_position]

  figures:
    track_and_pressure: [from: pressure_then, map: {track: central_pressure, title: Track and sea level pressure}]
  {{ analysis.over_time("intensity", "central_pressure", "Central pressure", "min") }}
