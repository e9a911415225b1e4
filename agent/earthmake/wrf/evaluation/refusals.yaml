# Model-written questions that the output cannot answer.
tasks:
  - id: absent-treatment
    question: Does a 2 K cooler sea weaken this storm?
    real: [wrf/output/wrfout_cyclone_*.nc]
    decline: The only treatment has a warmer sea.
  - id: after-the-run
    question: Map the sea level pressure at 12:00 on September 15.
    real: [wrf/output/wrfout_cyclone_control.nc]
    decline: The run ends on September 3.
