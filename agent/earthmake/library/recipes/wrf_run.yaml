about: A plain run of a WRF case from its namelists and GRIB files, with its temperature, pressure, wind and precipitation.
needs: [[wrf]]
allows: [map, mean, amount]
slots: {case: , run_length: , spin_up: , seeds: {default: 1, assumption: ""},
  asked: {type: variable, many: true, pattern: "\\('(tas|pr|ps|sfcWind)'"}}
sentence: >-
  {% import "_wrf.j2" as wrf with context %}
  Run {{ wrf.which() }}{% if seeds != 1 %} with {{ seeds }} seeds{% endif %}{{ wrf.after() }}.
plan: |
  {% import "_wrf.j2" as wrf with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ wrf.runs() }}

  {{ analysis.overview("control", [], spin_up) }}
