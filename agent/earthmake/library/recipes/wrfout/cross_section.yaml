about: A vertical cross-section of a field between two places, or through its maximum.
needs: [[section]]
allows: [storm, squall, vertical]
slots: {experiments: , members: , domain: , spin_up: , boundary: , field: {type: field, required: true, example: dbz},
  time: {default: last, assumption: "No time was named, so the last is shown."},
  places: {type: place, many: true, assumption: "No places were named, so it runs 400 km from west to east through the field's maximum."}}
sentence: >-
  {% import "wrfout/_output.j2" as output with context %}
  Plot a cross-section of the {{ field|field_words }}
  {% for place in places or () %}{{ "from" if loop.first else "to" }} {{ place|place_words }} {% endfor %}
  {{ output.when() }} {{ output.which() }}.
plan: |
  {% import "wrfout/_output.j2" as output with context %}
  {% import "_wrf_analysis.j2" as analysis %}
  {{ output.start() }}
    field:
      - from: analysed
      - snapshot: {{ {"time": time}|yaml }}
      - getvar: {name: {{ field }}, levels: {from: 250 m, to: 16 km, every: 250 m}}
  {% if places %}
    cut: [from: field, cross_section: {start: {{ places[0]|yaml }}, end: {{ places[1]|yaml }}}]
  {% else %}
    maximum: [from: field, area_max, level_max]
    cut: [from: field, cross_section: {through: maximum, {{ analysis.OWN }}}]
  {% endif %}
    highest: [from: cut, area_max, level_max]

  findings:
    highest: Highest {{ field|field_words }} in the section
  {% if not places %}
    maximum: The maximum through which it runs
  {% endif %}

  figures:
    cut_figure: [from: cut, section: {{ {"limits": [0, 60] if field == "dbz" else none, "title": "Cross-section of " ~ field|field_words}|yaml }}]
