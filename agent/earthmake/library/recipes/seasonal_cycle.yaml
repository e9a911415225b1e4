about: The annual mean and the seasonal cycle by month, with its amplitude and phase, against observations or as maps.
needs: [[cycle]]
allows: [mean, climatology, models, ranking, span, projected, bias, score, difference, amount, strength, array, rmse]
slots:
  variable:
  level:
  region:
  season: {pattern: annual, assumption: ""}
  datasets:
  excluded:
  members:
  experiments:
  map:
  latitude:
  amplitude: {type: cue}
  seasonal_range: {type: cue}
  time_step: {pattern: mon}
  period: {required: false, example: 1985/2014}
  reference: {prefers: [absolute, gridded, dated], implied: {bias: observations, score: observations}}
lead: seasonal_range
sentence: >-
  {{ "Map" if map else "What is" }} the {{ "peak-to-peak" if seasonal_range }} {{ "amplitude of the" if amplitude }}
  seasonal cycle of {{ part.quantity()|replace("annual ", "", 1) }}
  {{ part.when(period) }} {{ part.whose(experiments) }} {{ part.against() }}{{ "." if map else "?" }}
plan: |
  {% set years = held.period(30 if reference or several else none) %}
  {% set when = part.when(years) %}
  {% if not held.runs.absolute or reference and not held.observed.absolute %}
  {{ held.decline("Anomalies have had their seasonal cycle taken out.") -}}
  {% endif %}
  {{ held.assume("Amplitude and phase are those of the first harmonic. The phase is the month of its peak: 1 is mid-January.") -}}
  {% filter replace(" of annual ", " of ") %}
  {{ step.sources() }}
  {{ step.area_means("cycle", years, "cycle") -}}
  {% if held.runs.way.ratio is undefined %}
  {{ step.measured("annual_mean", "cycle", "time_mean") -}}
  {% endif %}
  {{ step.measured("amplitude", "cycle", "seasonality: {measure: amplitude}") }}  phase: [from: cycle, seasonality: {measure: phase}]
    peak_month: [from: cycle, seasonality: {measure: peak_month}]
  {{ step.measured("seasonal_range", "cycle", "seasonality: {measure: range}") -}}
  {% if several %}
    mean_cycle: [from: cycle, ensemble_mean: {over: dataset}]
  {% endif %}
  {% if reference %}
    observed_phase: [from: observed_cycle, seasonality: {measure: phase}]
    observed_peak_month: [from: observed_cycle, seasonality: {measure: peak_month}]
    rmse: [from: cycle, compare: {statistic: rmse, reference: observed_cycle, match: []}]
  {% endif %}
  {% if map %}
  {{ step.mapped("cycle", years, "cycle") -}}
  {% endif %}

  findings:
  {{ step.measured_findings("annual_mean", "mean", when) if held.runs.way.ratio is undefined -}}
  {{ step.measured_findings("amplitude", "seasonal amplitude", when) }}  phase: Phase, as a month
  {% if reference %}
    observed_phase: The observed phase
    observed_peak_month: Month with the highest observed mean
    rmse: RMSE of the twelve monthly means
  {% endif %}
    peak_month: Month with the highest mean
  {{ step.measured_findings("seasonal_range", "highest month minus lowest", when) }}  cycle: Mean of each month
  {% if reference %}
    observed_cycle: Observed mean of each month
  {% endif %}
  {% set first = "seasonal_range" if seasonal_range or amplitude else "annual_mean" if held.runs.way.ratio is undefined %}
  answer: [{{ first ~ ", " if first }}{{ "observed_" ~ first ~ ", " if first and reference }}amplitude, phase{{ ", observed_amplitude, observed_phase, rmse" if reference }}]

  figures:
    seasonal_cycle:
      - from: cycle
      - series: {{ "{" }}{{ "overlay: mean_cycle, " if several }}{{ "reference: observed_cycle, " if reference }}title: {{ step.title("Seasonal cycle of", when) }}}
  {{ step.measured_bars("amplitude", "seasonal amplitude", when) -}}
  {% if map %}
  {% set sides = ["ensemble_" if several else ""] + (["observed_"] if reference and held.observed.gridded else []) %}
  {% set measures = {"mean": "time_mean", "amplitude": "seasonality: {measure: amplitude}", "phase": "seasonality: {measure: phase}"} %}
  {% for name, call in measures.items() %}
  {% for side in sides %}
    {{ side }}{{ name }}_map: [from: {{ side }}cycle_cells, {{ call }}, map: {title: {{ name|capitalize }}}]
  {% endfor %}
  {% endfor %}
    cycle_maps:
      - from: [{% for name in measures %}{% for side in sides %}{{ side }}{{ name }}_map, {% endfor %}{% endfor %}]
      - panels: {title: {{ step.title("Seasonal cycle of", when) }}}
  {% endif %}
  {% endfilter %}
