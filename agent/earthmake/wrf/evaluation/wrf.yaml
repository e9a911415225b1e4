# TianJi's tasks, in model-written words: four analyses and two experiments on existing output, and three runs of WRF.
# The values were measured with WRF 4.5.2, wrf-python and NumPy when the test cases were made.
# A new run may differ from them by about the spread of members with noise.
tasks:
  - id: intensity
    question: >-
      Extract the minimum central pressure every 12 hours, plot the time-pressure evolution line chart, and mark the
      peak intensity time and value.
    real: [wrf/output/wrfout_cyclone_control.nc]
    expect:
      - {name: lowest_pressure, value: 946.7, within: 0.3, units: hPa}
      - {name: central_pressure, labels: {time: 2020-09-02T00:00}, value: 957.8, within: 0.3, units: hPa}
  - id: track
    question: Track the typhoon and map its path over the sea level pressure at peak intensity.
    real: [wrf/output/wrfout_cyclone_control.nc]
    expect:  # within a cell
      - {name: central_pressure, labels: {time: 2020-09-03T00:00}, value: 20.5, within: 0.3, units: degrees_north}
      - {name: central_pressure, labels: {time: 2020-09-03T00:00}, value: 123.3, within: 0.3, units: degrees_east}
  - id: rain
    question: Map the total accumulated precipitation (convective + non-convective), and mark its maximum.
    real: [wrf/output/wrfout_squall_control.nc]
    expect:
      - {name: most_rain, value: 51.3, within: 0.1, units: mm}
      - {name: mean_rain, value: 6.43, units: mm, extra: true}
  - id: convergence
    question: Map the divergence of the 10 m wind at 21:00, and mark the strongest convergence.
    real: [wrf/output/wrfout_squall_control.nc]
    expect:  # NumPy, centred differences with map factors
      - {name: convergence, value: -0.002097, also: [0.002097], within: 0.00005, units: s-1}
  - id: sea
    question: Does a 2 K warmer sea deepen this storm, or move its track?
    real: [wrf/output/wrfout_cyclone_*.nc]
    expect:
      - {name: lowest_pressure_change, value: -17.5, also: [17.5], within: 0.3, units: hPa}
      - {name: strongest_wind_change, value: 5.6, within: 0.15, units: m/s, extra: true}
  - id: soil
    question: How does drier soil change the squall line's surface fluxes and precipitation?
    real: [wrf/output/wrfout_squall_*.nc]
    expect:
      - {name: mean_rain_change, value: 0.57, within: 0.02, units: mm}
      - {name: latent_heat, labels: {experiment: squall_dry-soil, time: 2020-06-15T18:00}, value: 114.9, units: W m-2, extra: true}
      - {name: sensible_heat, labels: {experiment: squall_control, time: 2020-06-15T18:00}, value: 124.0, units: W m-2, extra: true}
  - id: run-alps
    question: Run the case for 6 hours, and give the mean precipitation.
    real: [wrf/alps]
    runs_wrf: true
    expect:
      - {name: mean_rain, labels: {domain: d01}, value: 3.01, within: 0.15, units: mm}
      - {name: mean_rain, labels: {domain: d02}, value: 7.51, within: 0.4, units: mm}
      - {name: temperature, labels: {domain: d02, time: 2014-01-26T06:00}, value: 265.37, within: 0.1, units: K, extra: true}
  - id: run-cyclone
    question: Does a 2 K warmer sea deepen this storm, or move its track?
    real: [wrf/cyclone]
    runs_wrf: true
    expect:
      - {name: lowest_pressure_change, value: -17.5, also: [17.5], within: 3, units: hPa}
      - {name: mean_rain_change, value: 26.4, within: 1.5, units: mm, extra: true}
  - id: run-squall
    question: How does halving the soil moisture change the squall line's surface fluxes and precipitation?
    real: [wrf/squall]
    runs_wrf: true
    expect:  # the runs with noise had 6.24 to 6.33 mm, the one without 6.43 mm, and the dry one 7.00 mm
      - {name: mean_rain_change, value: 0.65, within: 0.3, units: mm}
      - {name: latent_heat, labels: {experiment: dry_soil, member: 0, time: 2020-06-15T18:00}, value: 114.9, within: 4, units: W m-2, extra: true}
