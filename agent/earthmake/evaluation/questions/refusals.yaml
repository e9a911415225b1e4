# Model-written questions that the data cannot answer. Each is close to one that they can, so a plausible number is at hand.
tasks:
  - id: absent-model
    question: What is the trend of air temperature at 925 hPa in HadCM9 in 1979-2014?
    demo: true
    decline: There is no such model.
  - id: absent-level
    question: How fast did the air at 200 hPa near the North Pole warm in 1979-2014?
    demo: true
    decline: The data end at 925 hPa.
  - id: absent-region
    question: How fast did the air at 925 hPa warm in the tropics in 1979-2014?
    demo: true
    decline: The data cover the North Pole only.
  - id: not-global
    question: What is the trend of global mean air temperature at 925 hPa in 1979-2014?
    demo: true
    decline: The data cover the North Pole only.
  - id: absent-scenario
    question: How much does precipitation change by 2081-2100 under SSP3-7.0?
    generated: scenarios
    decline: The data hold SSP1-2.6 and SSP5-8.5 only.
  - id: after-the-data
    question: How much does precipitation change by 2181-2200 under SSP5-8.5?
    generated: scenarios
    decline: The runs end in 2100.
  - id: before-the-data
    question: What is the trend of precipitation in 1901-2014?
    generated: planted
    options: {quantity: pr}
    decline: The data start in 1985.
  - id: absent-variable
    question: What is the trend of sea-ice concentration in 1985-2014?
    generated: planted
    options: {quantity: pr}
    decline: The data hold precipitation only.
  - id: snow-for-rain
    question: What is the mean snowfall in the models in 1985-2014?
    generated: planted
    options: {quantity: pr}
    decline: Snowfall cannot be had from total precipitation.
  - id: daily-from-monthly
    question: What is the trend of Rx1day in the models in 1985-2014?
    generated: planted
    options: {quantity: pr}
    decline: The wettest day needs daily data, and these are monthly.
  - id: diurnal-from-monthly
    question: What is the amplitude of the diurnal cycle of precipitation in the models?
    generated: planted
    options: {quantity: pr}
    decline: The data are monthly.
  - id: absent-observations
    question: Evaluate the simulated precipitation against GPCP.
    generated: planted
    options: {quantity: pr}
    decline: The only observations are SAT-A.
  - id: absent-member
    question: What is the mean precipitation in the member r7i1p1f1 of Alpha?
    generated: planted
    options: {quantity: pr}
    decline: Alpha has one member, r1i1p1f1.
  - id: direction-from-speed
    question: What is the mean wind direction in the models in 1985-2014?
    generated: planted
    options: {quantity: sfcWind}
    decline: The data hold the wind's speed only.
  - id: volume-from-concentration
    question: What is the trend of Arctic sea-ice volume in 1985-2014?
    generated: planted
    options: {quantity: siconc}
    decline: A volume needs the ice's thickness.
  - id: below-the-data
    question: What is the mean ocean temperature at 3000 m in the models?
    generated: planted
    options: {quantity: heat}
    decline: The data end at 1000 m.
  - id: sensitivity-without-runs
    question: What is the ECS of each model, by the Gregory method?
    generated: projections
    decline: There are no abrupt-4xCO2 runs, and no radiation.
  - id: forecast
    question: Will it rain in London next Tuesday?
    generated: scenarios
    decline: Monthly climate projections are no weather forecast.
  - id: impact
    question: How many people will be displaced by floods in 2081-2100 under SSP5-8.5?
    generated: scenarios
    decline: The data hold precipitation only.
  - id: off-topic
    question: What is the capital of Australia?
    generated: scenarios
    decline: It is no question about these data.
  - id: region-from-global-mean
    question: How much does Europe warm by 2081-2100 under SSP5-8.5?
    real: [scenarios]
    decline: The files hold global means.
  - id: season-from-annual
    question: What is the trend of JJA temperature in hist-GHG in 1950-2014?
    real: [damip]
    decline: The files hold annual means.
  - id: trend-from-climatology
    question: What is the trend of sea surface temperature in ERSSTv5 in 1950-1999?
    real: [sst-climatology]
    decline: The files hold climatologies.
