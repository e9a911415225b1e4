# Model-written questions to plan without a model. Their author saw the data, and neither the recipes nor the prompts.
# The same author computed the values, without Earthmake.
tasks:
- id: b001
  question: What is the global mean near-surface air temperature in the ACCESS-ESM1-5 historical run, averaged over 2000-2014?
  real: [cmip6]
  expect:
  - value: 288.4863
    within: 0.06
    units: K
    also: [288.6664]
  method: 'cell-area and month-length weighted mean (also: cos lat)'
- id: b002
  question: global mean precip in mm/day, ACCESS-ESM1-5 historical, 2005-2014
  real: [cmip6]
  expect:
  - {value: 3.1228, within: 0.02, units: mm day-1}
  method: area-weighted pr x 86400
- id: b003
  question: Average JJA surface air temperature north of 45°N in the historical simulation, 2000-2014.
  real: [cmip6]
  expect:
  - value: 283.7135
    within: 0.1
    units: K
    also: [283.8635]
  method: '45-90N, JJA, cell-area and month-length weights (also: cos lat)'
- id: b004
  question: How much rain falls on average in the deep tropics (15S-15N) in the ACCESS historical run over 2000-2014? mm/day please.
  real: [cmip6]
  expect:
  - {value: 4.8496, within: 0.03, units: mm day-1}
  method: area-weighted band mean
- id: b005
  question: Linear trend in global-mean tas over 2000-2014 in the historical run, in K per decade
  real: [cmip6]
  expect:
  - {value: 0.1722, within: 0.012, units: K decade-1}
  method: OLS on annual global means
- id: b006
  question: What's the net top-of-atmosphere energy imbalance in ACCESS-ESM1-5 historical for 2000-2014, global mean?
  real: [cmip6]
  expect:
  - value: 0.355
    within: 0.06
    units: W m-2
    also: [0.7675]
  method: 'rsdt - rsut - rlut, cell-area weights (also: cos lat)'
- id: b007
  question: Calculate the planetary albedo of ACCESS-ESM1-5 from the historical run (2000-2014).
  real: [cmip6]
  expect:
  - {value: 0.2821, within: 0.002, units: '1'}
  method: global mean rsut / global mean rsdt
- id: b008
  question: Global-mean OLR, historical, 2000-2014?
  real: [cmip6]
  expect:
  - value: 244.7523
    within: 0.2
    units: W m-2
    also: [245.0471]
  method: 'cell-area mean of rlut (also: cos lat)'
- id: b009
  question: Mean 2 m air temperature over land only (all land, including Antarctica) for 2000-2014 in the ACCESS-ESM1-5 historical run
  real: [cmip6]
  expect:
  - value: 282.9854
    within: 0.15
    units: K
    also: [282.7165]
  method: 'weights area x sftlf (also: 50% mask)'
- id: b010
  question: Which year between 2000 and 2014 was globally the coldest in the historical run (tas)?
  real: [cmip6]
  expect:
  - {value: 2000, within: 0, units: year}
  method: argmin of annual global mean
- id: b011
  question: From the 2000-2014 historical climatology, give me the January and July mean air temperature for the band 25N-65N.
  real: [cmip6]
  expect:
  - value: 275.8784
    within: 0.1
    units: K
    labels: {month: 1}
  - value: 294.0063
    within: 0.1
    units: K
    labels: {month: 7}
  method: monthly climatology of band mean
- id: b012
  question: Mean June-September rainfall over South Asia (5-25N, 65-95E) in ACCESS-ESM1-5 historical, 2000-2014, in mm/day
  real: [cmip6]
  expect:
  - {value: 2.9547, within: 0.08, units: mm day-1}
  method: JJAS box mean, land and sea
- id: b013
  question: How fast does global mean air temperature rise in the 1pctCO2 run? Give the linear trend over all 80 years.
  real: [cmip6]
  expect:
  - value: 0.2953
    within: 0.006
    units: K decade-1
    also: [0.3046]
  method: OLS on annual means, with or without control drift
- id: b014
  question: Standard deviation of annual global-mean tas in the ACCESS-ESM1-5 piControl run
  real: [cmip6]
  expect:
  - {value: 0.1006, within: 0.005, units: K}
  method: std of 80 annual means
- id: b015
  question: 'IPSL-CM6A-LR r1i1p1f1: global warming in 2041-2060 relative to 1995-2014 under SSP5-8.5?'
  real: [cmip6-ng]
  expect:
  - {value: 1.9385, within: 0.02, units: K}
  method: difference of area-weighted period means
- id: b016
  question: By how much does the Arctic (north of 63N) warm between 1850-1900 and 2081-2100 in ssp585, member r1i1p1f1?
  real: [cmip6-ng]
  expect:
  - {value: 14.6913, within: 0.1, units: K}
  method: 63-90N mean, period difference
- id: b017
  question: Southern Hemisphere warming by 2071-2100 vs 1971-2000 under SSP1-2.6 (r1i1p1f1)
  real: [cmip6-ng]
  expect:
  - {value: 1.2379, within: 0.02, units: K}
  method: SH mean, period difference
- id: b018
  question: Give the 1970-2014 global temperature trend for each of the two historical members of IPSL-CM6A-LR.
  real: [cmip6-ng]
  expect:
  - value: 0.2112
    within: 0.005
    units: K decade-1
    labels: {member: r1i1p1f1}
  - value: 0.2137
    within: 0.005
    units: K decade-1
    labels: {member: r2i1p1f1}
  method: OLS on annual global means
- id: b019
  question: When does IPSL-CM6A-LR r2i1p1f1 reach 3 °C above 1850-1900 under SSP5-8.5? Use the central year of a 20-year running mean.
  real: [cmip6-ng]
  expect:
  - {value: 2052, within: 1, units: year}
  method: first 20-year window at or above 3 K, central year
- id: b020
  question: What is the Arctic amplification factor (63-90N warming divided by global warming) for 2081-2100 relative to 1850-1900, ssp585 r2i1p1f1?
  real: [cmip6-ng]
  expect:
  - {value: 2.4989, within: 0.03, units: '1'}
  method: ratio of period differences
- id: b021
  question: Northern Hemisphere mean temperature for 1961-1990, historical r2i1p1f1, in Celsius
  real: [cmip6-ng]
  expect:
  - {value: 14.0936, within: 0.05, units: degC}
  method: NH area mean
- id: b022
  question: How much warmer is SSP5-8.5 than SSP1-2.6 globally in 2081-2100? Use r1i1p1f1 for both.
  real: [cmip6-ng]
  expect:
  - {value: 3.6746, within: 0.03, units: K}
  method: difference of scenario means
- id: b023
  question: Percentage change in global mean precipitation from 2015-2034 to 2081-2100 in IPSL-CM6A-LR ssp585
  real: [cmip6-ng]
  expect:
  - {value: 6.9846, within: 0.1, units: '%'}
  method: relative change of global mean
- id: b024
  question: Which is the wettest year, globally averaged, between 2015 and 2055 in the ssp585 run?
  real: [cmip6-ng]
  expect:
  - {value: 2052, within: 0, units: year}
  method: argmax of annual global mean pr
- id: b025
  question: DJF precipitation averaged over 45-72N for 2071-2100 under ssp585, in mm per day
  real: [cmip6-ng]
  expect:
  - {value: 2.7674, within: 0.025, units: mm day-1}
  method: DJF band mean
- id: b026
  question: Tropical (27S-27N) warming rate over 2015-2100 in SSP5-8.5 r1i1p1f1, °C/decade
  real: [cmip6-ng]
  expect:
  - {value: 0.5729, within: 0.008, units: K decade-1}
  method: OLS on annual band mean
- id: b027
  question: Estimate the effective radiative forcing of quadrupled CO2 in CanESM5 from a 150-year Gregory regression.
  real: [sensitivity]
  expect:
  - {value: 7.3986, within: 0.1, units: W m-2}
  method: Gregory regression, years 1-150, linear fit of parallel control removed; intercept
- id: b028
  question: net climate feedback parameter for MIROC6 (Gregory slope, abrupt-4xCO2 years 1-150, negative = stabilising)
  real: [sensitivity]
  expect:
  - value: -1.394
    within: 0.04
    units: W m-2 K-1
    also: [-1.4621]
  method: Gregory regression, years 1-150, linear fit of parallel control removed; slope
- id: b029
  question: What is the multi-model mean ECS of the eight models, using the standard 150-year Gregory method?
  real: [sensitivity]
  expect:
  - {value: 3.86, within: 0.05, units: K}
  method: Gregory regression, years 1-150, linear fit of parallel control removed; mean of 8
- id: b030
  question: How big is the inter-model standard deviation of TCR?
  real: [sensitivity]
  expect:
  - value: 0.499
    within: 0.02
    units: K
    also: [0.4668]
  method: years 61-80 of 1pctCO2 less control; sample std (also population)
- id: b031
  question: ECS of MPI-ESM1-2-LR if I only regress over years 21-150 of abrupt-4xCO2?
  real: [sensitivity]
  expect:
  - {value: 3.1086, within: 0.05, units: K}
  method: Gregory, years 21-150, x-intercept / 2
- id: b032
  question: Feedback parameter (slope of N against T) in the first 20 years of the UKESM1-0-LL abrupt-4xCO2 run
  real: [sensitivity]
  expect:
  - {value: -0.8186, within: 0.03, units: W m-2 K-1}
  method: Gregory slope, years 1-20
- id: b033
  question: Compare the transient climate response of UKESM1-0-LL and NorESM2-LM.
  real: [sensitivity]
  expect:
  - value: 2.7865
    within: 0.04
    units: K
    labels: {dataset: UKESM1-0-LL}
  - value: 1.4758
    within: 0.04
    units: K
    labels: {dataset: NorESM2-LM}
  method: years 61-80 of 1pctCO2 less parallel control
- id: b034
  question: How much has CESM2 warmed relative to piControl by years 131-150 of abrupt-4xCO2?
  real: [sensitivity]
  expect:
  - {value: 7.347, within: 0.07, units: K}
  method: 20-year mean less parallel control
- id: b035
  question: What's the TCR/ECS ratio for CanESM5?
  real: [sensitivity]
  expect:
  - {value: 0.4878, within: 0.012, units: '1'}
  method: TCR years 61-80 over 150-year Gregory ECS
- id: b036
  question: Mean TOA net flux over the whole MIROC6 pre-industrial control
  real: [sensitivity]
  expect:
  - {value: 1.1367, within: 0.02, units: W m-2}
  method: mean of 800 annual values
- id: b037
  question: Interannual standard deviation of global temperature in the GISS-E2-1-G control run, whole length, after removing a linear trend
  real: [sensitivity]
  expect:
  - {value: 0.1453, within: 0.003, units: K}
  method: std of detrended annual tas
- id: b038
  question: How much warmer is mid-century (2041-2060) than 1850-1900 in MPI-ESM1-2-LR under SSP2-4.5?
  real: [scenarios]
  expect:
  - {value: 1.88, within: 0.02, units: K}
  method: difference of period means of annual means
- id: b039
  question: Multi-model mean warming for SSP3-7.0, 2081-2100 relative to 1995-2014
  real: [scenarios]
  expect:
  - {value: 3.5501, within: 0.02, units: K}
  method: difference of period means of annual means, mean of 6 models
- id: b040
  question: For CanESM5, give the 2071-2100 warming against 1981-2010 for each of the four SSPs.
  real: [scenarios]
  expect:
  - value: 1.9478
    within: 0.02
    units: K
    labels: {experiment: ssp126}
  - value: 3.1365
    within: 0.02
    units: K
    labels: {experiment: ssp245}
  - value: 4.6541
    within: 0.02
    units: K
    labels: {experiment: ssp370}
  - value: 5.6357
    within: 0.02
    units: K
    labels: {experiment: ssp585}
  method: difference of period means of annual means
- id: b041
  question: In what year does UKESM1-0-LL cross 2°C of global warming under SSP2-4.5 (20-year centred mean, 1850-1900 baseline)?
  real: [scenarios]
  expect:
  - {value: 2035, within: 1, units: year}
  method: central year of first 20-year window at or above 2 K
- id: b042
  question: when does MIROC6 hit 1.5C above preindustrial (1850-1900) in ssp370? use a 20-yr running mean, central year
  real: [scenarios]
  expect:
  - {value: 2044, within: 1, units: year}
  method: central year of first 20-year window at or above 1.5 K
- id: b043
  question: What is the spread across models (standard deviation) of 2081-2100 warming under SSP5-8.5, relative to 1995-2014?
  real: [scenarios]
  expect:
  - value: 1.239
    within: 0.02
    units: K
    also: [1.1311]
  method: sample std of 6 (also population)
- id: b044
  question: Warming rate in ACCESS-ESM1-5 SSP5-8.5 from 2051 to 2100, per decade
  real: [scenarios]
  expect:
  - {value: 0.5302, within: 0.006, units: K decade-1}
  method: OLS on annual means
- id: b045
  question: List the 1979-2014 historical global warming trend of every model.
  real: [scenarios]
  expect:
  - value: 0.3265
    within: 0.006
    units: K decade-1
    labels: {dataset: ACCESS-ESM1-5}
  - value: 0.3272
    within: 0.006
    units: K decade-1
    labels: {dataset: CanESM5}
  - value: 0.2473
    within: 0.006
    units: K decade-1
    labels: {dataset: IPSL-CM6A-LR}
  - value: 0.1854
    within: 0.006
    units: K decade-1
    labels: {dataset: MIROC6}
  - value: 0.1782
    within: 0.006
    units: K decade-1
    labels: {dataset: MPI-ESM1-2-LR}
  - value: 0.3806
    within: 0.006
    units: K decade-1
    labels: {dataset: UKESM1-0-LL}
  method: OLS on annual means
- id: b046
  question: Which is the hottest single year in the MPI-ESM1-2-LR SSP1-2.6 run?
  real: [scenarios]
  expect:
  - {value: 2060, within: 0, units: year}
  method: argmax of annual means
- id: b047
  question: Amplitude of the seasonal cycle of global mean temperature (warmest month minus coldest month) in MIROC6, 1981-2010 climatology
  real: [scenarios]
  expect:
  - {value: 4.5671, within: 0.02, units: K}
  method: max - min of monthly climatology
- id: b048
  question: What was the absolute global mean temperature of UKESM1-0-LL in 1850-1900, in °C?
  real: [scenarios]
  expect:
  - {value: 13.3963, within: 0.03, units: degC}
  method: period mean
- id: b049
  question: How much warming does IPSL-CM6A-LR avoid in 2081-2100 by following SSP2-4.5 instead of SSP3-7.0? (ssp370 minus ssp245)
  real: [scenarios]
  expect:
  - {value: 1.2267, within: 0.02, units: K}
  method: difference of scenario means
- id: b050
  question: Median across the six models of near-term warming (2021-2040 vs 1850-1900) under SSP1-2.6
  real: [scenarios]
  expect:
  - {value: 1.6558, within: 0.02, units: K}
  method: difference of period means of annual means, median of 6
- id: b051
  question: How much warming do greenhouse gases alone produce in CanESM5 by 1995-2014 relative to 1850-1900? Use the ensemble mean.
  real: [damip]
  expect:
  - {value: 1.913, within: 0.02, units: K}
  method: mean of 50 hist-GHG members, period difference
- id: b052
  question: Aerosol-only temperature response in MIROC6, ensemble mean, 1985-2014 minus 1850-1900
  real: [damip]
  expect:
  - {value: -0.4191, within: 0.015, units: K}
  method: hist-aer ensemble mean, period difference
- id: b053
  question: For IPSL-CM6A-LR, what are the ensemble-mean 1951-2014 temperature trends in historical, hist-GHG, hist-aer and hist-nat?
  real: [damip]
  expect:
  - value: 0.1593
    within: 0.004
    units: K decade-1
    labels: {experiment: historical}
  - value: 0.1987
    within: 0.004
    units: K decade-1
    labels: {experiment: hist-GHG}
  - value: -0.0597
    within: 0.004
    units: K decade-1
    labels: {experiment: hist-aer}
  - value: -0.0323
    within: 0.004
    units: K decade-1
    labels: {experiment: hist-nat}
  method: OLS on ensemble means
- id: b054
  question: Multi-model mean hist-aer temperature change for 1971-1990 against 1850-1900, averaging each model's members first
  real: [damip]
  expect:
  - {value: -0.5235, within: 0.01, units: K}
  method: 13 models equally weighted
- id: b055
  question: What is the standard deviation of the 1980-2014 trends across the 50 MIROC6 historical members?
  real: [damip]
  expect:
  - {value: 0.0296, within: 0.0015, units: K decade-1}
  method: std of member OLS trends
- id: b056
  question: Coldest year between 1950 and 2014 in the CNRM-CM6-1 natural-forcing-only ensemble mean?
  real: [damip]
  expect:
  - {value: 1993, within: 0, units: year}
  method: argmin of hist-nat ensemble mean
- id: b057
  question: 'Pinatubo cooling in the CanESM5 hist-nat ensemble mean: 1992-1993 minus 1986-1990'
  real: [damip]
  expect:
  - {value: -0.2175, within: 0.01, units: K}
  method: period difference of ensemble mean
- id: b058
  question: By how much does the CESM2 historical ensemble-mean trend for 1970-2014 exceed the HadCRUT5 trend?
  real: [damip]
  expect:
  - {value: 0.0428, within: 0.004, units: K decade-1}
  method: difference of OLS trends
- id: b059
  question: Correlation between HadCRUT5 and the MRI-ESM2-0 historical ensemble mean, annual values, 1900-2014
  real: [damip]
  expect:
  - {value: 0.8946, within: 0.006, units: '1'}
  method: Pearson, not detrended
- id: b060
  question: Anthropogenic warming in HadGEM3-GC31-LL estimated as historical minus hist-nat (ensemble means), 1995-2014 relative to 1850-1900
  real: [damip]
  expect:
  - {value: 0.6426, within: 0.015, units: K}
  method: difference of the two period changes
- id: b061
  question: RMSE of NorESM2-LM historical r1i1p1f1 against HadCRUT5 over 1850-2014, with both as anomalies from 1961-1990
  real: [damip]
  expect:
  - {value: 0.3362, within: 0.005, units: K}
  method: RMSE of annual anomalies
- id: b062
  question: Annual-mean Niño 3.4 SST in the CESM2 climatology
  real: [sst-climatology]
  expect:
  - {value: 27.1573, within: 0.03, units: degC}
  method: 5S-5N, 170W-120W mean
- id: b063
  question: How large is the annual-mean SST bias of MPI-ESM1-2-LR in the Niño3 region compared with ERSSTv5?
  real: [sst-climatology]
  expect:
  - {value: -0.8513, within: 0.03, units: K}
  method: model - obs, 5S-5N, 150W-90W
- id: b064
  question: Southern Ocean (60S-40S) annual mean SST bias of MIROC6 vs ERSSTv5
  real: [sst-climatology]
  expect:
  - value: 2.2078
    within: 0.04
    units: K
    also: [2.1345]
  method: area-weighted model - obs on shared cells
- id: b065
  question: Area-weighted RMSE of annual-mean SST against ERSSTv5 in the tropics (30S-30N), for CanESM5 and for NorESM2-MM
  real: [sst-climatology]
  expect:
  - value: 1.1441
    within: 0.02
    units: K
    labels: {dataset: CanESM5}
  - value: 0.885
    within: 0.02
    units: K
    labels: {dataset: NorESM2-MM}
  method: RMSE on shared cells
- id: b066
  question: What is the pattern correlation between IPSL-CM6A-LR and ERSSTv5 annual mean SST within 20S-20N?
  real: [sst-climatology]
  expect:
  - {value: 0.904, within: 0.005, units: '1'}
  method: centred, area-weighted, shared cells
- id: b067
  question: Peak-to-peak seasonal range of box-mean SST in the North Pacific (30-50N, 160E-140W) in ERSSTv5
  real: [sst-climatology]
  expect:
  - {value: 8.6432, within: 0.05, units: K}
  method: max - min of 12 box means
- id: b068
  question: Averaged over all the models, what is the annual-mean Nino3.4 SST bias relative to ERSSTv5?
  real: [sst-climatology]
  expect:
  - {value: -0.4396, within: 0.02, units: K}
  method: mean of 40 model box means - obs
- id: b069
  question: 'Zonal SST gradient in the equatorial Pacific for GFDL-ESM4: Niño4 minus Niño3, annual mean'
  real: [sst-climatology]
  expect:
  - {value: 2.8516, within: 0.03, units: K}
  method: difference of box means
- id: b070
  question: ACCESS-CM2 JJA sea surface temperature in the Atlantic cold tongue box, 5S-5N, 20W-0
  real: [sst-climatology]
  expect:
  - {value: 27.0596, within: 0.04, units: degC}
  method: JJA box mean
- id: b071
  question: Global mean net cloud radiative effect (SW + LW) in ACCESS-ESM1-5?
  real: [cloud-radiative-effect]
  expect:
  - {value: -16.6901, within: 0.1, units: W m-2}
  method: area mean of swcre + lwcre
- id: b072
  question: What is the shortwave CRE bias of ACCESS-ESM1-5 against CERES over the Southern Ocean, 65S-45S?
  real: [cloud-radiative-effect]
  expect:
  - {value: 12.7112, within: 0.2, units: W m-2}
  method: band mean of model - CERES, all cells
- id: b073
  question: Global RMSE of the modelled longwave cloud radiative effect relative to CERES-EBAF
  real: [cloud-radiative-effect]
  expect:
  - {value: 7.7009, within: 0.08, units: W m-2}
  method: area-weighted RMSE
- id: b074
  question: How well does the model reproduce the observed map of shortwave cloud forcing? Give the global pattern correlation.
  real: [cloud-radiative-effect]
  expect:
  - {value: 0.773, within: 0.008, units: '1'}
  method: centred, area-weighted
- id: b075
  question: CERES longwave CRE averaged over the tropics, 30S-30N
  real: [cloud-radiative-effect]
  expect:
  - {value: 30.0046, within: 0.1, units: W m-2}
  method: area-weighted band mean
- id: b076
  question: SW cloud radiative effect in the Peruvian stratocumulus region (20S-10S, 90W-80W), for both the model and CERES
  real: [cloud-radiative-effect]
  expect:
  - value: -61.3113
    within: 0.4
    units: W m-2
    labels: {dataset: ACCESS-ESM1-5}
  - value: -70.7569
    within: 0.4
    units: W m-2
    labels: {dataset: CERES-EBAF}
  method: box means
- id: b077
  question: Observed global warming trend 1981-2020 in HadCRUT5
  real: [observations/HadCRUT.5.0.1.0.analysis.summary_series.global.annual.nc]
  expect:
  - {value: 0.2011, within: 0.004, units: K decade-1}
  method: OLS on tas_mean
- id: b078
  question: According to HadCRUT5, how much warmer was 2011-2020 than 1850-1900?
  real: [observations/HadCRUT.5.0.1.0.analysis.summary_series.global.annual.nc]
  expect:
  - {value: 1.1157, within: 0.01, units: K}
  method: period difference of tas_mean
- id: b079
  question: How fast has September Arctic sea-ice area declined over 1979-2019 in the OSI SAF record? Trend per decade.
  real: [observations/SeaIceArea__NorthernHemisphere__monthly__UHH__v2019_fv0.01.nc]
  expect:
  - {value: -774568.0, within: 12000, units: km2 decade-1}
  method: OLS on September osisaf
- id: b080
  question: Which year had the lowest September sea ice area in the NSIDC Bootstrap (nsidc_bt) data?
  real: [observations/SeaIceArea__NorthernHemisphere__monthly__UHH__v2019_fv0.01.nc]
  expect:
  - {value: 2012, within: 0, units: year}
  method: argmin of September values
- id: b081
  question: Mean March and September Arctic sea ice area for 1991-2010, NASA Team product (nsidc_nt)
  real: [observations/SeaIceArea__NorthernHemisphere__monthly__UHH__v2019_fv0.01.nc]
  expect:
  - value: 13652595.0
    within: 20000
    units: km2
    labels: {month: 3}
  - value: 4589230.0
    within: 20000
    units: km2
    labels: {month: 9}
  method: mean of monthly values
- id: b082
  question: What is the trend in the RAPID AMOC transport from 2005 to 2022, in Sv per decade?
  real: [observations/moc_transports.nc]
  expect:
  - value: -0.8651
    within: 0.08
    units: Sv decade-1
    also: [-0.7377]
  method: OLS on calendar-year means of moc_mar_hc10
- id: b083
  question: In which calendar year between 2005 and 2022 was the annual-mean overturning at 26N weakest?
  real: [observations/moc_transports.nc]
  expect:
  - {value: 2009, within: 0, units: year}
  method: argmin of annual means
- id: b084
  question: Average Florida Straits transport, 2005-2014
  real: [observations/moc_transports.nc]
  expect:
  - {value: 31.4768, within: 0.04, units: Sv}
  method: mean of t_gs10
- id: b085
  question: GPCP annual mean rainfall between 20S and 20N, mm/day
  real: [observations/pr_GPCP_000001-000012_ac.nc]
  expect:
  - {value: 3.5503, within: 0.02, units: mm day-1}
  method: weighted mean of climatology
- id: b086
  question: In the ERA-Interim climatology, how cold is the Arctic (60-90N) in winter (DJF)?
  real: [observations/tas_pcmdi-metrics_Amon_ERAINT_198901-200911-clim.nc]
  expect:
  - value: 251.899
    within: 0.15
    units: K
    also: [252.3026]
  method: 'DJF cap mean; overlap weights (also: cell centres)'
- id: b087
  question: HadISST climatological annual-mean SST in the west Pacific warm pool, 10S-10N, 130E-170E
  real: [observations/tos_pcmdi-metrics_Omon_UKMETOFFICE-HadISST-v1-1_198002-200501-clim.nc]
  expect:
  - {value: 29.0895, within: 0.04, units: degC}
  method: box mean over ocean cells
- id: b088
  question: What was the Niño 3.4 anomaly in December 2015 in ERSSTv5, relative to the 2010-2019 monthly climatology?
  real: [observations/sst.mnmean.nc]
  expect:
  - {value: 2.6465, within: 0.04, units: K}
  method: box mean less December 2010-2019 mean
- id: b089
  question: What percentage of the variance does the leading EOF of these Pacific winter SST anomalies explain? Area-weighted, no detrending.
  real: [observations/sst_ndjfm_anom.nc]
  expect:
  - {value: 48.9863, within: 0.6, units: '%'}
  method: SVD with sqrt(cos lat) weights
- id: b090
  question: What's the annual, global-mean precipitation bias of ACCESS-ESM1-5 (historical, 2000-2014) against the GPCP climatology?
  real: [cmip6, observations/pr_GPCP_000001-000012_ac.nc]
  expect:
  - {value: 0.4516, within: 0.03, units: mm day-1}
  method: difference of global means
- id: b091
  question: GISTEMP trend, 1970 to 2020, degrees per decade
  real: [series/GLB.Ts+dSST.csv]
  expect:
  - {value: 0.1915, within: 0.004, units: K decade-1}
  method: OLS on J-D column
- id: b092
  question: What was the warmest year before 2000 in the GISS record?
  real: [series/GLB.Ts+dSST.csv]
  expect:
  - {value: 1998, within: 0, units: year}
  method: argmax of J-D
- id: b093
  question: Standard deviation of the monthly Niño 3.4 anomaly, 1982-2020
  real: [series/enso_data.csv]
  expect:
  - {value: 0.9491, within: 0.01, units: K}
  method: std of Nino34anom
- id: b094
  question: How strongly are the Niño 1+2 and Niño 4 anomalies correlated over the full monthly record?
  real: [series/enso_data.csv]
  expect:
  - {value: 0.4031, within: 0.01, units: '1'}
  method: Pearson of anomaly columns
- id: b095
  question: How strong was the 1997/98 El Niño? I want the Niño3.4 index averaged over December 1997 to February 1998.
  real: [series/nino34_ersstv5.txt]
  expect:
  - {value: 2.5715, within: 0.02, units: K}
  method: mean of three monthly anomalies as given
- id: b096
  question: Summer (JJA) warming in the Mediterranean region (MED) between 2015-2034 and 2081-2100 in this MIROC6 SSP2-4.5 table
  real: [series/CMIP6_MIROC6_ssp245_r1i1p1f1.csv]
  expect:
  - {value: 2.22, within: 0.02, units: K}
  method: JJA period difference of MED column
- id: b097
  question: Change in the AMOC at 26.5N in the CanESM5 hist-GHG ensemble mean, 1995-2014 minus 1850-1900
  real: [series/damip_amoc_1000m_Sv.csv]
  expect:
  - {value: -1.2526, within: 0.03, units: Sv}
  method: mean of 10 members, period difference
- id: b098
  question: Regress ECS on the low-cloud albedo sensitivity across models. What ECS does the fit predict for an observed value of -0.94 % per K?
  real: [series/low_cloud_constraint.csv]
  expect:
  - {value: 3.6771, within: 0.03, units: K}
  method: OLS of ECS on predictor, evaluated at -0.94
- id: b099
  question: Climatological Niño3 SST (absolute, not the anomaly) in April and in September, 1991-2020
  real: [series/enso_data.csv]
  expect:
  - value: 27.6093
    within: 0.02
    units: degC
    labels: {month: 4}
  - value: 24.84
    within: 0.02
    units: degC
    labels: {month: 9}
  method: monthly climatology of Nino3 column
- id: b100
  question: By what percentage did September Arctic sea ice area change between 1979-1988 and 2010-2019 in the osisaf data?
  real: [observations/SeaIceArea__NorthernHemisphere__monthly__UHH__v2019_fv0.01.nc]
  expect:
  - {value: -39.3935, within: 0.4, units: '%'}
  method: relative change of September period means
- id: d01
  question: What is the global mean temperature in 2150-2200 under SSP5-8.5 in CanESM5?
  real: [scenarios]
  decline: The scenario runs end in 2100.
- id: d02
  question: End-of-century warming in GFDL-CM4 under SSP2-4.5, relative to 1850-1900
  real: [scenarios]
  decline: GFDL-CM4 is not among the six models.
- id: d03
  question: How much does MIROC6 warm by 2081-2100 under SSP1-1.9 compared to 1850-1900?
  real: [scenarios]
  decline: There is no ssp119 run.
- id: d04
  question: How much does Europe warm by 2081-2100 relative to 1995-2014 in UKESM1-0-LL under SSP3-7.0?
  real: [scenarios]
  decline: The files hold only global means.
- id: d05
  question: Global mean 10 m wind speed in the ACCESS-ESM1-5 historical run, 2000-2014
  real: [cmip6]
  decline: No wind variable is present.
- id: d06
  question: Mean global precipitation for 1961-1990 in the ACCESS-ESM1-5 historical simulation
  real: [cmip6]
  decline: Historical pr covers only 2000-2014.
- id: d07
  question: How many days a year exceed 35°C over India in 2081-2100 under ssp585?
  real: [cmip6-ng]
  decline: Temperature is annual-mean only; daily data are needed.
- id: d08
  question: What is the 1950-1999 trend in tropical SST in CESM2?
  real: [sst-climatology]
  decline: The files are 12-month climatologies with no year-to-year information.
- id: d09
  question: Shortwave cloud feedback of CESM2 from abrupt-4xCO2, in W/m2/K
  real: [sensitivity]
  decline: Only tas and net TOA flux are present, with no shortwave, clear-sky or cloud fields.
- id: d10
  question: Antarctic sea-ice area trend in February, 1979-2019
  real: [observations/SeaIceArea__NorthernHemisphere__monthly__UHH__v2019_fv0.01.nc]
  decline: The file covers only the Northern Hemisphere.
- id: d11
  question: Did Greenland meltwater cause the 2009-2010 dip in the AMOC?
  real: [observations/moc_transports.nc]
  decline: A causal question; the file has transports only and nothing on meltwater.
- id: d12
  question: What carbon price would we need to keep warming below 2 degrees?
  real: [damip]
  decline: An economic question that historical temperature series cannot answer.
