about: A WRF experiment on how a warmer or cooler sea (SST) changes the surface fluxes, temperature, wind and precipitation.
needs: [[changed_sea]]
allows: [wrf, effect, change, amount, interval, mean, surface_fluxes]
slots: {case: , run_length: , spin_up: , seeds: , sea_change: ,
  asked: {type: variable, many: true, pattern: "\\('(pr|tas|hfls|hfss|sfcWind)'"}}
sentence: >-
  {% import "_wrf.j2" as wrf with context %}
  How does {{ wrf.sea() }} affect the surface fluxes {{ wrf.how() }}?
plan: |
  {% import "_wrf.j2" as wrf with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ wrf.sea_runs() }}

  {{ analysis.overview("control", [wrf.sea_name()], spin_up, fluxes=true) }}
