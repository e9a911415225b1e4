# EarthLink's tasks 1 to 29, in our own words. climate.py derives the planted answers.
# Values for real data are published, or come from CDO or NumPy, as each task says.
tasks:
  - number: 1
    topic: Cloud radiative effect against CERES
    question: How well does ACCESS-ESM1-5 reproduce the net cloud radiative effect observed by CERES?
    real: [cloud-radiative-effect]
    expect: [{name: bias, value: 1.078}, {name: rmse, value: 12.41}]  # NumPy
  - number: 2
    topic: Climatology and variability of evaporation
    question: Compare the climatology and interannual variability of evaporation in the models with observations for 1985-2014.
    generated: planted
    options: {quantity: evspsbl}
    quick: true
    expect:
      - {name: bias, labels: {dataset: Alpha}, value: 1.0}
      - {name: rmse, labels: {dataset: Beta}, value: 0.7071}
      - {name: rank, labels: {dataset: Gamma}, value: 1}
      - {name: variability, labels: {dataset: Gamma}, value: 0.3105}
      - {name: observed_variability, value: 0.1553}
  - number: 3
    topic: Climatology of precipitation against GPCP
    question: Evaluate the simulated precipitation climatology against GPCP.
    real: [cmip6, observations/pr_GPCP*]
    expect:  # CDO
      - {name: rmse, value: 1.028, within: 0.015}
      - {name: pattern_correlation, value: 0.863}
  - number: 4
    topic: Climatology and variability of sea-ice concentration
    question: How well do the models capture the mean state and year-to-year variability of sea-ice concentration in 1985-2014?
    generated: planted
    options: {quantity: siconc}
    expect:
      - {name: rmse, labels: {dataset: Alpha}, value: 7.071}
      - {name: variability, labels: {dataset: Alpha}, value: 1.035}
  - number: 5
    topic: Climatology of temperature against ERA-Interim
    question: What are the bias, RMSE and pattern correlation of surface air temperature in the model against ERA-Interim?
    real: [cmip6, observations/tas_pcmdi*]
    expect:  # CDO, whose mean of the climatology weights all months equally
      - {name: bias, value: 0.931, within: 0.02}
      - {name: rmse, value: 1.896, within: 0.02}
      - {name: pattern_correlation, value: 0.9929, within: 0.001}
  - number: 6
    topic: Climatology and variability of wind speed
    question: Show the climatology and variability of simulated and observed surface wind speed over 1985-2014.
    generated: planted
    options: {quantity: sfcWind}
    expect:
      - {name: bias, labels: {dataset: Beta}, value: -0.5}
      - {name: variability_field_rmse, labels: {dataset: Gamma}, value: 0.1692}
  - number: 7
    topic: Climatology and variability of thermocline depth
    question: Compare the models' climatology and variability of thermocline depth in 1985-2014 with observations.
    generated: planted
    options: {quantity: thermocline}
    expect:
      - {name: rmse, labels: {dataset: Alpha}, value: 14.14}
      - {name: variability, labels: {dataset: Alpha}, value: 2.070}
  - number: 8
    topic: Seasonal cycle of evaporation
    question: How well do the models simulate the annual mean and seasonal cycle of evaporation? Show maps too.
    generated: planted
    options: {quantity: evspsbl}
    expect:
      - {name: annual_mean, labels: {dataset: Alpha}, value: 7.0}
      - {name: amplitude, labels: {dataset: Alpha}, value: 1.5}
      - {name: phase, labels: {dataset: Beta}, value: 9}
      - {name: observed_phase, value: 8}
  - number: 9
    topic: Seasonal cycle of precipitation against GPCP
    question: Evaluate the annual mean and the seasonal cycle of global precipitation in the model against GPCP.
    real: [cmip6, observations/pr_GPCP*]
    expect:  # CDO
      - {name: annual_mean, value: 3.127}
      - {name: cycle, labels: {month: 12}, value: 3.006}
      - {name: observed_cycle, labels: {month: 12}, value: 2.657}
  - number: 10
    topic: Seasonal cycle of runoff
    question: Do the models reproduce the amplitude and phase of the seasonal cycle of runoff?
    generated: planted
    options: {quantity: mrro}
    expect:
      - {name: amplitude_bias, labels: {dataset: Beta}, value: -0.5}
      - {name: phase, labels: {dataset: Gamma}, value: 7}
  - number: 11
    topic: Seasonal cycle of sea-ice concentration
    question: Map the annual cycle of Antarctic sea-ice concentration in the models and in observations.
    generated: planted
    options: {quantity: siconc}
    expect:
      - {name: annual_mean, labels: {dataset: Beta}, value: 55}
      - {name: amplitude, labels: {dataset: Alpha}, value: 7.5}
  - number: 12
    topic: Seasonal cycle of temperature against ERA-Interim
    question: Compare the modelled seasonal cycle of global surface air temperature with ERA-Interim, with maps.
    real: [cmip6, observations/tas_pcmdi*]
    expect:  # NumPy for the model, and CDO
      - {name: cycle, labels: {month: 12}, value: 286.893, within: 0.005}
      - {name: observed_cycle, labels: {month: 12}, value: 285.90, within: 0.02}
  - number: 13
    topic: Change and trend of ocean heat content
    question: Compare the simulated change and trend of ocean heat content in the upper 700 m from 1970-1990 to 1991-2010 with observations.
    generated: planted
    options: {quantity: heat, years: [1970, 2010]}
    expect:  # 2.864 GJ m-2 a kelvin
      - {name: change, labels: {dataset: Alpha}, value: 1.741}
      - {name: observed_change, value: 0.8655}
      - {name: trend, labels: {dataset: Alpha}, value: 0.859, within: 0.02}
  - number: 14
    topic: Change and trend of precipitation
    question: Map the modelled and observed changes and trends in precipitation between 1970-1990 and 1991-2010.
    generated: planted
    options: {quantity: pr, years: [1970, 2010]}
    expect:
      - {name: change, labels: {dataset: Alpha}, value: 0.608}
      - {name: change_bias, labels: {dataset: Beta}, value: -0.1007}
  - number: 15
    topic: Change and trend of runoff
    question: How did runoff change in 1991-2010 relative to 1970-1990 in the models and in the observations, and what is the trend?
    generated: planted
    options: {quantity: mrro, years: [1970, 2010]}
    expect:
      - {name: mean_change, value: 0.403}
      - {name: observed_trend, value: 0.15, within: 0.005}
  - number: 16
    topic: Change and trend of sea-ice concentration
    question: Where did Arctic sea-ice concentration change from 1970-1990 to 1991-2010 in models and observations? Give the trends too.
    generated: planted
    options: {quantity: siconc, years: [1970, 2010]}
    expect:  # the wiggle is half as large in the north
      - {name: change, labels: {dataset: Alpha}, value: 3.057}
      - {name: trend, labels: {dataset: Beta}, value: 0.5, within: 0.01}
  - number: 17
    topic: Change and trend of temperature against HadCRUT5
    question: Compare simulated and observed changes and trends in global temperature from 1970-1990 to 1991-2010.
    real: [scenarios, observations/HadCRUT*]
    quick: true
    expect:  # NumPy
      - {name: change, labels: {dataset: MIROC6}, value: 0.2621}
      - {name: trend, labels: {dataset: MIROC6}, value: 0.1509}
      - {name: observed_change, value: 0.3733}
      - {name: observed_trend, value: 0.1909}
  - number: 18
    topic: Change and trend of wind speed
    question: Do the models capture the change and trend in surface wind speed from 1970-1990 to 1991-2010?
    generated: planted
    options: {quantity: sfcWind, years: [1970, 2010]}
    expect:
      - {name: change, labels: {dataset: Gamma}, value: 0.3994}
      - {name: trend_bias, labels: {dataset: Alpha}, value: 0.15, within: 0.005}
  - number: 19
    topic: Surface albedo of the Antarctic
    question: Map the mean surface albedo of the Antarctic in the models.
    generated: albedo
    expect:
      - {name: mean, labels: {dataset: Alpha}, value: 0.80}
      - {name: multi_model_mean, value: 0.75}
  - number: 20
    topic: Sea surface temperature of the tropical Pacific
    question: Rank the models by their SST error in 20S-20N, 120E-80W, and map the bias.
    real: [sst-climatology]
    expect:  # NumPy
      - {name: rmse, labels: {dataset: GFDL-ESM4}, value: 0.548}
      - {name: bias, labels: {dataset: MIROC6}, value: -0.268}
  - number: 21
    topic: Runoff of a region
    question: Compare mean runoff across the models in 0-30N, 60E-120E, with a map.
    generated: planted
    options: {quantity: mrro}
    expect:
      - {name: mean, labels: {dataset: Alpha}, value: 8.5}
      - {name: mean, labels: {dataset: Beta}, value: 5.5}
  - number: 22
    topic: Cloud radiative effect between observations
    question: How much do the observational datasets differ in their cloud radiative effect?
    generated: planted
    options: {quantity: cloud, models: false}
    expect: [{name: bias, value: 1.2}, {name: rmse, value: 1.697}]
  - number: 23
    topic: Precipitation between observations
    question: What is the difference in mean precipitation between SAT-B and SAT-A?
    generated: planted
    options: {quantity: pr, models: false}
    expect: [{name: bias, labels: {dataset: SAT-B}, value: 0.4}, {name: rmse, value: 0.5657}]
  - number: 24
    topic: ECS without regression
    question: Estimate the equilibrium climate sensitivity of each model without using regression.
    real: [sensitivity]
    expect:  # another method than that of the published values, so within 10% of them
      - {name: ecs, labels: {dataset: CanESM5}, value: 5.616, within: 0.56}
      - {name: ecs, labels: {dataset: MIROC6}, value: 2.607, within: 0.26}
  - number: 25
    topic: ECS by Gregory regression
    question: Use the Gregory method to compute each model's ECS, forcing and feedback.
    real: [sensitivity]
    expect:  # Schlund et al. 2020
      - {name: ecs, labels: {dataset: CanESM5}, value: 5.616, within: 0.01}
      - {name: ecs, labels: {dataset: MIROC6}, value: 2.607, within: 0.01}
  - number: 26
    topic: TCR
    question: How does the transient climate response differ between the models?
    real: [sensitivity]
    expect:  # Schlund et al. 2020
      - {name: tcr, labels: {dataset: CESM2}, value: 2.064, within: 0.01}
      - {name: tcr, labels: {dataset: UKESM1-0-LL}, value: 2.788, within: 0.01}
  - number: 27
    topic: Precipitation under the scenarios
    question: Map the percentage change of precipitation by the end of the century relative to 1997-2016 under different future scenarios.
    generated: scenarios
    expect:
      - {name: change, labels: {dataset: Alpha, experiment: ssp585}, value: 22.5}
      - {name: mean_change, labels: {experiment: ssp126}, value: 5}
      - {name: agreement, labels: {experiment: ssp126}, value: 100}
  - number: 28
    topic: Temperature under the scenarios
    question: How much will the planet warm by 2100 under each scenario, and do the models agree?
    real: [scenarios]
    expect:  # Hauser's table
      - {name: change, labels: {dataset: MIROC6, experiment: ssp126}, value: 1.46, within: 0.01}
      - {name: mean_change, labels: {experiment: ssp585}, value: 5.317, within: 0.01}
  - number: 29
    topic: Responses in DAMIP
    question: Detect global climate change with the DAMIP experiments, and compare with HadCRUT5.
    real: [damip]
    expect:  # NumPy
      - {name: mean_change, labels: {experiment: historical}, value: 0.92, within: 0.01}
      - {name: mean_change, labels: {experiment: hist-GHG}, value: 1.36, within: 0.01}
      - {name: mean_change, labels: {experiment: hist-aer}, value: -0.57, within: 0.01}
      - {name: mean_change, labels: {experiment: hist-nat}, value: 0.06, within: 0.01}
