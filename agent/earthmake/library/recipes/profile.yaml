about: A zonal mean by latitude, a vertical profile, or a section of latitude and height, of a quantity's time mean.
needs: [[zonal, vertical]]
allows: [mean, climatology, models, span, projected, amount, which_latitude]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiments: , members: , reference: ,
  period: {required: false}, zonal: {type: cue, example: true}, vertical: {type: cue},
  highest: {type: cue}, lowest: {type: cue}}
lead: highest lowest profile
sentence: >-
  Show the {{ "highest" if highest }} {{ "lowest" if lowest }} {{ "zonal mean" if zonal }} {{ "vertical profile" if vertical }} of {{ part.quantity() }} {{ ocean.whose() }}.
plan: |
  {% set years = held.period() %}
  {% set levels = held.runs.kinds and held.runs.kinds[0].levels and not level and held.runs.way.first is undefined %}
  {% set call = "area_mean" if not zonal else "zonal_mean" %}
  {% if held.runs.kinds and not (zonal or levels) %}
  {{ held.decline("A vertical profile needs data on levels. Ask for a zonal mean, or for another variable.") -}}
  {% endif %}
  {{ step.sources() }}
  {% for name, side in (("profile", held.runs), ("observed_profile", held.observed)) if side %}
    {{ name }}:
  {{ step.reduced(side, years, "mean", field=true) }}    - {{ call }}{{ ": {width: " ~ find.band(side) ~ "}" if zonal and find.band(side) }}
  {% endfor %}
  {% set ends = {"highest": "max" if highest, "lowest": "min" if lowest}.items()|selectattr("1")|list %}
  {% if ends and (levels or not zonal) %}
  {{ held.decline("An extreme is found along the latitudes of one level only.") -}}
  {% endif %}
  {% set sides = ["", "observed_"] if reference else [""] %}
  {% for name, end in ends %}
  {% for side in sides %}
    {{ side ~ name }}: [from: {{ side }}profile, area_{{ end }}]
    latitude_of_{{ side ~ name }}: [from: {{ side ~ name }}, locate: {part: lat}]
  {% endfor %}
  {% endfor %}

  findings:
  {% for name, end in ends %}
    {{ name }}: {{ step.title(name|capitalize ~ " zonal mean of", part.when(years)) }}
    latitude_of_{{ name }}: Its latitude
  {% if reference %}
    observed_{{ name }}: {{ ("The " ~ name ~ " in " ~ reference)|yaml }}
    latitude_of_observed_{{ name }}: Its observed latitude
  {% endif %}
  {% endfor %}
    profile: {{ step.title("Zonal mean of" if zonal else "Profile of", part.when(years)) }}
  {% if reference %}
    observed_profile: {{ ("The same in " ~ reference)|yaml }}
  {% endif %}

  figures:
  {% if zonal and levels %}
  {% for name in ["profile"] + ["observed_profile"] * (reference is not none) %}
    {{ name }}_section: [from: {{ name }}, section: {title: {{ step.title("Zonal mean of", part.when(years)) }}}]
  {% endfor %}
  {% else %}
    profiles: [from: profile, profile: {{ "{" }}{{ "reference: observed_profile, " if reference }}title: {{ step.title("Mean", part.when(years)) }}}]
  {% endif %}
