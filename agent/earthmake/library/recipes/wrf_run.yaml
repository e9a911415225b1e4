about: A plain run of a WRF case from its namelists and GRIB files, with its temperature, pressure, wind and precipitation.
needs: [[wrf]]
allows: [map, mean, amount]
slots: {case: , run_length: , seeds: {default: 1, assumption: ""},
  asked: {type: variable, many: true, pattern: "\\('(tas|pr|ps|sfcWind)'"}}
sentence: >-
  {% import "_wrf.j2" as wrf with context %}
  Run {{ wrf.which() }}{% if seeds != 1 %} with {{ seeds }} seeds{% endif %}.
plan: |
  {% import "_wrf.j2" as wrf with context %}
  {{ wrf.runs() }}

  steps:
    air: [from: runs, getvar: {name: T2}]
    temperature_series: [from: air, area_mean]
    mean_temperature: [from: temperature_series, time_mean]
    temperature: [from: temperature_series, snapshot: {time: last}]
    pressure: [from: runs, getvar: {name: PSFC}, area_mean, snapshot: {time: last}, convert: {to: hPa}]
    wind: [from: runs, getvar: {name: wspd10}, snapshot: {time: last}]
    mean_wind: [from: wind, area_mean]
    peak_wind: [from: wind, area_max]
    rain: [from: runs, rain_total]
    mean_rain: [from: rain, area_mean]
    peak_rain: [from: rain, area_max]

  findings:
    temperature: Mean 2 m temperature at the end
    mean_temperature: Mean 2 m temperature over the run
    pressure: Mean surface pressure at the end
    mean_wind: Mean 10 m wind at the end
    peak_wind: Strongest 10 m wind at the end
    mean_rain: Mean precipitation over the run
    peak_rain: Largest precipitation total

  figures:
    temperature_map:
      - from: air
      - select: {member: "0"}
      - snapshot: {time: last}
      - map: {title: 2 m temperature at the end}
    rain_map: [from: rain, select: {member: "0"}, map: {title: Precipitation over the run}]
    temperature_in_time: [from: temperature_series, series: {colour: domain, title: Mean 2 m temperature}]
