# Model-written questions that no recipe covers. The last five are long requests. Their author did not see the prompts,
# and computed the values with NumPy and pandas before any model was asked.
tasks:
- id: o01
  question: Under SSP2-4.5, how many of the years 2015-2100 set a new record for global annual mean temperature, 
    counting records from 1850? Give the mean over the models.
  real: [scenarios]
  expect:
  - {value: 28.0, within: 0.4, units: '1'}
  method: years above all earlier ones, by model
- id: o02
  question: Fit a continuous two-piece linear trend to annual GISTEMP over 1940-2020, with the break year chosen by 
    least squares. When is the break, and how fast is the warming after it?
  real: [series/GLB.Ts+dSST.csv]
  expect:
  - {value: 1968.0, within: 1, units: year}
  - {value: 0.1889, within: 0.005, units: K/decade}
  method: search over break years
- id: o03
  question: 'Show me the spring barrier in the ORAS5 Niño3.4 index: what is the correlation of February with the following
    August, and of August with the following February?'
  real: [enso/XRO_indices_oras5.nc]
  expect:
  - {value: -0.05567, within: 0.02, units: '1'}
  - {value: 0.84967, within: 0.02, units: '1'}
  method: Pearson r over all years
- id: o04
  question: For the area mean of these E-OBS cells in 1950-2015, in how many summers (JJA) was mean tx in its top 
    quartile and precipitation in its bottom quartile at once?
  real: [daily/tx_*, daily/rr_*]
  expect:
  - {value: 10.0, within: 0.1, units: '1'}
  method: quartiles of the 66 summers
- id: o05
  question: Fit a first-order Markov chain to wet days (area-mean rain of 1 mm or more) in E-OBS, 1981-2010. What is the
    chance that a wet day follows a wet day, and that it follows a dry one?
  real: [daily/rr_*]
  expect:
  - {value: 0.62341, within: 0.006, units: '1'}
  - {value: 0.24454, within: 0.006, units: '1'}
  method: counts of transitions
- id: o06
  question: At Fort Collins (Prec is daily rain in inches), how many of the wettest days does it take to make up half of
    the year's rain? Give the median over 1900-1999.
  real: [extremes/fort_collins.csv]
  expect:
  - {value: 10.0, within: 0.6, units: '1'}
  method: sorted days, by year
- id: o07
  question: Across the CanESM5 historical members, what is the standard deviation of the 1998-2012 trend, and how many 
    such standard deviations does the HadCRUT5 trend lie below their mean?
  real: [damip/CanESM5, damip/HadCRUT*]
  expect:
  - {value: 0.094695, within: 0.003, units: K/decade}
  - {value: 2.843, within: 0.08, units: '1'}
  method: least squares; sample standard deviation
- id: o08
  question: In IPSL-CM6A-LR r1i1p1f1 under SSP5-8.5, what percentage of the Earth's surface warms by more than 1.5 times
    the global mean, 2081-2100 against 1850-1900?
  real: [cmip6-ng/tas_*]
  expect:
  - {value: 11.448, within: 0.5, units: '%'}
  method: cosine weights
- id: o09
  question: How large is the warm pool in ERSSTv5, the area between 30S and 30N where monthly SST is above 28.5 °C, on 
    average over 2010-2019?
  real: [observations/sst.mnmean.nc]
  expect:
  - {value: 56.014, within: 1.0, units: 1e6 km2}
  method: cell areas on a sphere, month by month
- id: o10
  question: 'From the GPCP climatology, compute the tropical precipitation asymmetry index of Hwang and Frierson: annual mean
    rain in 0-20N minus that in 0-20S, divided by the mean of 20S-20N.'
  real: [observations/pr_GPCP*]
  expect:
  - {value: 0.20259, within: 0.006, units: '1'}
  method: area and month-length weights
- id: o11
  question: If the linear trend of September Arctic sea-ice area in the NASA Team record (nsidc_nt) over 1979-2018 went 
    on, in which year would the line fall to 1 million km2?
  real: [observations/SeaIceArea*]
  expect:
  - {value: 2047.5, within: 1.3, units: year}
  method: least-squares line, solved for the year
- id: o12
  question: The file holds monthly 500 hPa height in metres. Build a winter (DJF) annular mode index as the standardised
    zonal mean at 35N minus the standardised zonal mean at 65N, for the winters 1981/82 to 2023/24. Which winter (year 
    of its January) was the most negative, and what was the index?
  real: [enso/test_input_z500_mon.nc]
  expect:
  - {value: 2010.0, within: 0.1, units: year}
  - {value: -5.3895, within: 0.12, units: '1'}
  method: seasonal means, then standardised
- id: o13
  question: Is the first day of the year on which area-mean tx reaches 25 °C coming earlier in E-OBS? Give the 
    least-squares trend of that day over 1950-2015.
  real: [daily/tx_*]
  expect:
  - {value: -1.4078, within: 0.1, units: day/decade}
  method: day of the year, by year
- id: o14
  question: Using Nino34anom for 1982-2020, what is the mean-square-error skill score of a persistence forecast at a 
    lead of 3 months against a forecast of the overall mean, and what is the first lead in months at which that score is
    negative?
  real: [series/enso_data.csv]
  expect:
  - {value: 0.51941, within: 0.015, units: '1'}
  - {value: 6.0, within: 0.1, units: '1'}
  method: 1 minus the ratio of mean square errors
- id: o15
  question: How many degree-years above 2 °C (annual global mean, against 1850-1900) does each model accumulate over 
    2015-2100 under SSP3-7.0? I need MIROC6 and UKESM1-0-LL at least.
  real: [scenarios]
  expect:
  - value: 26.993
    within: 0.4
    units: K year
    labels: {dataset: MIROC6}
  - value: 134.77
    within: 1.0
    units: K year
    labels: {dataset: UKESM1-0-LL}
  method: sum of the excess over the years
- id: o16
  figures: 5
  question: "Evaluate the seasonal cycle of SST in the Niño3 box (5S-5N, 150W-90W) in these models: ACCESS-CM2, ACCESS-ESM1-5,
    BCC-CSM2-MR, BCC-ESM1, CAMS-CSM1-0, CESM2, CMCC-CM2-SR5, CMCC-ESM2, CanESM5, FGOALS-g3, GFDL-ESM4, GISS-E2-1-G, INM-CM5-0,
    IPSL-CM6A-LR, MIROC6, MPI-ESM1-2-LR, MRI-ESM2-0, NESM3, NorESM2-LM, NorESM2-MM. The reference is ERSSTv5. Requirements:
    1. Give the observed amplitude (warmest minus coldest month). 2. Give each model's amplitude, and the mean of these amplitudes.
    3. Rank the models by the RMSE of their cycle after each one's annual mean is removed, and name the best. 4. Make five
    figures: all the cycles with the observed one in black; bars of amplitude; bars of RMSE in rank order; a scatter of amplitude
    against annual-mean bias in the box; a map of the multi-model mean annual bias."
  real: [sst-climatology]
  expect:
  - {value: 2.626, within: 0.03, units: K}
  - {value: 2.5556, within: 0.03, units: K}
  - value: 0.19608
    within: 0.012
    units: K
    labels: {dataset: NorESM2-MM}
  method: box means by month
- id: o17
  figures: 2
  question: I want to weight the projections by how well the models match observed warming. 1. Compute the 1981-2014 
    trend of annual global temperature in each model and in HadCRUT5. 2. Give each model the weight exp(-(d/s)^2), where
    d is its trend minus the observed one and s is 0.1 K per decade, normalised to sum to 1. 3. Report the unweighted 
    and the weighted mean warming of 2081-2100 against 1995-2014 under SSP5-8.5. 4. Report the effective number of 
    models, 1 over the sum of squared weights. 5. Plot the weights as bars, and warming against past trend as a scatter 
    with the observed trend as a vertical line.
  real: [scenarios, observations/HadCRUT*]
  expect:
  - {value: 4.437, within: 0.02, units: K}
  - {value: 3.5596, within: 0.02, units: K}
  - {value: 3.0513, within: 0.04, units: '1'}
  method: as the question says
- id: o18
  figures: 3
  question: 'Please analyse the diurnal temperature range (tx minus tn) of the area-mean E-OBS series over 1951-2015. (1)
    Its mean. (2) Its mean on dry days minus its mean on wet days, where a wet day has area-mean rain of 1 mm or more. (3)
    The correlation of its annual means with annual rain. (4) The mean number of freeze-thaw days a year in 1981-2010, with
    tn below 0 °C and tx above 0 °C. (5) Figures: the annual series, its mean seasonal cycle, and histograms for wet and dry
    days.'
  real: [daily/tx_*, daily/tn_*, daily/rr_*]
  expect:
  - {value: 8.3057, within: 0.03, units: K}
  - {value: 2.4729, within: 0.03, units: K}
  - {value: -0.68257, within: 0.015, units: '1'}
  - {value: 58.3, within: 0.3, units: '1'}
  method: area means first, then as the question says
- id: o19
  figures: 2
  question: Test the recharge oscillator as a forecast model with the ORAS5 indices. 1. Regress monthly Nino34 on Nino34
    and WWV six months earlier, with an intercept, training on target months up to December 2004. 2. On the target 
    months from January 2005 on, give the correlation and the RMSE of the forecast. 3. Give the correlation of plain 
    persistence on the same months. 4. Give the skewness of Nino34 over the whole record. 5. Draw forecast and truth in 
    time, and a phase diagram of WWV against Nino34.
  real: [enso/XRO_indices_oras5.nc]
  expect:
  - {value: 0.56459, within: 0.01, units: '1'}
  - {value: 0.7311, within: 0.01, units: K}
  - {value: 0.35221, within: 0.01, units: '1'}
  - {value: 0.4996, within: 0.01, units: '1'}
  method: ordinary least squares
- id: o20
  figures: 3
  question: "Do a superposed epoch analysis of volcanic cooling in the hist-nat runs of all 13 models, using each model's
    mean over all its members. Eruption years: 1883, 1902, 1963, 1982 and 1991. 1. Define the response as the mean of the
    two years after the eruption year minus the mean of the five years before it, averaged over the eruptions. 2. Give the
    multi-model mean response. 3. Rank the models and give the strongest. 4. Correlate the response across models with hist-GHG
    warming (2005-2014 against 1850-1900, also over all members). 5. Figures: the composite from year -5 to +8 for each model,
    the ranking as bars, and the scatter of item 4."
  real: [damip]
  expect:
  - {value: -0.18395, within: 0.004, units: K}
  - value: -0.27635
    within: 0.004
    units: K
    labels: {dataset: GFDL-ESM4}
  - {value: -0.12372, within: 0.015, units: '1'}
  method: as the question says
