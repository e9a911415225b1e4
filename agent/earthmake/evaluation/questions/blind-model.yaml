# Model-written questions for a model as planner. Their author saw the data, and neither the recipes nor the prompts.
# The same author computed the values, without Earthmake.
tasks:
- id: m01
  question: For the models that are in both folders, how well does ECS correlate with SSP5-8.5 warming in 2081-2100 relative to 1850-1900?
  real: [sensitivity, scenarios]
  expect:
  - {value: 0.99153, within: 0.01, units: '1'}
  method: Pearson r over 5 models, Gregory ECS against warming
- id: m02
  question: What's the Arctic amplification factor in IPSL-CM6A-LR r1i1p1f1 under SSP5-8.5, i.e. warming north of 63N over global warming, 2081-2100 vs 1850-1900?
  real: [cmip6-ng]
  expect:
  - {value: 2.4394, within: 0.04, units: '1'}
  method: ratio of area-weighted changes
- id: m03
  question: By how many percent per degree of global warming does global precipitation rise in IPSL's SSP5-8.5 run (r1i1p1f1), comparing 2081-2100 with 2015-2034?
  real: [cmip6-ng]
  expect:
  - {value: 1.6081, within: 0.06, units: '% K-1'}
  method: percent change of global pr over change of global tas
- id: m04
  question: Going by centred 20-year running means, when does MPI-ESM1-2-LR reach 2 °C above 1850-1900 under SSP5-8.5, and when under SSP2-4.5?
  real: [scenarios]
  expect:
  - value: 2049
    within: 1
    units: year
    labels: {experiment: ssp585}
  - value: 2058
    within: 1
    units: year
    labels: {experiment: ssp245}
  method: centre of first 20-year window at or above 2 K
- id: m05
  question: Do the single-forcing runs add up? Using each model's ensemble mean, give me the multi-model mean of historical minus (hist-GHG + hist-aer + hist-nat) for the 1995-2014 warming relative to 1850-1900.
  real: [damip]
  expect:
  - {value: 0.0671, within: 0.012, units: K}
  method: residual of member means, averaged over 13 models
- id: m06
  question: What percentage of the MIROC6 historical members warm faster than HadCRUT5 over 1979-2014?
  real: [damip]
  expect:
  - {value: 50.0, within: 2.1, units: '%'}
  method: share of 50 OLS trends above the observed one
- id: m07
  question: How much does the feedback parameter in CESM2's abrupt-4xCO2 run change with time? I want the Gregory slope for years 1-20 and for years 21-150.
  real: [sensitivity]
  expect:
  - {value: -1.1426, within: 0.06, units: W m-2 K-1}
  - {value: -0.38403, within: 0.04, units: W m-2 K-1}
  method: OLS of N on T, anomalies from the linear fit of the parallel control
- id: m08
  question: Which model has the lowest TCR/ECS ratio, and what is the ratio?
  real: [sensitivity]
  expect:
  - value: 0.39707
    within: 0.012
    units: '1'
    labels: {dataset: CESM2}
  method: TCR years 61-80 over 150-year Gregory ECS
- id: m09
  question: 'Take the five models with the lowest annual-mean SST RMSE against ERSSTv5 and average their fields: what RMSE does that five-model mean have?'
  real: [sst-climatology]
  expect:
  - value: 0.74346
    within: 0.025
    units: K
    also: [0.70869]
  method: area-weighted RMSE; mean of available models (or common cells)
- id: m10
  question: Define the equatorial Pacific SST gradient as 120E-160E minus 150W-90W, both 5S-5N, annual mean. How big is it in ERSSTv5 and in the multi-model mean?
  real: [sst-climatology]
  expect:
  - {value: 3.1585, within: 0.06, units: K}
  - {value: 3.7647, within: 0.06, units: K}
  method: difference of area-weighted boxes
- id: m11
  question: For net cloud radiative effect (SW plus LW) between 30S and 30N, what are the bias and RMSE of ACCESS-ESM1-5 against CERES?
  real: [cloud-radiative-effect]
  expect:
  - {value: -3.3413, within: 0.15, units: W m-2}
  - {value: 13.149, within: 0.2, units: W m-2}
  method: sum of maps, area-weighted
- id: m12
  question: How much September Arctic sea-ice area is lost per degree of global warming? Regress the NSIDC Bootstrap series on HadCRUT5 annual means for 1979-2019.
  real: [observations]
  expect:
  - value: -3.8515
    within: 0.08
    units: 1e6 km2 K-1
    also: [3.8515]
  method: OLS slope of September nsidc_bt on annual tas
- id: m13
  question: After detrending both, how strongly does annual GISTEMP correlate with the Niño3.4 index of the DJF at the start of that year, 1960-2020?
  real: [series/GLB.Ts+dSST.csv, series/nino34_ersstv5.txt]
  expect:
  - {value: 0.49278, within: 0.025, units: '1'}
  method: Pearson r of linearly detrended J-D and DJF means
- id: m14
  question: With an observed low-cloud albedo sensitivity of -0.94 ± 0.12 % per K, what ECS does the regression across models point to, and how strong is the correlation behind it?
  real: [series/low_cloud_constraint.csv]
  expect:
  - {value: 3.6771, within: 0.05, units: K, labels: {estimate: plain}}
  - {value: -0.67007, within: 0.01, units: '1'}
  method: OLS of ECS on predictor at -0.94
- id: m15
  question: 'Aerosols versus greenhouse gases: what is the multi-model mean AMOC trend at 26.5N over 1940-1985 in hist-aer and in hist-GHG? Average each model''s members first.'
  real: [series/damip_amoc_1000m_Sv.csv]
  expect:
  - value: 0.36171
    within: 0.015
    units: Sv decade-1
    labels: {experiment: hist-aer}
  - value: -0.22365
    within: 0.015
    units: Sv decade-1
    labels: {experiment: hist-GHG}
  method: OLS of member means, mean of 7 models
- id: m16
  question: 'Do an EOF analysis of the Pacific winter SST anomalies: how much variance do the first and the second mode explain?'
  real: [observations/sst_ndjfm_anom.nc]
  expect:
  - {value: 48.986, within: 1, units: '%', labels: {mode: 1}}
  - {value: 12.919, within: 0.6, units: '%', labels: {mode: 2}}
  method: SVD with sqrt(cos lat) weights, not detrended
- id: m17
  question: In the ACCESS 1pctCO2 run, what's the land/ocean warming ratio for years 61-80, relative to the same years of piControl?
  real: [cmip6]
  expect:
  - {value: 1.5612, within: 0.04, units: '1'}
  method: tas change weighted by area times sftlf and 1-sftlf
- id: m19
  question: 'Anchor the projections to observations: add the multi-model mean SSP3-7.0 warming from 1995-2014 to 2081-2100 onto the HadCRUT5 warming from 1850-1900 to 1995-2014. What total do I get?'
  real: [scenarios, observations/HadCRUT.5.0.1.0.analysis.summary_series.global.annual.nc]
  expect:
  - {value: 4.4206, within: 0.025, units: K}
  method: sum of observed and projected change
- id: m20
  question: Over the winters 1963-2012, how much colder or warmer is the central North Pacific (30-45N, 160E-160W) in El Niño than in La Niña winters? Use the file's own Niño3.4 box anomaly with a ±0.5 K threshold, El Niño minus La Niña.
  real: [observations/sst_ndjfm_anom.nc]
  expect:
  - {value: -0.5957, within: 0.04, units: K}
  method: composite difference of box means
