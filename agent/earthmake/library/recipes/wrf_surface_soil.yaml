about: A WRF experiment on how drier or wetter soil changes the surface fluxes, temperature, wind and precipitation.
needs: [[changed_soil]]
allows: [wrf, effect, change, amount, interval, mean, surface_fluxes]
slots: {case: , run_length: , seeds: , soil_factor: ,
  asked: {type: variable, many: true, pattern: "\\('(pr|tas|hfls|hfss|sfcWind)'"}}
sentence: >-
  {% import "_wrf.j2" as wrf with context %}
  How does scaling the soil moisture by {{ soil_factor }} affect the surface fluxes {{ wrf.how() }}?
plan: |
  {% import "_wrf.j2" as wrf with context %}
  {{ wrf.soil_runs() }}

  steps:
  {{ wrf.surface(wrf.soil_name()) }}
  findings:
  {{ wrf.surface_findings() }}
  answer: [latent_heat_change, sensible_heat_change, temperature_change, peak_wind_change, mean_rain_change]

  figures:
  {{ wrf.surface_figures() }}
