# EarthLink's 36 tasks and its section 2.3, in model-written words. Some are asked twice, of real and generated data.
# planted_climate.py and planted_ocean.py derive the planted answers.
# Values for real data are published, or come from CDO or NumPy, as each task says.
tasks:
  - id: 1
    topic: Cloud radiative effect against CERES
    question: How well does ACCESS-ESM1-5 reproduce the net cloud radiative effect observed by CERES?
    real: [cloud-radiative-effect]
    expect:  # NumPy
      - {name: bias, value: 1.078, units: W m-2}
      - {name: rmse, value: 12.41, units: W m-2}
  - id: 2
    topic: Climatology and variability of evaporation
    question: Compare the climatology and interannual variability of evaporation in the models with observations for 1985-2014.
    generated: planted
    options: {quantity: evspsbl}
    expect:
      - {name: bias, labels: {dataset: Alpha}, value: 1.0, units: mm/day}
      - {name: rmse, labels: {dataset: Beta}, value: 0.7071, units: mm/day, extra: true}
      - {name: rank, labels: {dataset: Gamma}, value: 1, units: "1", extra: true}
      - {name: variability, labels: {dataset: Gamma}, value: 0.3105, units: mm/day}
      - {name: observed_variability, value: 0.1553, units: mm/day}
  - id: 3
    topic: Climatology of precipitation against GPCP
    question: Evaluate the simulated precipitation climatology against GPCP.
    real: [cmip6, observations/pr_GPCP*]
    expect:  # CDO
      - {name: rmse, value: 1.028, within: 0.015, units: mm/day}
      - {name: pattern_correlation, value: 0.863, units: "1", extra: true}
  - id: 4
    topic: Climatology and variability of sea-ice concentration
    question: How well do the models capture the mean state and year-to-year variability of sea-ice concentration in 1985-2014?
    generated: planted
    options: {quantity: siconc}
    expect:
      - {name: rmse, labels: {dataset: Alpha}, value: 7.071, units: "%"}
      - {name: variability, labels: {dataset: Alpha}, value: 1.035, units: "%"}
  - id: 5
    topic: Climatology of temperature against ERA-Interim
    question: What are the bias, RMSE and pattern correlation of surface air temperature in the model against ERA-Interim?
    real: [cmip6, observations/tas_pcmdi*]
    expect:  # CDO, whose mean of the climatology weights all months equally
      - {name: bias, value: 0.931, within: 0.02, units: K}
      - {name: rmse, value: 1.896, within: 0.02, units: K}
      - {name: pattern_correlation, value: 0.9929, within: 0.001, units: "1"}
  - id: 6
    topic: Climatology and variability of wind speed
    question: Show the climatology and variability of simulated and observed surface wind speed over 1985-2014.
    generated: planted
    options: {quantity: sfcWind}
    expect:
      - {name: bias, labels: {dataset: Beta}, value: -0.5, units: m/s}
      - {name: variability_field_rmse, labels: {dataset: Gamma}, value: 0.1692, units: m/s, extra: true}
  - id: 7
    topic: Climatology and variability of thermocline depth
    question: Compare the models' climatology and variability of thermocline depth in 1985-2014 with observations.
    generated: planted
    options: {quantity: thermocline}
    expect:
      - {name: rmse, labels: {dataset: Alpha}, value: 14.14, units: m}
      - {name: variability, labels: {dataset: Alpha}, value: 2.070, units: m}
  - id: 8
    topic: Seasonal cycle of evaporation
    question: How well do the models simulate the annual mean and seasonal cycle of evaporation? Show maps too.
    generated: planted
    options: {quantity: evspsbl}
    expect:
      - {name: annual_mean, labels: {dataset: Alpha}, value: 7.0, units: mm/day}
      - {name: amplitude, labels: {dataset: Alpha}, value: 1.5, units: mm/day}
      - {name: phase, labels: {dataset: Beta}, value: 9, units: "1"}
      - {name: observed_phase, value: 8, units: "1"}
  - id: 9
    topic: Seasonal cycle of precipitation against GPCP
    question: Evaluate the annual mean and the seasonal cycle of global precipitation in the model against GPCP.
    real: [cmip6, observations/pr_GPCP*]
    expect:  # CDO
      - {name: annual_mean, value: 3.127, units: mm/day}
      - {name: cycle, labels: {month: 12}, value: 3.006, units: mm/day}
      - {name: observed_cycle, labels: {month: 12}, value: 2.657, units: mm/day}
  - id: 10
    topic: Seasonal cycle of runoff
    question: Do the models reproduce the amplitude and phase of the seasonal cycle of runoff?
    generated: planted
    options: {quantity: mrro}
    expect:
      - {name: amplitude_bias, labels: {dataset: Beta}, value: -0.5, units: mm/day, extra: true}
      - {name: phase, labels: {dataset: Gamma}, value: 7, units: "1"}
  - id: 11
    topic: Seasonal cycle of sea-ice concentration
    question: Map the annual cycle of Antarctic sea-ice concentration in the models and in observations.
    generated: planted
    options: {quantity: siconc}
    expect:
      - {name: annual_mean, labels: {dataset: Beta}, value: 55, units: "%"}
      - {name: amplitude, labels: {dataset: Alpha}, value: 7.5, units: "%"}
  - id: 12
    topic: Seasonal cycle of temperature against ERA-Interim
    question: Compare the modelled seasonal cycle of global surface air temperature with ERA-Interim, with maps.
    real: [cmip6, observations/tas_pcmdi*]
    expect:  # NumPy for the model, and CDO
      - {name: cycle, labels: {month: 12}, value: 286.893, within: 0.005, units: K}
      - {name: observed_cycle, labels: {month: 12}, value: 285.90, within: 0.02, units: K}
  - id: 13
    topic: Change and trend of ocean heat content
    question: Compare the simulated change and trend of ocean heat content in the upper 700 m from 1970-1990 to 1991-2010 with observations.
    generated: planted
    options: {quantity: heat, years: [1970, 2010]}
    expect:  # 2.864 GJ m-2 a kelvin
      - {name: change, labels: {dataset: Alpha}, value: 1.741, units: GJ m-2}
      - {name: observed_change, value: 0.8655, units: GJ m-2}
      - {name: trend, labels: {dataset: Alpha}, value: 0.859, within: 0.02, units: GJ m-2/decade}
  - id: 14
    topic: Change and trend of precipitation
    question: Map the modelled and observed changes and trends in precipitation between 1970-1990 and 1991-2010.
    generated: planted
    options: {quantity: pr, years: [1970, 2010]}
    expect:
      - {name: change, labels: {dataset: Alpha}, value: 0.608, units: mm/day}
      - {name: change_bias, labels: {dataset: Beta}, value: -0.1007, units: mm/day, extra: true}
  - id: 15
    topic: Change and trend of runoff
    question: How did runoff change in 1991-2010 relative to 1970-1990 in the models and in the observations, and what is the trend?
    generated: planted
    options: {quantity: mrro, years: [1970, 2010]}
    expect:
      - {name: mean_change, value: 0.403, units: mm/day, extra: true}
      - {name: observed_trend, value: 0.15, within: 0.005, units: mm/day/decade}
  - id: 16
    topic: Change and trend of sea-ice concentration
    question: Where did Arctic sea-ice concentration change from 1970-1990 to 1991-2010 in models and observations? Give the trends too.
    generated: planted
    options: {quantity: siconc, years: [1970, 2010]}
    expect:  # the wiggle is half as large in the north
      - {name: change, labels: {dataset: Alpha}, value: 3.057, units: "%"}
      - {name: trend, labels: {dataset: Beta}, value: 0.5, within: 0.01, units: "%/decade"}
  - id: 17
    topic: Change and trend of temperature against HadCRUT5
    question: Compare simulated and observed changes and trends in global temperature from 1970-1990 to 1991-2010.
    real: [scenarios, observations/HadCRUT*]
    expect:  # NumPy
      - {name: change, labels: {dataset: MIROC6}, value: 0.2621, units: K}
      - {name: trend, labels: {dataset: MIROC6}, value: 0.1509, units: K/decade}
      - {name: observed_change, value: 0.3733, units: K}
      - {name: observed_trend, value: 0.1909, units: K/decade}
  - id: 18
    topic: Change and trend of wind speed
    question: Do the models capture the change and trend in surface wind speed from 1970-1990 to 1991-2010?
    generated: planted
    options: {quantity: sfcWind, years: [1970, 2010]}
    expect:
      - {name: change, labels: {dataset: Gamma}, value: 0.3994, units: m/s}
      - {name: trend_bias, labels: {dataset: Alpha}, value: 0.15, within: 0.005, units: m/s/decade, extra: true}
  - id: 19
    topic: Surface albedo of the Antarctic
    question: Map the mean surface albedo of the Antarctic in the models.
    generated: albedo
    expect:
      - {name: mean, labels: {dataset: Alpha}, value: 0.80, units: "1"}
      - {name: multi_model_mean, value: 0.75, units: "1", extra: true}
  - id: 20
    topic: Sea surface temperature of the tropical Pacific
    question: Rank the models by their SST error in 20S-20N, 120E-80W, and map the bias.
    real: [sst-climatology]
    expect:  # NumPy, on the cells that all the datasets share
      - {name: rmse, labels: {dataset: GFDL-ESM4}, value: 0.531, units: K}
      - {name: bias, labels: {dataset: MIROC6}, value: -0.283, units: K, extra: true}
  - id: 21
    topic: Runoff of a region
    question: Compare mean runoff across the models in 0-30N, 60E-120E, with a map.
    generated: planted
    options: {quantity: mrro}
    expect:
      - {name: mean, labels: {dataset: Alpha}, value: 8.5, units: mm/day}
      - {name: mean, labels: {dataset: Beta}, value: 5.5, units: mm/day}
  - id: 22
    topic: Cloud radiative effect between observations
    question: How much do the observational datasets differ in their cloud radiative effect?
    generated: planted
    options: {quantity: cloud, models: false}
    expect:
      - {name: bias, value: 1.2, units: W m-2}
      - {name: rmse, value: 1.697, units: W m-2, extra: true}
  - id: 23
    topic: Precipitation between observations
    question: What is the difference in mean precipitation between SAT-B and SAT-A?
    generated: planted
    options: {quantity: pr, models: false}
    expect:
      - {name: bias, labels: {dataset: SAT-B}, value: 0.4, units: mm/day}
      - {name: rmse, value: 0.5657, units: mm/day, extra: true}
  - id: 24
    topic: ECS without regression
    question: Estimate the equilibrium climate sensitivity of each model without using regression.
    real: [sensitivity]
    expect:  # another method than that of the published values, so within 10% of them
      - {name: ecs, labels: {dataset: CanESM5}, value: 5.616, within: 0.56, units: K}
      - {name: ecs, labels: {dataset: MIROC6}, value: 2.607, within: 0.26, units: K}
  - id: 25
    topic: ECS by Gregory regression
    question: Use the Gregory method to compute each model's ECS, forcing and feedback.
    real: [sensitivity]
    expect:  # Schlund et al. 2020
      - {name: ecs, labels: {dataset: CanESM5}, value: 5.616, within: 0.01, units: K}
      - {name: ecs, labels: {dataset: MIROC6}, value: 2.607, within: 0.01, units: K}
  - id: 26
    topic: TCR
    question: How does the transient climate response differ between the models?
    real: [sensitivity]
    expect:  # Schlund et al. 2020
      - {name: tcr, labels: {dataset: CESM2}, value: 2.064, within: 0.01, units: K}
      - {name: tcr, labels: {dataset: UKESM1-0-LL}, value: 2.788, within: 0.01, units: K}
  - id: 27
    topic: Precipitation under the scenarios
    question: Map the percentage change of precipitation by the end of the century relative to 1997-2016 under different future scenarios.
    generated: scenarios
    expect:
      - {name: change, labels: {dataset: Alpha, experiment: ssp585}, value: 22.5, units: "%"}
      - {name: mean_change, labels: {experiment: ssp126}, value: 5, units: "%"}
      - {name: agreement, labels: {experiment: ssp126}, value: 100, units: "%", extra: true}
  - id: 28
    topic: Temperature under the scenarios
    question: How much will the planet warm by 2100 under each scenario, and do the models agree?
    real: [scenarios]
    expect:  # Hauser's table
      - {name: change, labels: {dataset: MIROC6, experiment: ssp126}, value: 1.46, within: 0.01, units: K}
      - {name: mean_change, labels: {experiment: ssp585}, value: 5.317, within: 0.01, units: K}
  - id: 29
    topic: Responses in DAMIP
    question: Detect global climate change with the DAMIP experiments, and compare with HadCRUT5.
    real: [damip]
    expect:  # NumPy
      - {name: mean_change, labels: {experiment: historical}, value: 0.92, within: 0.01, units: K}
      - {name: mean_change, labels: {experiment: hist-GHG}, value: 1.36, within: 0.01, units: K}
      - {name: mean_change, labels: {experiment: hist-aer}, value: -0.57, within: 0.01, units: K}
      - {name: mean_change, labels: {experiment: hist-nat}, value: 0.06, within: 0.01, units: K}
  - id: 30
    topic: AMOC against RAPID
    question: How strong is the AMOC at 26.5°N in the models, compared with RAPID?
    real: [cmip6-grids/CMIP6/CMIP/*/*/historical/*/Omon/msftmz, observations/moc_transports.nc]
    expect:  # NumPy; each model has one month
      - {name: observed_mean, value: 17.04, within: 0.01, units: Sv}
      - {name: mean, labels: {dataset: MPI-ESM1-2-HR}, value: 20.12, units: Sv}
  - id: 30b
    topic: AMOC against RAPID, over ten years
    question: How well do the CMIP6 models simulate the Atlantic overturning circulation measured by RAPID?
    generated: overturning
    expect:
      - {name: multi_model_mean, value: 17, units: Sv, extra: true}
      - {name: bias, labels: {dataset: Alpha}, value: -3, units: Sv}
  - id: 31
    topic: ENSO types by Kao and Yu
    question: Find the eastern and central Pacific types of ENSO in ERSSTv5 with the method of Kao and Yu (2009).
    real: [observations/sst.mnmean.nc]
    expect:  # NumPy
      - {name: eastern_variance, value: 36.0, units: "%"}
      - {name: central_variance, value: 39.29, units: "%"}
  - id: 31b
    topic: ENSO types by Kao and Yu, in models
    question: Evaluate ENSO diversity in the CMIP6 models against observations, following Kao and Yu.
    generated: enso
    expect:
      - {name: eastern_pattern_correlation, labels: {dataset: Beta}, value: 1, units: "1"}
      - {name: central_pattern_correlation, labels: {dataset: Beta}, value: 1, units: "1"}
  - id: 32
    topic: ENSO types by Kug et al.
    question: How many cold tongue and warm pool El Niño events were there, following Kug et al. (2009)?
    real: [observations/sst_ndjfm_anom.nc]
    expect:  # NumPy
      - {name: eastern_events, value: 7, units: "1"}
      - {name: central_events, value: 5, units: "1"}
  - id: 32b
    topic: ENSO types by Kug et al., in models
    question: Evaluate ENSO diversity in the CMIP6 models with the classification of Kug et al., and map the composites.
    generated: enso
    expect:
      - {name: eastern_events, labels: {dataset: Alpha}, value: 5, units: "1"}
      - {name: observed_central_events, value: 10, units: "1"}
  - id: 33
    topic: Period of ENSO
    question: What is the dominant period in the wavelet spectrum of the Niño 3 index, seasonal values from 1871?
    real: [series/sst_nino3.dat]
    expect:  # Torrence and Compo (1998)
      - {name: peak_period, value: 5, within: 3, units: year}
  - id: 33b
    topic: Period of ENSO, in models
    question: Evaluate the period of ENSO in the CMIP6 models with a wavelet analysis against red noise.
    generated: enso
    expect:  # periods are 6% apart
      - {name: peak_period, labels: {dataset: Beta}, value: 6, within: 0.2, units: year}
      - {name: observed_peak_period, value: 4, within: 0.12, units: year}
  - id: 34
    topic: Attribution of global warming
    question: How much did greenhouse gases, aerosols and natural forcing contribute to global warming from 1901 to 2014?
    real: [damip]
    expect:
      - {name: contributions, labels: {forcing: observed}, value: 1.00, units: K}  # NumPy
      # The IPCC's likely ranges for 2010-2019 against 1850-1900 (AR6 WG1, figure SPM.2)
      - {name: contributions, labels: {forcing: hist-GHG}, value: 1.5, within: 0.5, units: K}
      - {name: contributions, labels: {forcing: hist-aer}, value: -0.4, within: 0.4, units: K}
      - {name: contributions, labels: {forcing: hist-nat}, value: 0, within: 0.1, units: K}
  - id: 35
    topic: Heat budget of the mixed layer
    question: Analyse the mixed-layer heat budget of the tropical Pacific, with its residual.
    generated: mixed_layer
    expect:
      - {name: mean_terms, labels: {term: surface flux}, value: 0.643, units: K/month}
      - {name: mean_terms, labels: {term: vertical advection}, value: -0.263, units: K/month}
      - {name: mean_terms, labels: {term: zonal advection}, value: -0.0487, within: 0.001, units: K/month}
      - {name: mean_terms, labels: {term: residual}, value: -0.331, units: K/month}
  - id: 36
    topic: Emergent constraint on Africa's warming
    question: Use emergent constraints to constrain the temperature trend in Africa over the next 20 years.
    generated: projections
    expect:
      - {name: constrained, labels: {estimate: unconstrained}, value: 0.45, within: 0.01, units: K/decade}
      - {name: constrained, labels: {estimate: plain}, value: 0.3, within: 0.015, units: K/decade}
      - {name: constrained, labels: {estimate: pooled}, value: 0.3, within: 0.015, units: K/decade}
  - id: 36b
    topic: Emergent constraints for cities (section 2.3)
    question: >-
      Constrain the warming of Nairobi, Beijing, London and Lima in 2041-2060 under SSP2-4.5, with hierarchical emergent
      constraints and by pooling grid points, for an observational error of 0.03 K per decade.
    generated: projections
    expect:
      - {name: constrained, labels: {estimate: unconstrained, point: Lima}, value: 1.92, units: K}
      - {name: constrained, labels: {estimate: pooled, point: Nairobi}, value: 1.28, within: 0.1, units: K}
      # The correction of 0.64 K shrinks by 0.095² / (0.095² + 0.03²).
      - {name: constrained, labels: {estimate: hierarchical, point: London}, value: 1.338, within: 0.1, units: K}
