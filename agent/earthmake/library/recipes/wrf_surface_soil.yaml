about: A WRF experiment on how drier or wetter soil changes the surface fluxes, temperature, wind and precipitation.
needs: [[changed_soil]]
allows: [wrf, effect, change, amount, interval, mean, surface_fluxes]
slots: {case: , run_length: , spin_up: , seeds: , soil_factor: ,
  asked: {type: variable, many: true, pattern: "\\('(pr|tas|hfls|hfss|sfcWind)'"}}
sentence: >-
  {% import "_wrf.j2" as wrf with context %}
  How does scaling the soil moisture by {{ soil_factor }} affect the surface fluxes {{ wrf.how() }}?
plan: |
  {% import "_wrf.j2" as wrf with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ wrf.soil_runs() }}

  {{ analysis.overview("control", [wrf.soil_name()], spin_up, fluxes=true) }}
