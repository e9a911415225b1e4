about: >-
  How well models match observations, or observations each other: bias, RMSE, pattern correlation, ranking, maps and a
  Taylor diagram.
allows: [mean, climatology, models, ranking, span, map, bias, score, amount, agreement, series, anomaly]
refuses: [overturning]
slots:
  variable:
  level:
  region:
  season:
  datasets:
  excluded:
  members:
  offset: {type: cue}
  difference: {type: cue}
  rmse: {type: cue}
  score: {type: cue}
  centred: {type: cue}
  baseline: {required: false, example: null, only_with: [anomaly]}
  bias: {type: cue}
  pattern_correlation: {type: cue}
  series_correlation: {type: cue}
  experiments: {pattern: "(?!.*\\*)"}
  period: {required: false, example: 1985/2014}
  reference: {required: true, example: ERA5, prefers: [absolute, gridded, dated],
    implied: {bias: observations, score: observations, assess: observations}}
lead: >-
  {{ "centred_rmse" if centred }} {{ "rmse" if rmse }} {{ "pattern_correlation correlation" if pattern_correlation or series_correlation }}
  {{ "bias" if offset or difference }} rmse bias
sentence: >-
  What is the {{ ["bias" if offset, "difference" if difference, ("centred " if centred else "") ~ "RMSE" if rmse, "pattern correlation" if pattern_correlation,
  "correlation" if series_correlation]|select|join(" and ") or ("skill" if score or bias else "comparison") }} of the mean {{ part.quantity() }} {{ part.when(period) }}
  {{ "as anomalies from " ~ baseline|words if baseline }} {{ part.whose(experiments) }}
  {{ part.against() }}?
plan: |
  {% set fields = held.runs.gridded and held.observed.gridded and held.runs.way.total is undefined %}
  {% set years = held.period(30 if fields else none) %}
  {% set when = part.when(years) %}
  {% if experiments and experiments|length > 1 and not held.scenarios|length == 1 %}
  {{ held.decline("Models are scored in one experiment at a time.") -}}
  {% endif %}
  {% set mixed = held.runs.absolute != held.observed.absolute %}
  {% if not (held.runs.absolute and held.observed.absolute) and (offset or difference and mixed) %}
  {{ held.decline((reference if not held.observed.absolute else "What is compared with " ~ reference) ~ " holds anomalies from a baseline of its own, not absolute values, so there is no mean bias to measure. Ask for the trend, the change or the RMSE, or name observations with absolute values.") -}}
  {% endif %}
  {{ step.sources() }}
  {% if fields %}
  {% if not (held.runs.absolute and held.observed.absolute) %}
  {{ held.decline("Anomalies have no climatology to score. Ask for their trend, change or variability.") -}}
  {% endif %}
  {% if series_correlation and held.runs.yearly and held.observed.yearly %}
  {{ held.decline('Ask for the "pattern correlation", or for that of the "monthly" area means.') -}}
  {% endif %}
  {% set pooled = {"bias": "bias", "pattern_correlation": "correlation"} if several and ensemble_mean else {} %}
  {{ step.scores("mean", "", years, "mean") -}}
  {% for name, statistic in pooled.items() %}
    ensemble_{{ name }}: [from: ensemble_mean_field, compare: {statistic: {{ statistic }}, reference: observed_mean_field, match: []}]
  {% endfor %}
  {% if baseline %}
  {{ held.decline("Fields are scored by their means, which anomalies do not have.") -}}
  {% endif %}
  {% if centred %}
    centred_rmse: [from: mean_field, compare: {statistic: centred_rmse, reference: observed_mean_field, match: []}]
  {% endif %}
  {% set plain = not (rmse or offset or score or pattern_correlation or series_correlation or ranking) %}
  {% for name, side in {"mean": held.runs, "observed_mean": held.observed}.items() if plain %}
    {{ name }}:
  {{ step.reduced(side, years, "mean") -}}
  {% endfor %}
  {% if pooled %}
    mean_of_{{ "rmse" if rmse else "bias" }}: [from: {{ "rmse" if rmse else "bias" }}, ensemble_mean: {over: dataset}]
  {% endif %}

  findings:
  {{ step.score_findings("", "mean", when) -}}
  {% if centred %}
    centred_rmse: RMSE once each field's mean is taken out
  {% endif %}
  {% if plain %}
    mean: {{ step.title("Mean", when) }}
    observed_mean: The observed mean, over its own cells
  {% endif %}
  {% for name in pooled %}
    ensemble_{{ name }}: {{ name|replace("_", " ")|capitalize }} of the ensemble's mean field, on the cells that all models have
  {% endfor %}
  {% if pooled %}
    mean_of_{{ "rmse" if rmse else "bias" }}: Mean of the models' own {{ "RMSE" if rmse else "biases" }}
  {% endif %}
  answer: {{ (["centred_rmse" if centred, "rmse" if rmse, "pattern_correlation" if pattern_correlation or series_correlation, "bias" if offset or difference, "mean" if plain and not bias, "observed_mean" if plain and not bias, "rmse", "bias", "pattern_correlation", "ensemble_rmse" if several]|select|unique|list)|yaml }}

  figures:
  {{ step.score_figures("mean", "", "mean", when) -}}
  {% elif pattern_correlation %}
  {{ held.decline("A pattern correlation needs two fields on a grid.") -}}
  {% elif held.runs.yearly and held.observed.yearly and not (period and period.split("/")|unique|list|length == 1) %}
  {% set absolute = held.runs.absolute and held.observed.absolute %}
  {{ held.assume("There is no pattern to compare, so the yearly series are, each as departures from " ~ (baseline|words if baseline else "its mean") ~ ".") -}}
  {{ step.area_means("yearly", years) -}}
  {{ step.anomalies(baseline) }}  rmse: [from: anomalies, compare: {statistic: rmse, reference: observed_anomalies, match: []}]
    correlation: [from: anomalies, compare: {statistic: correlation, reference: observed_anomalies, match: []}]
  {% set pooled = ensemble_mean and (several or members == ["all"]) %}
  {% if pooled %}
    ensemble_anomalies: [from: anomalies, ensemble_mean: {over: {{ "dataset" if several else "member" }}}]
  {% for name in ("rmse", "correlation") %}
    ensemble_{{ name }}: [from: ensemble_anomalies, compare: {statistic: {{ name }}, reference: observed_anomalies, match: []}]
  {% endfor %}
  {% endif %}
  {% if absolute %}
    plain_rmse: [from: yearly, compare: {statistic: rmse, reference: observed_yearly, match: []}]
    bias: [from: yearly, compare: {statistic: bias, reference: observed_yearly, match: []}]
  {% endif %}

  findings:
  {% if pooled %}
    ensemble_correlation: Correlation of the ensemble's mean with {{ reference }}
    ensemble_rmse: RMSE of the anomalies of the ensemble's mean
  {% endif %}
  {% if absolute %}
    bias: {{ step.title("Bias of", when ~ " against " ~ reference) }}
    plain_rmse: RMSE of the yearly values themselves
  {% endif %}
    rmse: {{ step.title("RMSE of the anomalies of", when ~ " against " ~ reference) }}
    correlation: Correlation of the yearly values
  {% if series_correlation %}
  answer: [{{ "ensemble_correlation, " if pooled }}correlation]
  {% endif %}

  figures:
  {{ step.anomaly_series("from its mean") }}  ranking: [from: rmse, bars: {x: dataset, title: {{ step.title("RMSE of the anomalies of", when) }}}]
  {% else %}
  {% if baseline or rmse or series_correlation %}
  {{ held.decline("These data give one mean each, so only their difference can be given.") -}}
  {% endif %}
  {{ step.area_means("mean", years, "mean") }}  bias: [from: mean, compare: {statistic: bias, reference: observed_mean, match: []}]

  findings:
    bias: {{ step.title("Bias of", when ~ " against " ~ reference) }}
    mean: The mean
    observed_mean: The observed mean

  figures:
    mean_by_dataset: [from: mean, bars: {x: dataset, reference: observed_mean, title: {{ step.title("Mean", when) }}}]
  {% endif %}
