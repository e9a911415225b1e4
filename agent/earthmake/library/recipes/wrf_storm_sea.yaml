about: A WRF experiment on whether a warmer or cooler sea (SST) deepens a tropical cyclone or moves its track.
needs: [[changed_sea], [storm, intensity, track]]
allows: [wrf, effect, change, amount, interval, deflection]
slots: {case: , run_length: , seeds: , sea_change: , asked: {type: variable, many: true, pattern: "\\('(pr|psl|sfcWind)'"}}
sentence: >-
  {% import "_wrf.j2" as wrf with context %}
  Does {{ wrf.sea() }} deepen the storm or move its track {{ wrf.how() }}?
plan: |
  {% import "_wrf.j2" as wrf with context %}
  {% set name = wrf.sea_name() %}
  {{ wrf.sea_runs() }}

  steps:
    track: [from: runs, getvar: {name: slp}, storm_centre]
    lowest_pressure: [from: track, time_min]
    final_pressure: [from: track, snapshot: {time: last}]
    peak_wind: [from: runs, getvar: {name: wspd10}, area_max, time_max]
    rain: [from: runs, rain_total]
    mean_rain: [from: rain, area_mean]
  {% for step in ("lowest_pressure", "peak_wind", "mean_rain") %}
  {{ wrf.change(step, name) }}
  {% endfor %}
    control_track: [from: track, select: {experiment: control}]
  {% for step, component in (("northward", "north"), ("eastward", "east")) %}
    {{ step }}_offset:
      - from: track
      - select: {experiment: {{ name }}}
      - track_deviation: {other: control_track, match: [member, domain], component: {{ component }}}
    {{ step }}_shift: [from: {{ step }}_offset, snapshot: {time: last}, effect: {over: member}]
  {% endfor %}

  findings:
    lowest_pressure_change: Change in the storm's lowest sea level pressure
    peak_wind_change: Change in the strongest 10 m wind
    northward_shift: Northward shift of the storm's centre at the end
    eastward_shift: Eastward shift of the storm's centre at the end
    mean_rain_change: Change in the mean precipitation
    lowest_pressure: Lowest sea level pressure
    final_pressure: Central pressure at the end
    peak_wind: Strongest 10 m wind
    mean_rain: Mean precipitation
  answer: [lowest_pressure_change, peak_wind_change, northward_shift, eastward_shift, mean_rain_change]

  figures:
    tracks: [from: track, track_map: {colour: experiment, title: Tracks}]
    pressure_in_time: [from: track, series: {colour: experiment, title: Central pressure}]
    offset_in_time: [from: northward_offset, series: {title: Northward offset from the control's track}]
    rain_map: [from: rain, ensemble_mean: {over: member}, map: {title: Precipitation over the run}]
