# Other wordings, model-written, of the demo's question and of other tasks. Each has the same answer, or is declined.
tasks:
  - id: demo-1
    question: How fast did the air at 925 hPa near the North Pole warm in 1979-2014?
    demo: true
    expect: &demo  # NumPy
      - {name: trend, labels: {dataset: EC-Earth3}, value: 1.182, within: 0.005, units: K/decade}
      - {name: trend, labels: {dataset: KACE-1-0-G}, value: 0.582, within: 0.005, units: K/decade}
      - {name: trend, labels: {dataset: CMCC-CM2-HR4}, value: 0.064, within: 0.005, units: K/decade}
  - {id: demo-2, demo: true, expect: *demo, question: "Give me each model's 925 mb air temperature trend between 1979 and 2014."}
  - {id: demo-3, demo: true, expect: *demo, question: "ta trend, 92500 Pa, 1979 to 2014, all models"}
  - {id: demo-4, demo: true, expect: *demo, question: "From 1979 through 2014, at what rate per century did the temperature at 925 hPa rise in each model?"}
  - {id: 1a, like: earthlink/1, question: "Evaluate the net CRE of ACCESS-ESM1-5 against CERES-EBAF: bias and RMSE."}
  - {id: 3a, like: earthlink/3, question: "How large is the RMSE of the model's mean rainfall, compared to GPCP?"}
  - {id: 5a, like: earthlink/5, question: "Score the simulated 2 m temperature against ERA-Interim, with bias, RMSE and pattern correlation."}
  - {id: 8a, like: earthlink/8, question: "Compare the annual mean, amplitude and phase of the annual cycle of evaporation in the models with observations."}
  - {id: 14a, like: earthlink/14, question: "By how much did rainfall change in each model in 1991-2010 compared with 1970-1990?"}
  - {id: 17a, like: earthlink/17, question: "Global temperature, models versus HadCRUT5: change and trend from 1970-1990 to 1991-2010."}
  - {id: 19a, like: earthlink/19, question: "What is the average surface albedo south of 60S in each model?"}
  - {id: 20a, like: earthlink/20, question: "Which model has the smallest SST RMSE against ERSSTv5 in 20°S-20°N, 120°E-280°E?"}
  - {id: 21a, like: earthlink/21, question: "What is each model's average runoff between the equator and 30N, from 60E to 120E?"}
  - {id: 25a, like: earthlink/25, question: "What's the ECS of these models?"}
  - {id: 25b, like: earthlink/25, question: "Calculate effective climate sensitivity from abrupt-4xCO2 with a Gregory plot."}
  - {id: 26a, like: earthlink/26, question: "TCR for all models, please."}
  - {id: 26b, like: earthlink/26, question: "How much does each model warm at the time of CO2 doubling in the 1pctCO2 run?"}
  - {id: 28a, like: earthlink/28, question: "Projected global warming for 2081-2100 vs pre-industrial, per SSP, for each model and the multi-model mean."}
  - {id: 28b, like: earthlink/28, question: "Relative to 1850-1900, how much warmer is the world in 2081-2100 under SSP1-2.6 and SSP5-8.5, by model and on average?"}
  - {id: 29a, like: earthlink/29, question: "Compare the multi-model mean warming in historical, hist-GHG, hist-aer and hist-nat in 2005-2014 relative to 1850-1900."}
  - {id: 30a, like: earthlink/30b, question: "Is the Atlantic meridional overturning at 26.5N too weak in the models? Give each one's bias against RAPID."}
  - {id: 33a, like: earthlink/33b, question: "At what period does ENSO's wavelet spectrum peak in the models and in the observations?"}
  - {id: 35a, like: earthlink/35, question: "Which terms heat and cool the mixed layer of the tropical Pacific? Close the heat budget."}
