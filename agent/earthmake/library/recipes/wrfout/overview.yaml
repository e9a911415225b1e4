about: The temperature, wind and precipitation of runs, and how treatments changed them.
needs: [[effect, treated, summary]]
allows: [change, amount, rain, total]
slots: {experiments: , members: , domain: , spin_up: , boundary: , length: , control: , treatment: , fields: {type: field, many: true, pattern: (tc|T2|wspd|wspd10)$}}
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  {{ "Summarise" if treatments is defined and not treatments else "Compare" }} the temperature, wind and precipitation
  {{ output.which() }}.
plan: |
  {% import "wrfout/_output.j2" as output with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ output.data() }}
  {{ analysis.overview(control, treatments, spin_up, boundary) }}
