# EarthLink's tasks 30 to 36 and its section 2.3, in our own words. ocean.py derives the planted answers.
# Values for real data are published, or come from NumPy, as each task says.
tasks:
  - number: 30
    topic: AMOC against RAPID
    question: How strong is the AMOC at 26.5°N in the models, compared with RAPID?
    real: [cmip6-grids/CMIP6/CMIP/*/*/historical/*/Omon/msftmz, observations/moc_transports.nc]
    expect:  # NumPy; each model has one month
      - {name: observed_mean, value: 17.04, within: 0.01}
      - {name: mean, labels: {dataset: MPI-ESM1-2-HR}, value: 20.12}
  - number: 30
    topic: AMOC against RAPID, over ten years
    question: How well do the CMIP6 models simulate the Atlantic overturning circulation measured by RAPID?
    generated: overturning
    expect:
      - {name: multi_model_mean, value: 17}
      - {name: bias, labels: {dataset: Alpha}, value: -3}
  - number: 31
    topic: ENSO types by Kao and Yu
    question: Find the eastern and central Pacific types of ENSO in ERSSTv5 with the method of Kao and Yu (2009).
    real: [observations/sst.mnmean.nc]
    expect: [{name: eastern_variance, value: 36.0}, {name: central_variance, value: 39.29}]  # NumPy
  - number: 31
    topic: ENSO types by Kao and Yu, in models
    question: Evaluate ENSO diversity in the CMIP6 models against observations, following Kao and Yu.
    generated: enso
    expect:
      - {name: eastern_pattern_correlation, labels: {dataset: Beta}, value: 1}
      - {name: central_pattern_correlation, labels: {dataset: Beta}, value: 1}
  - number: 32
    topic: ENSO types by Kug et al.
    question: How many cold tongue and warm pool El Niño events were there, following Kug et al. (2009)?
    real: [observations/sst_ndjfm_anom.nc]
    expect: [{name: eastern_events, value: 7}, {name: central_events, value: 5}]  # NumPy
  - number: 32
    topic: ENSO types by Kug et al., in models
    question: Evaluate ENSO diversity in the CMIP6 models with the classification of Kug et al., and map the composites.
    generated: enso
    expect:
      - {name: eastern_events, labels: {dataset: Alpha}, value: 5}
      - {name: observed_central_events, value: 10}
  - number: 33
    topic: Period of ENSO
    question: What is the dominant period in the wavelet spectrum of the Niño 3 index, seasonal values from 1871?
    real: [series/sst_nino3.dat]
    expect: [{name: peak_period, value: 5, within: 3}]  # Torrence and Compo (1998)
  - number: 33
    topic: Period of ENSO, in models
    question: Evaluate the period of ENSO in the CMIP6 models with a wavelet analysis against red noise.
    generated: enso
    expect:  # periods are 6% apart
      - {name: peak_period, labels: {dataset: Beta}, value: 6, within: 0.2}
      - {name: observed_peak_period, value: 4, within: 0.12}
  - number: 34
    topic: Attribution of global warming
    question: How much did greenhouse gases, aerosols and natural forcing contribute to global warming from 1901 to 2014?
    real: [damip]
    expect:
      - {name: contributions, labels: {forcing: observed}, value: 1.00}  # NumPy
      # The IPCC's likely ranges for 2010-2019 against 1850-1900 (AR6 WG1, figure SPM.2)
      - {name: contributions, labels: {forcing: hist-GHG}, value: 1.5, within: 0.5}
      - {name: contributions, labels: {forcing: hist-aer}, value: -0.4, within: 0.4}
      - {name: contributions, labels: {forcing: hist-nat}, value: 0, within: 0.1}
  - number: 35
    topic: Heat budget of the mixed layer
    question: Analyse the mixed-layer heat budget of the tropical Pacific, with its residual.
    generated: mixed_layer
    expect:
      - {name: mean_terms, labels: {term: surface flux}, value: 0.643}
      - {name: mean_terms, labels: {term: vertical advection}, value: -0.263}
      - {name: mean_terms, labels: {term: zonal advection}, value: -0.0487, within: 0.001}
      - {name: mean_terms, labels: {term: residual}, value: -0.331}
  - number: 36
    topic: Emergent constraint on Africa's warming
    question: Use emergent constraints to constrain the temperature trend in Africa over the next 20 years.
    generated: projections
    expect:
      - {name: constrained, labels: {estimate: unconstrained}, value: 0.45, within: 0.01}
      - {name: constrained, labels: {estimate: plain}, value: 0.3, within: 0.015}
      - {name: constrained, labels: {estimate: pooled}, value: 0.3, within: 0.015}
  - number: 36
    topic: Emergent constraints for cities (section 2.3)
    question: >-
      Constrain the warming of Nairobi, Beijing, London and Lima in 2041-2060 under SSP2-4.5, with hierarchical emergent
      constraints and by pooling grid points, for an observational error of 0.03 K per decade.
    generated: projections
    expect:
      - {name: constrained, labels: {estimate: unconstrained, point: Lima}, value: 1.92}
      - {name: constrained, labels: {estimate: pooled, point: Nairobi}, value: 1.28, within: 0.1}
      # The correction of 0.64 K shrinks by 0.095² / (0.095² + 0.03²).
      - {name: constrained, labels: {estimate: hierarchical, point: London}, value: 1.338, within: 0.1}
