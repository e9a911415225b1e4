about: An emergent constraint on climate sensitivity or another column of a table of models, from an observed predictor.
needs: [[constraint, correlation, hierarchical], [predictor, constraint, hierarchical], [ecs, tcr, predictor]]
allows: [leave_one_out, following, models, amount, interval, regression, strength, mean, feedback]
slots:
  quantities:
  datasets: {pattern: observations$, assumption: ""}
  excluded:
  file: {type: file}
  value: {type: observed_value, example: -0.94 %/K}
  error: {type: observed_error, example: 0.12 %/K}
  tallies: {type: tally, many: true}
  unit: {type: unit, pattern: K$}
  hierarchical: {type: cue}
  ecs: {type: cue, example: true}
  tcr: {type: cue, example: false}
sentence: >-
  What is the {{ "hierarchical" if hierarchical }} emergent constraint on {{ (["ECS"] * ecs + ["TCR"] * tcr + (quantities or []) or ["ECS"])|words }}
  from the predictor {{ "in " ~ file if file }} {{ "without " ~ excluded|words if excluded }}
  {{ "observed at " ~ value.split()[0] ~ " ± " ~ error if error else "whose observed value is " ~ value if value }}?
plan: |
  {% set target, predictor = find.columns("ecs" if ecs else "tcr" if tcr else none) %}
  {% set unit = " " ~ predictor.kinds[0].units if value and " " not in value and predictor.kinds else "" %}
  {% set shared = "over: dataset, predictor: predictor, match: [dataset]" %}
  {% if tallies and target.kinds and tallies != [("dataset", target.kinds|length)] %}
  {{ held.decline("The table has " ~ target.kinds|length ~ " models.") -}}
  {% endif %}
  {% if not value %}
  {{ held.assume('No observed predictor was given, as in "observed at 1.2 ± 0.1", so the relation is only tested.') -}}
  {% endif %}
  {{ ocean.data([target, predictor]) }}
  steps:
    correlation: [from: target, ensemble_correlation: {{ "{" ~ shared ~ "}" }}]
    test: [from: target, leave_one_out: {{ "{" ~ shared }}, methods: [unconstrained, plain]}]
  {% set method = "hierarchical" if hierarchical else "plain" %}
  {% for name, methods in {"estimate": ", methods: [" ~ method ~ "]", "constrained": ""}.items() if value %}
    {{ name }}:
      - from: target
      - emergent_constraint: {{ "{" ~ shared }}, value: {{ (value ~ unit)|yaml }}{{ ", error: " ~ (error ~ unit)|yaml if error }}{{ methods }}}
  {% endfor %}

  findings:
  {% if value %}
    estimate: {{ (method|capitalize ~ " estimate of " ~ target.query.variable|long_name)|yaml }}
    constrained: Estimate by each method
  {% endif %}
    correlation: Correlation across models with the predictor
    test: Leave-one-out test

  figures:
  {% if value %}
    constraint: [from: target, constraint_diagram: {x: predictor, constraint: constrained, title: The emergent constraint}]
  {% else %}
    relation: [from: target, scatter: {x: predictor, fit: true, title: The relation across models}]
  {% endif %}
