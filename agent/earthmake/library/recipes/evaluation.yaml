about: >-
  How well models match observations, or observations each other: bias, RMSE, pattern correlation, ranking, maps and a
  Taylor diagram.
allows: [mean, climatology, models, ranking, span, map, bias, score, difference, amount, agreement]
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
  experiments: {pattern: "(?!.*\\*)"}
  period: {required: false, example: 1985/2014}
  reference: {required: true, example: ERA5, prefers: [absolute, gridded, dated],
    implied: {bias: observations, score: observations, assess: observations}}
sentence: >-
  What is the {{ "bias and" if offset }} {{ "difference and" if difference }} RMSE of the mean {{ part.quantity() }} {{ part.when(period) }} {{ part.whose(experiments) }}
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
  {{ step.scores("mean", "", years, "mean") }}
  findings:
  {{ step.score_findings("", "mean", when) -}}
  answer: [rmse, bias, pattern_correlation{{ ", ensemble_rmse" if several }}]

  figures:
  {{ step.score_figures("mean", "", "mean", when) -}}
  {% elif held.runs.yearly and held.observed.yearly %}
  {% set absolute = held.runs.absolute and held.observed.absolute %}
  {{ held.assume("There is no pattern to compare, so the yearly series are, each as departures from its mean.") -}}
  {{ step.area_means("yearly", years) -}}
  {{ step.anomalies(none) }}  rmse: [from: anomalies, compare: {statistic: rmse, reference: observed_anomalies, match: []}]
    correlation: [from: anomalies, compare: {statistic: correlation, reference: observed_anomalies, match: []}]
  {% if absolute %}
    bias: [from: yearly, compare: {statistic: bias, reference: observed_yearly, match: []}]
  {% endif %}

  findings:
  {% if absolute %}
    bias: {{ step.title("Bias of", when ~ " against " ~ reference) }}
  {% endif %}
    rmse: {{ step.title("RMSE of the anomalies of", when ~ " against " ~ reference) }}
    correlation: Correlation of the yearly values

  figures:
  {{ step.anomaly_series("from its mean") }}  ranking: [from: rmse, bars: {x: dataset, title: {{ step.title("RMSE of the anomalies of", when) }}}]
  {% else %}
  {{ step.area_means("mean", years, "mean") }}  bias: [from: mean, compare: {statistic: bias, reference: observed_mean, match: []}]

  findings:
    bias: {{ step.title("Bias of", when ~ " against " ~ reference) }}
    mean: The mean
    observed_mean: The observed mean

  figures:
    mean_by_dataset: [from: mean, bars: {x: dataset, reference: observed_mean, title: {{ step.title("Mean", when) }}}]
  {% endif %}
