about: A composite of a field in El Niño or La Niña years, or in the years in which any index meets a condition.
needs: [[el_nino, la_nina, condition]]
allows: [composite, events, enso, nino_index, index, when, map, anomaly, mean, models, span, interval, effect, change,
  amount, agreement]
slots:
  quantities: {required: true, example: [pr]}
  boxes:
  level:
  region:
  season: {default: null, assumption: "No season was named, so monthly data are averaged over DJF."}
  datasets:
  excluded:
  experiments:
  members:
  reference: {implied: {}}
  period: {required: false}
  above: {type: above, implied: {el_nino: 0.5 K}, example: 0.5 K}
  below: {type: below, implied: {la_nina: -0.5 K}}
sentence: >-
  Map the composite of {{ season or "" }} {{ ocean.named() }} {{ "at " ~ level if level }} {{ region|place if region }}
  in the years when the index {{ "is above " ~ above if above }} {{ "and" if above and below }} {{ "is below " ~ below if below }} {{ ocean.whose() }}.
plan: |
  {% set quantity, name = find.field_and_index("nino34") %}
  {% if not quantity %}
  {{ held.decline("Name the quantity to composite, such as precipitation.") -}}
  {% endif %}
  {% set months = season or (none if find.frequency(find.subject(quantity)) == "yr" else "DJF") %}
  {% set unit = " K" if name.startswith("nino") or name == "dmi" else "" %}
  {% set limits = {"above": above and above ~ ("" if " " in above else unit), "below": below and below ~ ("" if " " in below else unit)} %}
  {% if above and below and above.split()[0]|float < below.split()[0]|float %}
  {{ held.decline("Name one threshold on each side, or write a plan for a band between two.") -}}
  {% endif %}
  {{ held.assume("The index is taken in the same season as the data, and the composite is a departure from all years.") -}}
  {% call(runs, match, step) ocean.field_and_index(quantity, name, months, events=true) %}
  {% set mapped = runs.gridded and not (region and find.points([region])) %}
  {% for side, limit in limits.items() if limit %}
  {% set call = "composite: {index: index_series, " ~ side ~ ": " ~ limit|yaml ~ ", match: " ~ match ~ "}" %}
    composite_{{ side }}: [from: area_series, {{ call }}]
  {% if mapped %}
    cells_{{ side }}: [from: field, {{ call }}]
  {{ ocean.map_steps(runs, "cells_" ~ side) -}}
  {% endif %}
  {% endfor %}

  findings:
  {% for side, limit in limits.items() if limit %}
    composite_{{ side }}: {{ ("Anomaly of area-mean " ~ quantity|long_name ~ (" " ~ region|place if region else "") ~ " when the " ~ find.name(name) ~ " is " ~ side ~ " " ~ limit)|yaml }}
  {% endfor %}

  figures:
  {% for side, limit in limits.items() if limit %}
  {% set heading = ("Years with the " ~ find.name(name) ~ " " ~ side ~ " " ~ limit)|yaml %}
  {% if mapped %}
    map_{{ side }}: [from: cells_{{ side }}_shown, map: {stipple: cells_{{ side }}_dots, title: {{ heading }}}]
  {% else %}
    bars_{{ side }}: [from: composite_{{ side }}, bars: {x: dataset, title: {{ heading }}}]
  {% endif %}
  {% endfor %}
  {% endcall %}
