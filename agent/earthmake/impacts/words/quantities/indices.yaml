# The indices of extremes that a question may name. `Quantity` in questions/quantities.py explains the keys.
txx: {name: highest daily maximum temperature, inputs: [[tasmax]], frequency: day, first: {extreme_index: {name: TXx}}}
txn: {name: lowest daily maximum temperature, inputs: [[tasmax]], frequency: day, first: {extreme_index: {name: TXn}}}
tnx: {name: highest daily minimum temperature, inputs: [[tasmin]], frequency: day, first: {extreme_index: {name: TNx}}}
tnn: {name: lowest daily minimum temperature, inputs: [[tasmin]], frequency: day, first: {extreme_index: {name: TNn}}}
frost_days: {name: frost days, inputs: [[tasmin]], frequency: day, first: {extreme_index: {name: FD}}, counts: true}
ice_days: {name: ice days, inputs: [[tasmax]], frequency: day, first: {extreme_index: {name: ID}}, counts: true}
summer_days: {name: summer days, inputs: [[tasmax]], frequency: day, first: {extreme_index: {name: SU}}, counts: true}
tropical_nights: {name: tropical nights, inputs: [[tasmin]], frequency: day, first: {extreme_index: {name: TR}},
  counts: true}
rx1day: {name: highest one-day precipitation, inputs: [[pr]], frequency: day, first: {extreme_index: {name: Rx1day}}}
rx5day: {name: highest five-day precipitation, inputs: [[pr]], frequency: day, first: {extreme_index: {name: Rx5day}},
  reaches_back: true}
r10mm: {name: days of heavy precipitation, inputs: [[pr]], frequency: day, first: {extreme_index: {name: R10mm}},
  counts: true}
r20mm: {name: days of very heavy precipitation, inputs: [[pr]], frequency: day, first: {extreme_index: {name: R20mm}},
  counts: true}
rnnmm: {name: wet days, inputs: [[pr]], frequency: day, first: {extreme_index: {name: Rnnmm}}, counts: true}
dry_days: {name: dry days, inputs: [[pr]], frequency: day, first: {extreme_index: {name: DD}}, counts: true}
cdd: {name: longest dry spell, inputs: [[pr]], frequency: day, first: {extreme_index: {name: CDD}},
  reaches_back: true}
cwd: {name: longest wet spell, inputs: [[pr]], frequency: day, first: {extreme_index: {name: CWD}},
  reaches_back: true}
sdii: {name: precipitation on a mean wet day, inputs: [[pr]], frequency: day, first: {extreme_index: {name: SDII}}}
prcptot: {name: precipitation on wet days, inputs: [[pr]], frequency: day, first: {extreme_index: {name: PRCPTOT}}}
dtr: {name: daily temperature range, inputs: [[tasmax, tasmin]], frequency: day, first: {extreme_index: {name: DTR}},
  combine: {daily_range: {over: variable}}}
gsl: {name: growing season length, inputs: [[tas], [tasmax, tasmin]], frequency: day,
  first: {extreme_index: {name: GSL}}, combine: {mid_range: {over: variable}},
  reaches_back: true}
hddheat: {name: heating degree days, inputs: [[tas], [tasmax, tasmin]], frequency: day,
  first: {extreme_index: {name: HDDheat}}, combine: {mid_range: {over: variable}},
  assumption: "Degree days are in K, from 18 °C unless a base is named.", counts: true}
cddcold: {name: cooling degree days, inputs: [[tas], [tasmax, tasmin]], frequency: day,
  first: {extreme_index: {name: CDDcold}}, combine: {mid_range: {over: variable}},
  assumption: "Degree days are in K, from 18 °C unless a base is named.", counts: true}
gddgrow: {name: growing degree days, inputs: [[tas], [tasmax, tasmin]], frequency: day,
  first: {extreme_index: {name: GDDgrow}}, combine: {mid_range: {over: variable}},
  assumption: "Degree days are in K, from 10 °C unless a base is named.", counts: true}
# These are measured against the percentiles of a base period.
warm_days: {name: warm days, inputs: [[tasmax]], frequency: day, first: {extreme_index: {name: TX90p}},
  calibrated: true, counts: true}
cool_days: {name: cool days, inputs: [[tasmax]], frequency: day, first: {extreme_index: {name: TX10p}},
  calibrated: true, counts: true}
warm_nights: {name: warm nights, inputs: [[tasmin]], frequency: day, first: {extreme_index: {name: TN90p}},
  calibrated: true, counts: true}
cool_nights: {name: cool nights, inputs: [[tasmin]], frequency: day, first: {extreme_index: {name: TN10p}},
  calibrated: true, counts: true}
tx90p: {name: share of warm days, inputs: [[tasmax]], frequency: day,
  first: {extreme_index: {name: TX90p, climdex: true}}, calibrated: true}
tx10p: {name: share of cool days, inputs: [[tasmax]], frequency: day,
  first: {extreme_index: {name: TX10p, climdex: true}}, calibrated: true}
tn90p: {name: share of warm nights, inputs: [[tasmin]], frequency: day,
  first: {extreme_index: {name: TN90p, climdex: true}}, calibrated: true}
tn10p: {name: share of cool nights, inputs: [[tasmin]], frequency: day,
  first: {extreme_index: {name: TN10p, climdex: true}}, calibrated: true}
wsdi: {name: warm spell duration, inputs: [[tasmax]], frequency: day, first: {extreme_index: {name: WSDI}},
  calibrated: true}
csdi: {name: cold spell duration, inputs: [[tasmin]], frequency: day, first: {extreme_index: {name: CSDI}},
  calibrated: true}
r95ptot: {name: precipitation on very wet days, inputs: [[pr]], frequency: day, first: {extreme_index: {name: R95pTOT}},
  calibrated: true}
r99ptot: {name: precipitation on extremely wet days, inputs: [[pr]], frequency: day,
  first: {extreme_index: {name: R99pTOT}}, calibrated: true}
hwn: {name: number of heatwaves, inputs: [[tasmax]], frequency: day, first: {extreme_index: {name: HWN}},
  calibrated: true,
  assumption: &heatwave "A heatwave is three or more days above the temperature named, or else above the 90th percentile
    of their time of year, in summer.", counts: true}
hwf: {name: days in heatwaves, inputs: [[tasmax]], frequency: day, first: {extreme_index: {name: HWF}},
  calibrated: true, assumption: *heatwave, counts: true}
hwd: {name: longest heatwave, inputs: [[tasmax]], frequency: day, first: {extreme_index: {name: HWD}}, calibrated: true,
  assumption: *heatwave}
