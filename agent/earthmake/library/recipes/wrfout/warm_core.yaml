about: A cyclone's warm core, as the azimuthal mean of temperature against radius and height.
needs: [[warm_core]]
allows: [storm, eye, centre, vertical, section, peak, map]
slots: {experiments: , members: , domain: , spin_up: , boundary: , radius: {type: radius, default: 300 km}, field: {type: field, pattern: tc$},
  time: {assumption: "No time was named, so that of the lowest sea level pressure is used."}}
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  Plot the storm's warm core within {{ radius }} {{ output.when("at peak intensity") }} {{ output.which() }}.
plan: |
  {% import "wrfout/_output.j2" as output with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {% set environment = ((radius.split()[0]|float + 100)|round|int) ~ " km" %}
  {{ output.start() }}
  {{ analysis.storm() }}
  {% if not time %}
  {{ analysis.peak() }}
  {% endif %}
  {{ analysis.warm_core(time, radius, environment) }}
    temperature: [from: air, azimuthal_mean: {centre: centre_then, radius: {{ radius }}, {{ analysis.OWN }}}]

  findings:
    warm_core_strength: Warm core, against the air {{ environment }} from the centre
    centre_then: Central pressure and position
    lowest_pressure: Lowest central pressure
  answer: [warm_core_strength, centre_then]

  figures:
    warm_core_section:
      - from: warm_core
      - section: {title: Azimuthal mean temperature minus that at {{ environment }}}
    temperature_section: [from: temperature, section: {title: Azimuthal mean temperature}]
