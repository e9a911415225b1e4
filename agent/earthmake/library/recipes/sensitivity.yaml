about: >-
  Equilibrium climate sensitivity (ECS) by Gregory regression or without regression, with forcing and feedback, and the
  transient climate response (TCR).
needs: [[ecs, tcr, gregory]]
allows: [mean, models, interval, amount, drift, response, following, span]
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
  feedback: {type: cue}
  forcing_size: {type: cue}
  quadrupled: {type: cue}
  doubled: {type: cue}
  difference: {type: cue}
  ratio: {type: cue}
  correlation: {type: cue}
  years: {type: period, many: true, pattern: years|first}
  length: {type: window}
  file: {type: file}
  globe: {type: region, pattern: global$}
lead: >-
  {{ "ratio" if ratio }} {{ "feedback" if feedback }} {{ "quadrupled_forcing forcing" if forcing_size }} ecs tcr
sentence: >-
  What is the {{ "ratio of" if ratio else "difference of" if difference and ecs and tcr }} {{ "correlation of" if correlation }}
  {{ ["feedback" if feedback, "radiative forcing" if forcing_size, "equilibrium climate sensitivity" if ecs and not (feedback or forcing_size), "transient climate response" if tcr]|select|join(" and ") }}
  {{ "for quadrupled CO2" if quadrupled }} {{ "for doubled CO2" if doubled }} {{ "in " ~ years|words if years }} {{ "over " ~ length ~ " years" if length }} {{ "in " ~ file if file }}
  {{ "by Gregory regression" if gregory }} {{ "without regression" if no_regression }} {{ part.whose(named) }}?
plan: |
  {% set methods = ({"": "gregory"} if gregory or ecs and not no_regression else {}) %}
  {% set methods = dict(methods, **{"two_period_" if methods else "": "two_periods"}) if no_regression else methods %}
  {% set used = (["abrupt-4xCO2"] if methods else []) + (["1pctCO2"] if tcr else []) + ["piControl"] %}
  {% if (named or [])|reject("in", used)|list or no_regression and not (ecs or gregory) %}
  {{ held.decline("ECS comes from abrupt-4xCO2, with or without regression, and TCR from 1pctCO2.") -}}
  {% endif %}
  {% set listed = held.catalog and (file or not find.has("tas", "piControl") and find.has("ecs" if ecs else "tcr")) %}
  {% set asked = (years or []) + (["first " ~ length] if length and (length != 20 or methods) else []) %}
  {% set fitted = asked|reject("eq", "years 61/80")|list if tcr else asked %}
  {% if (ratio or correlation) and not (ecs and tcr) or feedback and tcr and (ratio or correlation) or fitted[1:] or fitted and not methods or listed and (asked or feedback or forcing_size or gregory or no_regression) %}
  {{ held.decline("This is beyond ECS from one span of years, TCR from the years 61-80, and their ratio or correlation.") -}}
  {% endif %}
  {% set first, last = held.run_years(fitted[0], none) if fitted else (1, 150) %}
  {% set fourfold = forcing_size and (quadrupled or "abrupt-4xCO2" in (named or []) or not doubled) %}
  {% if listed %}
  {% set columns = ["ecs"] * ecs + ["tcr"] * tcr %}
  {% set several = not datasets or datasets[1:] %}
  {{ held.assume("The values are those that the table lists.") -}}
  data:
  {% for name in columns %}
    listed_{{ name }}: {{ {"variable": name, "dataset": datasets or "all", "exclude": excluded, "file": file}|yaml }}
  {% endfor %}

  steps:
  {% for name in columns %}
  {{ "  " ~ name }}: [from: listed_{{ name }}, time_mean]
  {% if several %}
    mean_{{ name }}: [from: {{ name }}, ensemble_mean: {over: dataset, confidence: 0.95}]
  {% endif %}
  {% endfor %}
  {% else %}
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
      - run_years: {most: {{ last }}}
      - control_anomaly: {control: abrupt_control, match: [dataset, member, variable]}
  {% if first > 1 or fitted and last != 150 %}
      - select: {period: {{ first }}/{{ last }}}
  {% endif %}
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
  {% if fourfold %}
    quadrupled_forcing: [from: forcing, multiply: {amount: "2"}]
  {% endif %}
  {{ held.assume("ECS is the effective sensitivity of " ~ ("the first %d years"|format(last) if first == 1 else "the years %d-%d"|format(first, last)) ~ " of abrupt-4xCO2, halved for one doubling.") -}}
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
  {% endif %}
  {% if ratio %}
    ratio: [from: tcr, divide: {other: ecs, match: [dataset]}]
    inverse_ratio: [from: ecs, divide: {other: tcr, match: [dataset]}]
  {% endif %}
  {% set gap = difference and ecs and tcr %}
  {% if gap %}
    difference: [from: ecs, subtract: {other: tcr, match: [dataset]}]
  {% endif %}
  {% if correlation %}
    correlation: [from: ecs, ensemble_correlation: {over: dataset, predictor: tcr, match: [dataset]}]
  {% endif %}

  findings:
  {% if ratio %}
    ratio: TCR divided by ECS
    inverse_ratio: ECS divided by TCR
  {% endif %}
  {% if gap %}
    difference: ECS minus TCR
  {% endif %}
  {% if correlation %}
    correlation: Correlation of ECS and TCR across the models
  {% endif %}
  {% if fourfold %}
    quadrupled_forcing: Forcing of quadrupled CO2
  {% endif %}
  {% for prefix, method in methods.items() %}
  {% set how = "as listed" if listed else "by Gregory regression" if method == "gregory" else "without regression" %}
  {% if several and not prefix %}
    mean_ecs: Multi-model mean ECS {{ how }}
  {% endif %}
    {{ prefix }}ecs: ECS {{ how }}
  {% if not listed %}
    {{ prefix }}forcing: Forcing of doubled CO2 {{ how }}
    {{ prefix }}feedback: Feedback parameter {{ how }}
  {% endif %}
  {% endfor %}
  {% if tcr %}
  {% if several %}
    mean_tcr: Multi-model mean TCR
  {% endif %}
    tcr: TCR
  {% endif %}
  {% if feedback or forcing_size %}
  answer: {{ (["feedback" if feedback, "forcing" if forcing_size and doubled, "quadrupled_forcing" if fourfold, "forcing", "feedback", "ecs", "tcr" if tcr]|select|unique|list)|yaml }}
  {% elif ecs and tcr and not no_regression %}
  answer: {{ ["difference" if gap, "ratio" if ratio, "inverse_ratio" if ratio, "correlation" if correlation, "mean_ecs" if several, "mean_tcr" if several, "ecs", "tcr"]|select|list|yaml }}
  {% endif %}

  figures:
  {% if methods %}
    ecs_by_model: [from: ecs, bars: {x: dataset, {{ "overlay: mean_ecs, " if several }}title: Equilibrium climate sensitivity}]
  {% endif %}
  {% if methods and not listed %}
    gregory_plot:
      - from: flux
      - scatter: {x: warming, fit: {{ ("gregory" in methods.values())|yaml }}, title: Net flux against warming in abrupt-4xCO2}
  {% endif %}
  {% if tcr %}
    tcr_by_model: [from: tcr, bars: {x: dataset, {{ "overlay: mean_tcr, " if several }}title: Transient climate response}]
  {% endif %}
  {% if tcr and not listed %}
    ramp_series: [from: ramp_warming, series: {title: Warming in 1pctCO2 by year of the run}]
  {% endif %}
