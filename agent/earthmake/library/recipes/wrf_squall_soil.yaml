about: A WRF experiment on how drier or wetter soil changes a squall line's cold pool, gust front, speed and lifespan.
needs: [[changed_soil], [squall_line, cold_pool, gust_front]]
allows: [wrf, effect, change, amount, interval, line_motion, surface_fluxes, intensity]
slots: {case: , run_length: , spin_up: , seeds: , soil_factor: ,
  asked: {type: variable, many: true, pattern: "\\('(pr|tas|hfls|hfss|sfcWind)'"}}
sentence: >-
  {% import "_wrf.j2" as wrf with context %}
  How does scaling the soil moisture by {{ soil_factor }} affect the squall line {{ wrf.how() }}?
plan: |
  {% import "_wrf.j2" as wrf with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ wrf.soil_runs() }}

  {{ analysis.squall("control", [wrf.soil_name()], spin_up) }}
