about: The dominant period of ENSO or of any series, from its wavelet spectrum tested against red noise.
needs: [[spectrum]]
allows: [enso, el_nino, nino_index, index, peak, red_noise, interval, variability, anomaly, series, mean, models, ranking,
  span, bias, following, map, highest]
slots:
  quantities: {example: [nino3]}
  boxes:
  region: {assumption: ""}
  datasets:
  excluded:
  experiments:
  members:
  reference:
  time_step:
  band: {type: band}
  period: {required: false}
lead: peak_period
sentence: >-
  What is the wavelet spectrum of {{ ocean.named() or "ENSO" }} {{ region|place if region }}
  {{ {"season": "seasonal values", "mon": "monthly values", "yr": "annual values"}.get(time_step, "") }}
  {{ "at " ~ band if band }} {{ ocean.whose() }}?
plan: |
  {% set name = find.series_name() %}
  {% set runs = find.subject(*find.choices(name)) %}
  {% set observed = find.beside(runs, *find.choices(name)) %}
  {% if region and find.choices(name)[1:] %}
  {{ held.decline("An index has its own region. Name the index or a region.") -}}
  {% endif %}
  {% if time_step not in (none, "yr", find.frequency(runs)) and runs.kinds %}
  {{ held.decline("The data have dates of their own, with the time step " ~ find.frequency(runs) ~ ".") -}}
  {% endif %}
  {{ held.assume("The seasonal cycle and the linear trend are removed first.") -}}
  {{ ocean.data([runs, observed]) }}
  steps:
  {% for own, side in (("", runs), ("observed_", observed)) if side %}
  {{ ocean.index(own ~ "anomalies", side, name, find.years(side, runs if own else none), "annual" if time_step == "yr", region) }}  {{ own }}global_spectrum: [from: {{ own }}anomalies, wavelet_spectrum]
    {{ own }}peak_period: [from: {{ own }}global_spectrum, spectral_peak]
  {% endfor %}
  {% if band %}
  {% set shortest, longest = band.split()[0].split("-") %}
    band_peak: [from: global_spectrum, spectral_peak: {shortest: {{ shortest }} year, longest: {{ longest }} year}]
  {% endif %}

  findings:
    peak_period: {{ ("Period of the highest peak in the spectrum of the " ~ find.name(name))|yaml }}
  {% if band %}
    band_peak: Period of the highest peak at {{ band }}
  {% endif %}
  {% if observed %}
    observed_peak_period: The observed period
  {% endif %}

  figures:
    spectra: [from: global_spectrum, spectrum: {{ "{" }}{{ "reference: observed_global_spectrum, " if observed }}title: {{ ("Wavelet spectrum of the " ~ find.name(name))|yaml }}}]
  {% if find.several(runs) %}
    period_by_dataset: [from: peak_period, bars: {x: dataset, {{ "reference: observed_peak_period, " if observed }}title: Period of the peak}]
  {% else %}
    power_in_time: [from: anomalies, wavelet_power, spectrum: {title: {{ ("Wavelet power of the " ~ find.name(name))|yaml }}}]
  {% endif %}
