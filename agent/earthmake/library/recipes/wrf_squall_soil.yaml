about: A WRF experiment on how drier or wetter soil changes a squall line's cold pool, gust front, speed and lifespan.
needs: [[changed_soil], [squall_line, cold_pool, gust_front]]
allows: [wrf, effect, change, amount, interval, line_motion, surface_fluxes, intensity]
slots: {case: , run_length: , seeds: , soil_factor: ,
  asked: {type: variable, many: true, pattern: "\\('(pr|tas|hfls|hfss|sfcWind)'"}}
sentence: >-
  {% import "_wrf.j2" as wrf with context %}
  How does scaling the soil moisture by {{ soil_factor }} affect the squall line {{ wrf.how() }}?
plan: |
  {% import "_wrf.j2" as wrf with context %}
  {% set name = wrf.soil_name() %}
  {{ wrf.soil_runs() }}

  steps:
  {{ wrf.surface(name) }}
    echo: [from: runs, trim: {boundary: 5}, getvar: {name: mdbz}]
    cold_pool_series:
      - from: runs
      - trim: {boundary: 5}
      - getvar: {name: theta2}
      - cold_pool: {echo: echo, match: [experiment, member, domain]}
    cold_pool: [from: cold_pool_series, time_min: {coverage: 0.1}]
    convergence: [from: runs, trim: {boundary: 5}, getvar: {name: div10}, area_min, time_min]
    line_speed: [from: echo, line_speed: {above: 35 dBZ}]
    lifespan: [from: echo, line_length: {above: 35 dBZ}, lifespan: {above: 100 km}]
  {% for step in ("cold_pool", "convergence", "line_speed", "lifespan") %}
  {{ wrf.change(step, name) }}
  {% endfor %}

  findings:
    cold_pool_change: Change in the cold pool's lowest temperature anomaly (negative is colder)
    convergence_change: Change in the gust front's lowest 10 m divergence (negative is stronger)
    line_speed_change: Change in the squall line's speed
    lifespan_change: Change in the squall line's lifespan within the run
  {{ wrf.surface_findings() }}
    cold_pool: Lowest temperature anomaly of the cold pool
    convergence: Lowest 10 m divergence
    line_speed: Speed of the squall line
    lifespan: Lifespan of the squall line within the run
  answer: [cold_pool_change, convergence_change, peak_wind_change, line_speed_change, lifespan_change,
    latent_heat_change, sensible_heat_change, temperature_change, mean_rain_change]

  figures:
    cold_pool_in_time: [from: cold_pool_series, series: {colour: experiment, title: Cold pool}]
  {{ wrf.surface_figures() }}
