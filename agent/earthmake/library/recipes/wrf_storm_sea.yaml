about: A WRF experiment on whether a warmer or cooler sea (SST) deepens a tropical cyclone or moves its track.
needs: [[changed_sea], [storm, intensity, track]]
allows: [wrf, effect, change, amount, interval, deflection]
slots: {case: , run_length: , spin_up: , seeds: , sea_change: , asked: {type: variable, many: true, pattern: "\\('(pr|psl|sfcWind)'"}}
sentence: >-
  {% import "_wrf.j2" as wrf with context %}
  Does {{ wrf.sea() }} deepen the storm or move its track {{ wrf.how() }}?
plan: |
  {% import "_wrf.j2" as wrf with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ wrf.sea_runs() }}

  {{ analysis.cyclone("control", [wrf.sea_name()], spin_up) }}
