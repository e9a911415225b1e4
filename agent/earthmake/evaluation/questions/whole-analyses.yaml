# Model-written questions that measure the calls and tokens of each way to plan. The prompts were tried on them.
# The values were computed with NumPy, without Earthmake, or are published.
tasks:
- id: recipe
  question: How quickly has the planet been heating up in June to August, according to MIROC6, from 1970 through 2014?
  real: [scenarios]
  expect:
  - {value: 0.15131, within: 0.001, units: K/decade}
  method: least-squares slope of JJA means
- id: partition
  question: >-
    Partition the uncertainty in decadal-mean global warming from 1995-2014 into internal variability, model and scenario,
    as Hawkins and Sutton did, with fits over 1950-2099 and equal weights. Give the shares in 2090, and the stacked figure.
  real: [scenarios]
  figures: 1
  expect:
  - {value: 31.68, also: [29.46], within: 0.3, units: '%'}
  - {value: 68.19, also: [70.45], within: 0.3, units: '%'}
  - {value: 0.127, also: [0.098], within: 0.03, units: '%'}
  method: fourth-order polynomials, and 10-year means of their residuals; variances divide by n, or by n - 1
- id: ranking
  question: Rank the models by their transient climate response, and show its distribution as a density plot.
  real: [sensitivity]
  figures: 1
  expect:
  - {value: 2.788, within: 0.011, units: K, labels: {dataset: UKESM1-0-LL}}
  - {value: 2.741, within: 0.011, units: K, labels: {dataset: CanESM5}}
  - {value: 2.064, within: 0.011, units: K, labels: {dataset: CESM2}}
  - {value: 1.476, within: 0.011, units: K, labels: {dataset: NorESM2-LM}}
  method: Schlund et al. (2020)
- id: dendrogram
  question: >-
    Remove a cubic trend from each model's annual global temperature in 1850-2014, and correlate each pair of models. What
    are the largest and the mean correlation? Draw a dendrogram of the models, by average linkage on 1 - r.
  real: [scenarios]
  figures: 1
  expect:
  - {value: 0.5373, within: 0.002, units: '1'}
  - {value: 0.3522, within: 0.002, units: '1'}
  method: Pearson's r of the 15 pairs
- id: long
  question: |-
    Evaluate the annual-mean SST climatology of ACCESS-CM2, ACCESS-ESM1-5, BCC-CSM2-MR, BCC-ESM1, CAMS-CSM1-0, CAS-ESM2-0, CESM2, CESM2-FV2, CESM2-WACCM, CESM2-WACCM-FV2, CMCC-CM2-SR5, CMCC-ESM2, CanESM5, CanESM5-1, E3SM-1-0, E3SM-1-1, E3SM-1-1-ECA, E3SM-2-0, FGOALS-f3-L and KIOST-ESM2 against ERSSTv5.
    1. Use only the cells at which all of these datasets have data.
    2. Compute each model's area-weighted RMSE, and rank the models by it.
    3. Give the RMSE and the mean bias of the multi-model mean.
    4. Map the bias of the multi-model mean.
    5. Map the standard deviation across the models.
    6. Draw a bar chart of the RMSE, and a Taylor diagram.
    7. Plot the zonal-mean bias of each model.
    8. Give the bias in sea surface salinity.
  real: [sst-climatology]
  figures: 5
  expect:
  - {value: 0.8768, within: 0.005, units: K, labels: {dataset: CMCC-ESM2}}
  - {value: 1.4823, within: 0.005, units: K, labels: {dataset: BCC-ESM1}}
  - {value: 0.9184, within: 0.005, units: K}
  - {value: 0.2590, within: 0.005, units: K}
  method: cosine weights on the common mask of the 19 models that exist; there is no salinity
