about: An ENSO index such as Niño 3.4 through time, its amplitude, and the number of El Niño and La Niña winters.
needs: [[enso, nino_index, count, index]]
allows: [el_nino, la_nina, events, series, variability, amplitude, deviation, strength, anomaly, models, ranking, span,
  bias, amount]
slots:
  quantities: {pattern: "\\('(nino|dmi|tos')", example: [nino34]}
  boxes:
  season: {default: null, assumption: ""}
  datasets:
  excluded:
  experiments:
  members:
  reference:
  time_step: {pattern: mon, only_with: [series]}
  period: {required: false}
  baseline: {required: false, example: null}
  enso: {type: cue}
  count: {type: cue}
  el_nino: {type: cue}
  la_nina: {type: cue}
sentence: >-
  Show the {{ season or "" }} {{ "ENSO" if enso or el_nino or la_nina }} {{ ocean.named() }} {{ "index" if "index" not in ocean.named() }}
  {{ "relative to " ~ baseline|words if baseline }} {{ ocean.whose() }}.
plan: |
  {% set name = find.field_and_index("nino34" if enso or el_nino or la_nina else none)[1] %}
  {% set runs = find.subject(*find.choices(name)) %}
  {% set observed = find.beside(runs, *find.choices(name)) %}
  {% set published = not (runs.absolute or observed or baseline) %}
  {% set last = "anomaly: " ~ {"baseline": baseline}|yaml if baseline else none if published else "anomaly" %}
  {% set detrended = not (published or baseline) %}
  {% set spread = find.count(find.season_years(runs, find.years(runs), season or "DJF"), runs) >= 5 %}
  {% if published %}
  {{ held.assume("The index is the anomaly as published, with its own baseline and its trend.") -}}
  {% elif detrended %}
  {{ held.assume("No baseline was named, so the index departs from the mean of its whole record. For events and the amplitude, that record's linear trend is removed too.") -}}
  {% endif %}
  {% set counts = {"el_nino_years": "above: 0.5 K", "la_nina_years": "below: -0.5 K"} if name.startswith("nino") else {} %}
  {% set months = season or ("SON" if name == "dmi" else "DJF") %}
  {% if not season %}
  {{ held.assume("No season was named, so monthly values are averaged over " ~ months ~ ", when the index peaks.") -}}
  {% endif %}
  {{ held.assume("A season belongs to the year of its last month.") -}}
  {% if counts %}
  {{ held.assume("El Niño is a seasonal index above 0.5 K, and La Niña one below -0.5 K.") -}}
  {% endif %}
  {{ ocean.data([runs, observed]) }}
  steps:
  {% for own, side in (("", runs), ("observed_", observed)) if side %}
  {% set years = find.years(side, runs if own else none) %}
  {% set averaged = season if find.frequency(side) == "yr" else months %}
  {% set chosen = ", select: " ~ {"period": find.season_years(side, years, averaged)}|yaml if years else "" %}
  {{ ocean.index(own ~ "record", side, name, none, last=last) }}  {{ own }}record_seasons:
      - from: {{ own }}record
  {{ ocean.means(side, averaged) }}  {{ own }}index_series: [from: {{ own }}record{{ ", select: " ~ {"period": years}|yaml if years }}]
  {% if not own or not detrended %}
    {{ own }}seasons: [from: {{ own }}record_seasons{{ chosen }}]
  {% endif %}
  {% set events = own ~ ("detrended" if detrended else "seasons") %}
  {% if detrended and (counts or spread) %}
    {{ events }}: [from: {{ own }}record_seasons, detrend{{ chosen }}]
  {% endif %}
  {% if spread %}
    {{ own }}amplitude: [from: {{ events }}, variability: {detrend: false}]
  {% endif %}
  {% for event, condition in counts.items() %}
    {{ own ~ event }}: [from: {{ events }}, count_years: {{ "{" ~ condition ~ "}" }}]
  {% endfor %}
  {% endfor %}

  findings:
  {% for own, side in (("", runs), ("observed_", observed)) if side %}
  {% if spread %}
    {{ own }}amplitude: {{ ("Standard deviation of the " ~ own|replace("_", " ") ~ "seasonal " ~ find.name(name))|yaml }}
  {% endif %}
  {% if counts %}
    {{ own }}el_nino_years: {{ "Observed " if own }}El Niño years
    {{ own }}la_nina_years: {{ "Observed " if own }}La Niña years
  {% endif %}
  {% endfor %}
    seasons: {{ ("The " ~ find.name(name) ~ " in each year")|yaml }}
  {% if count and counts %}
  {% set asked = ["la_nina_years", "el_nino_years"] if la_nina and not el_nino else ["el_nino_years", "la_nina_years"] %}
  answer: {{ (asked + (["observed_" ~ asked[0]] if observed else []))|yaml }}
  {% endif %}

  figures:
    index_in_time: [from: index_series, series: {{ "{" }}{{ "reference: observed_index_series, " if observed }}title: {{ find.name(name)|yaml }}}]
  {% if spread and (observed or find.several(runs)) %}
    amplitude_by_dataset: [from: amplitude, bars: {x: dataset, {{ "reference: observed_amplitude, " if observed }}title: Amplitude of the index}]
  {% endif %}
