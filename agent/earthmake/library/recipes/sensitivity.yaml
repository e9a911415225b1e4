about: >-
  Equilibrium climate sensitivity (ECS) by Gregory regression or without regression, with forcing and feedback, and the
  transient climate response (TCR).
needs: [[ecs, tcr, gregory]]
allows: [mean, models, ranking, interval, amount, drift, forcings, response, difference]
slots:
  datasets:
  excluded:
  members:
  ecs: {type: cue, example: true}
  tcr: {type: cue}
  gregory: {type: cue}
  no_regression: {type: cue}
  named: {type: experiment, many: true, pattern: (abrupt-4xCO2|1pctCO2|piControl)$}
  control: {type: experiment, role: reference, pattern: piControl$}
  globe: {type: region, pattern: global$}
sentence: >-
  What is the {{ ["equilibrium climate sensitivity" if ecs, "transient climate response" if tcr]|select|join(" and ") }}
  {{ "by Gregory regression" if gregory }} {{ "without regression" if no_regression }} {{ part.whose(named) }}?
plan: |
  {% set methods = ({"": "gregory"} if gregory or ecs and not no_regression else {}) %}
  {% set methods = dict(methods, **{"two_period_" if methods else "": "two_periods"}) if no_regression else methods %}
  {% set used = (["abrupt-4xCO2"] if methods else []) + (["1pctCO2"] if tcr else []) + ["piControl"] %}
  {% if (named or [])|reject("in", used)|list or no_regression and not (ecs or gregory) %}
  {{ held.decline("ECS comes from abrupt-4xCO2, with or without regression, and TCR from 1pctCO2.") -}}
  {% endif %}
  {{ held.assume("A linear fit to the parallel years of piControl is subtracted, which takes out the drift.") -}}
  {% set flux = held.of("rtnt", experiments=["abrupt-4xCO2", "piControl"]) if methods %}
  {% set fluxes = [flux.query.variable] if methods and flux.query.variable is string else flux.query.variable if methods %}
  data:
  {% if methods %}
    abrupt: {{ dict(flux.query, variable=["tas"] + fluxes)|yaml }}
  {% endif %}
  {% if tcr %}
    ramp: {{ held.of("tas", experiments=["1pctCO2", "piControl"]).query|yaml }}
  {% endif %}

  steps:
  {% if methods %}
    abrupt_yearly: [from: abrupt, area_mean, annual_mean]
    abrupt_control: [from: abrupt_yearly, select: {experiment: piControl}]
    abrupt_anomalies:
      - from: abrupt_yearly
      - select: {experiment: abrupt-4xCO2}
      - run_years: {most: 150}
      - control_anomaly: {control: abrupt_control, match: [dataset, member, variable]}
    warming: [from: abrupt_anomalies, select: {variable: tas}]
    flux: [from: abrupt_anomalies, select: {variable: {{ fluxes|yaml }}}{{ ", " ~ flux.way.last if flux.way }}]
  {% for prefix, method in methods.items() %}
  {{ held.assume("Without regression, the line of flux against warming goes through the means of the first and the last 20 years.") if method != "gregory" -}}
  {% for quantity in ["ecs", "forcing", "feedback"] %}
    {{ prefix }}{{ quantity }}:
      - from: flux
      - climate_sensitivity: {quantity: {{ quantity }}, method: {{ method }}, warming: warming, match: [dataset, member]}
  {% endfor %}
  {% endfor %}
  {{ held.assume("ECS is the effective sensitivity of the first 150 years of abrupt-4xCO2, halved for one doubling.") -}}
  {% if several %}
    mean_ecs: [from: ecs, ensemble_mean: {over: dataset, confidence: 0.95}]
  {% endif %}
  {% endif %}
  {% if tcr %}
  {{ held.assume("TCR is the mean warming in the years 61-80 of 1pctCO2.") }}  ramp_yearly: [from: ramp, area_mean, annual_mean]
    ramp_control: [from: ramp_yearly, select: {experiment: piControl}]
    ramp_warming:
      - from: ramp_yearly
      - select: {experiment: 1pctCO2}
      - run_years: {most: 140}
      - control_anomaly: {control: ramp_control, match: [dataset, member]}
    tcr: [from: ramp_warming, select: {period: 61/80}, time_mean]
  {% if several %}
    mean_tcr: [from: tcr, ensemble_mean: {over: dataset, confidence: 0.95}]
  {% endif %}
  {% endif %}

  findings:
  {% for prefix, method in methods.items() %}
  {% set how = "by Gregory regression" if method == "gregory" else "without regression" %}
  {% if several and not prefix %}
    mean_ecs: Multi-model mean ECS {{ how }}
  {% endif %}
    {{ prefix }}ecs: ECS {{ how }}
    {{ prefix }}forcing: Forcing of doubled CO2 {{ how }}
    {{ prefix }}feedback: Feedback parameter {{ how }}
  {% endfor %}
  {% if tcr %}
  {% if several %}
    mean_tcr: Multi-model mean TCR
  {% endif %}
    tcr: TCR
  {% endif %}

  figures:
  {% if methods %}
    ecs_by_model: [from: ecs, bars: {x: dataset, {{ "overlay: mean_ecs, " if several }}title: Equilibrium climate sensitivity}]
    gregory_plot:
      - from: flux
      - scatter: {x: warming, fit: {{ ("gregory" in methods.values())|yaml }}, title: Net flux against warming in abrupt-4xCO2}
  {% endif %}
  {% if tcr %}
    tcr_by_model: [from: tcr, bars: {x: dataset, {{ "overlay: mean_tcr, " if several }}title: Transient climate response}]
    ramp_series: [from: ramp_warming, series: {title: Warming in 1pctCO2 by year of the run}]
  {% endif %}
