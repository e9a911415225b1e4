about: The heat budget of the ocean's mixed layer in the tropical Pacific, with surface flux, advection and residual.
needs: [[budget]]
allows: [terms, mean, models, span, cycle, climatology, amount, surface_fluxes, peak, map]
slots:
  variable: {pattern: "\\('(tos|thetao|tas)'", required: false, default: thetao, example: thetao}
  level: {pattern: "0-\\d+ m", default: 0-50 m, assumption: "No depth was named, so the mixed layer is the top 50 m."}
  region: {default: tropical_pacific, assumption: "No region was named, so the tropical Pacific is used."}
  datasets:
  excluded:
  experiments:
  members:
  period: {required: false}
sentence: What is the heat budget of the {{ level }} layer {{ region|place }} {{ part.when(period) }} {{ part.whose(experiments) }}?
plan: |
  {% set needed = ["thetao", "uo", "vo", "hfds"] %}
  {% set runs = find.models(needed + ["wo"], needed) or find.lacks([needed], "The models") %}
  {% set spacing = held.spacing(runs) or ("1 deg" if runs.kinds and "lon" not in runs.kinds[0].dims else none) %}
  {% set years = find.years(runs) %}
  {% set what = "heat budget of the top " ~ level[2:] ~ " " ~ region|place %}
  {% if spacing %}
  {{ held.assume("The currents are taken as eastward and northward, which holds where the grid follows the meridians.") -}}
  {% endif %}
  {{ ocean.data([runs]) }}
  steps:
  {% for name in runs.query.variable %}
    {{ name }}:
  {{ ocean.start(runs, years, variable=name) -}}
  {% if spacing %}
      - regrid: {{ "{to: " ~ spacing ~ "}" if loop.first else "{like: thetao, match: [dataset, experiment, member]}" }}
  {% endif %}
  {% endfor %}
    budget_cells:
      - from: thetao
      - heat_budget: {u: uo, v: vo, {{ "w: wo, " if "wo" in runs.query.variable }}flux: hfds, depth: {{ level[2:] }}, match: [dataset, experiment, member]}
      - select: {{ {"region": region}|yaml }}
    budget: [from: budget_cells, area_mean]
    mean_terms: [from: budget, time_mean]
  {% if find.several(runs) %}
    multi_model_terms: [from: mean_terms, ensemble_mean: {over: dataset, confidence: 0.95}]
  {% endif %}

  findings:
  {% if find.several(runs) %}
    multi_model_terms: {{ ("Multi-model mean " ~ what)|yaml }}
  {% endif %}
    mean_terms: {{ ("Mean " ~ what)|yaml }}

  figures:
  {% set pooled = "ensemble_mean: {over: dataset}, " if find.several(runs) else "" %}
    terms: [from: {{ "multi_model_terms" if pooled else "mean_terms" }}, bars: {x: term, title: {{ ("Mean " ~ what)|yaml }}}]
    seasonal_cycle: [from: budget, climatology, {{ pooled }}series: {colour: term, title: {{ ("Seasonal cycle of the " ~ what)|yaml }}}]
    term_map: [from: budget_cells, time_mean, {{ pooled }}map]
    term_maps: [from: [term_map], panels: {columns: 2, title: Mean of each term}]
