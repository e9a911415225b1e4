about: >-
  A projected trend or change for a region or a list of cities, narrowed by an emergent constraint from the observed
  past trend: plain, hierarchical and by pooling grid points, with a leave-one-out test.
needs: [[constraint, hierarchical]]
allows: [leave_one_out, past_trend, cities, following, change, amount, mean, models, projected, span, interval, ranking]
slots:
  variable: {required: false, default: tas}
  places: {type: region, many: true, example: [africa], assumption: "No region was named, so all the cells are used."}
  season:
  datasets:
  excluded:
  members: {pattern: "(?!all)"}
  error: {type: observed_error, pattern: ".+ "}
  reference: {implied: {}}
  scenario: {type: experiment, pattern: "ssp\\d", default: ssp245, assumption: "No scenario was named, so SSP2-4.5 is used."}
  period: {required: false, pattern: "2\\d+/\\d", default: 2041/2060, example: 2041/2060,
    assumption: "No period was named, so 2041-2060 is used."}
  baseline: {required: false, example: null}
  trend: {type: cue}
  pooled: {type: cue}
sentence: >-
  Constrain the {{ "trend" if trend else "change" }} of {{ season }} {{ variable|long_name }}
  {{ places|map("place")|join(" and ") if places }} {{ part.when(period) }} {{ "relative to " ~ baseline|words if baseline }}
  {{ part.whose([scenario]) }} {{ part.against() }} {{ "by pooling" if pooled }}
  {{ "with an observational error of " ~ error if error }}.
plan: |
  {% set runs = find.models(variable, experiments=["historical", scenario]) or find.lacks([variable], "The models") %}
  {% set observed = find.beside(runs, variable, needed=true) %}
  {% set points = find.points(places or []) %}
  {% set region = places[0] if places and not points else none %}
  {% set local = runs.gridded and observed.gridded %}
  {% set pooling = local and points|length != 1 %}
  {% set spacing = local and not points and held.spacing(runs, observed) %}
  {% set past = held.within("1970/2014", observed) %}
  {% set rate = trend and not baseline %}
  {% set base = baseline or "1995/2014" %}
  {{ held.check_apart(period, base) -}}
  {% if pooled and not pooling %}
  {{ held.decline("Pooling needs gridded models and observations, and a region or several cities.") -}}
  {% endif %}
  {{ held.assume("The predictor is the trend of " ~ past|words ~ (" at the same place." if local else " in the mean over all cells, as the observations have no grid.")) -}}
  {{ held.assume("The change is measured from 1995-2014.") if not (rate or baseline) -}}
  {% macro reduced(side, experiment, years, here) %}
      - from: {{ side.source }}
      - select: {{ {"experiment": experiment, "period": years}|yaml }}
  {% if here and points %}
      - at_points: {{ {"points": points}|yaml }}
  {% endif %}
  {{ ocean.means(side, season) -}}
  {% if here and spacing %}
      - regrid: {to: {{ spacing }}}
  {% endif %}
  {% if here and region %}
      - select: {{ {"region": region}|yaml }}
  {% endif %}
  {% if not (local or (here and points)) %}
      - area_mean
  {% endif %}
  {% if variable|shown_units %}
      - convert: {{ {"to": variable|shown_units}|yaml }}
  {% endif %}
  {% endmacro %}
  {% set average = ", average: true" if local and not points else "" %}
  {% set shared = "over: dataset, predictor: past_trend, match: [dataset, member]" %}
  {% set methods = "methods: [unconstrained, plain, hierarchical" ~ (", pooled]" if pooling else "]") ~ average %}
  {% set what = ("trend" if rate else "change") ~ " of " ~ variable|long_name ~ (" " ~ region|place if region else "") ~ " " ~ part.when(period) ~ ("" if rate else " relative to " ~ base|words) %}
  {{ ocean.data([runs, observed]) }}
  steps:
    past_trend:
  {{ reduced(runs, "historical", past, local) }}    - trend
    observed_trend:
  {{ reduced(observed, none, past, local) }}    - trend
  {% if rate %}
    future:
  {{ reduced(runs, scenario, period, true) }}    - trend
  {% else %}
    baseline:
  {{ reduced(runs, "historical", base, true) }}    - time_mean
    future:
  {{ reduced(runs, scenario, period, true) }}    - time_mean
      - subtract: {other: baseline, match: [dataset, member]}
  {% endif %}
    constrained:
      - from: future
      - emergent_constraint: {{ "{" ~ shared }}, observed: observed_trend, {{ "error: " ~ error|yaml ~ ", " if error }}{{ methods }}}
    test: [from: future, leave_one_out: {{ "{" ~ shared }}, {{ methods }}}]
    model_future: [from: future{{ ", area_mean" if average }}]
    model_past: [from: past_trend{{ ", area_mean" if average }}]
    correlation: [from: model_future, ensemble_correlation: {over: dataset, predictor: model_past, match: [dataset, member]}]

  findings:
    constrained: {{ ("Projected " ~ what)|yaml }}
    correlation: Correlation across models with the past trend
    test: Leave-one-out test
  answer: [constrained, correlation]

  figures:
    constraint: [from: model_future, constraint_diagram: {x: model_past, constraint: constrained, title: {{ ("Constraint on the " ~ what)|yaml }}}]
  {% if average %}
    constrained_map:
      - from: future
      - emergent_constraint: {{ "{" ~ shared }}, observed: observed_trend, {{ "error: " ~ error|yaml ~ ", " if error }}methods: [unconstrained, pooled]}
      - map: {title: {{ ("Projected " ~ what)|yaml }}}
  {% endif %}
