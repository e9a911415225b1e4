about: How a treatment such as drier soil changed the surface fluxes, and a squall line's cold pool, gust front and speed.
needs: [[cold_pool, gust_front, speed, lifespan, fluxes, effect, treated, summary], [squall, cold_pool, gust_front, fluxes]]
allows: [change, amount, rain, total, series, each time, ahead, intensity, track]
slots: {experiments: , members: , domain: , spin_up: , boundary: , length: , control: , treatment: }
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  {{ "Summarise" if treatments is defined and not treatments else "Compare" }} the squall line's cold pool, gust front and speed
  {{ output.which() }}.
plan: |
  {% import "wrfout/_output.j2" as output with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ output.data() }}
  {{ analysis.squall(control, treatments, spin_up, boundary) }}
