about: A WRF experiment on how a warmer or cooler sea (SST) changes the surface fluxes, temperature, wind and precipitation.
needs: [[changed_sea]]
allows: [wrf, effect, change, amount, interval, mean, surface_fluxes]
slots: {case: , run_length: , seeds: , sea_change: ,
  asked: {type: variable, many: true, pattern: "\\('(pr|tas|hfls|hfss|sfcWind)'"}}
sentence: >-
  {% import "_wrf.j2" as wrf with context %}
  How does {{ wrf.sea() }} affect the surface fluxes {{ wrf.how() }}?
plan: |
  {% import "_wrf.j2" as wrf with context %}
  {{ wrf.sea_runs() }}

  steps:
  {{ wrf.surface(wrf.sea_name()) }}
  findings:
  {{ wrf.surface_findings() }}
  answer: [latent_heat_change, sensible_heat_change, temperature_change, peak_wind_change, mean_rain_change]

  figures:
  {{ wrf.surface_figures() }}
