about: How a treatment such as a warmer sea changed a cyclone's intensity, track, steering flow, warm core and rain.
needs: [[effect, treated, steering, summary], [storm, eye, intensity, track, steering, warm_core]]
allows: [change, amount, rain, total, series, each time, map, centre, heading, peak]
slots: {experiments: , members: , domain: , spin_up: , boundary: , length: , control: , treatment: }
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  {{ "Summarise" if treatments is defined and not treatments else "Compare" }} the storm's intensity, track and steering flow
  {{ output.which() }}.
plan: |
  {% import "wrfout/_output.j2" as output with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ output.data() }}
  {{ analysis.cyclone(control, treatments, spin_up, boundary) }}
