format: 1
question: How well do the CMIP6 models reproduce the observed sea surface temperature?
assumptions:
  - The files hold monthly climatologies of 1900-1999, which they stamp as 1999.
  - All scores are over the cells at which every model and ERSSTv5 have data.
data:
  models: {variable: tos, experiment: historical}
  obs: {variable: tos, dataset: ERSSTv5}
steps:
  observed: [from: obs, time_mean]
  annual: [from: models, time_mean]
  shared: [from: annual, mask_like: {other: annual, match: []}]
  rmse: [from: shared, compare: {reference: observed, statistic: rmse, match: []}]
  bias: [from: shared, compare: {reference: observed, statistic: bias, match: []}]
  correlation: [from: shared, compare: {reference: observed, statistic: correlation, match: []}]
  rank: [from: rmse, rank: {among: rmse, match: []}]

  tropics_observed: [from: observed, select: {region: tropics}]
  tropics: [from: shared, select: {region: tropics}, compare: {reference: tropics_observed, statistic: rmse, match: []}]
  north_observed: [from: observed, select: {region: {lat: [30, 60]}}]
  north: [from: shared, select: {region: {lat: [30, 60]}}, compare: {reference: north_observed, statistic: rmse, match: []}]
  south_observed: [from: observed, select: {region: {lat: [-60, -30]}}]
  south: [from: shared, select: {region: {lat: [-60, -30]}}, compare: {reference: south_observed, statistic: rmse, match: []}]
  nino34_observed: [from: observed, select: {region: nino34}]
  nino34: [from: shared, select: {region: nino34}, compare: {reference: nino34_observed, statistic: rmse, match: []}]

  error: [from: shared, subtract: {other: observed, match: []}]
  agreed: [from: error, agreement: {over: dataset, least: 0.8}]
findings: [rmse, bias, correlation, rank]
answer: [rmse]
figures:
  mean_bias:
    - from: error
    - ensemble_mean: {over: dataset}
    - map: {hatch: agreed, hatch_where: fails, outline: nino34, levels: &levels [-4, -3, -2, -1, -0.5, 0.5, 1, 2, 3, 4]}
  some_biases: [from: error, select: {dataset: [GFDL-ESM4, CMCC-ESM2, MIROC6]}, map: {levels: *levels}]
  bias_maps:
    - from: [mean_bias, some_biases]
    - panels: {title: Annual mean sea surface temperature against ERSSTv5, colour_label: Bias (°C)}
  errors:
    - from: [rmse, north, tropics, nino34, south]
    - portrait:
        sort: rmse
        labels: {rmse: 60°S-60°N, north: 30-60°N, south: 30-60°S}
        title: RMSE of annual mean sea surface temperature against ERSSTv5
  scores:
    - from: [rank, rmse, bias, correlation]
    - table: {sort: rank, width: 120 mm, title: Annual mean sea surface temperature against ERSSTv5}
