about: How much of the observed warming is due to greenhouse gases, aerosols and natural forcing, by optimal fingerprinting.
needs: [[attribution, cause]]
allows: [forcings, change, amount, mean, models, span, interval, following, response, anomaly, effect]
slots:
  variable: {required: false, default: tas}
  region: {assumption: ""}
  season:
  datasets:
  excluded:
  reference: {implied: {}}
  experiments: {pattern: hist}
  period: {required: false, example: 1901/2014}
  members: {pattern: all, default: [all], assumption: "All members are used, and each model counts once."}
  anthropogenic: {type: cue}
sentence: >-
  Attribute the change of {{ season }} {{ variable|long_name }} {{ region|place if region }}
  {{ "to human influence" if anthropogenic }} {{ ocean.whose() }}.
plan: |
  {% set single = ["hist-GHG", "hist-aer", "hist-nat"] %}
  {% set two = anthropogenic and not (experiments or [])|select("in", single[:2])|list %}
  {% set fitted = ["historical", "hist-nat"] if two else single if find.has(variable, "hist-aer") or "hist-aer" in (experiments or []) else ["hist-GHG", "hist-nat", "historical"] %}
  {% if (experiments or [])|reject("in", single + ["historical"])|list and "hist-GHG" not in experiments %}
  {{ held.decline("The fit takes greenhouse gases, aerosols and natural forcing. For others, write a plan.") -}}
  {% endif %}
  {% if held.catalog and experiments == ["historical"] %}
  {{ held.decline("The fit takes the single forcings. For the historical runs alone, write a plan.") -}}
  {% endif %}
  {% set runs = find.models(variable, experiments=fitted) or find.lacks([variable], "The models") %}
  {% set observed = find.beside(runs, variable, needed=true) %}
  {% set years = held.within(period, runs) if period and period.endswith("/") else period or held.shared_years(runs, observed) %}
  {% if years != period %}
  {{ held.assume("The period is " ~ (years or "all")|words ~ ", which the runs and the observations cover.") -}}
  {% endif %}
  {{ held.assume("The fingerprints are those of " ~ fitted|words ~ ", fitted together. A change is the linear trend times the period's length.") -}}
  {{ held.assume("The models are complete area means of " ~ variable ~ ", and are not masked or blended as the observations may be.") -}}
  {{ ocean.data([runs, observed]) }}
  steps:
  {{ ocean.index("responses", runs, variable, years, season, region, "anomaly") -}}
  {{ ocean.index("observed", observed, variable, years, season, region, "anomaly") }}  contributions: [from: observed, attributable_change: {responses: responses, match: []}]
    scaling: [from: observed, scaling_factors: {responses: responses, match: []}]

  findings:
    contributions: {{ ("Change of " ~ variable|long_name ~ " " ~ part.when(years))|yaml }}
    scaling: Scaling factor

  figures:
    fingerprints:
      - from: responses
      - ensemble_mean: {over: dataset}
      - series: {colour: experiment, reference: observed, title: The fingerprints and the observations}
    change_bars: [from: contributions, bars: {x: forcing, title: {{ ("Attributable change " ~ part.when(years))|yaml }}}]
    scaling_bars: [from: scaling, bars: {x: forcing, title: Scaling factors}]
    attribution: [from: [change_bars, scaling_bars], panels]
