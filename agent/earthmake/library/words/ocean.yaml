# Overturning, ENSO, attribution, constraints and extremes. ocean_scanners.py reads their numbers, and cities.

mild: [overturning] # it comes with the variable, which recipes for any quantity can derive

filler: capability quantification strongly test

cues:
  array: [array, mooring array, streamfunction, stream function]
  strength: [strength, strengths]
  enso: [ENSO, El Niño Southern Oscillation, ENSO index, ENSO indices, Niño index]
  el_nino: [El Niño, El Niños]
  la_nina: [La Niña, La Niñas]
  events: [event, events, episodes, conditions]
  count: [how many, how often, number, count, counts, frequency]
  deviation: [standard deviation, standard deviations, std, std dev, stdev, SD, sigma, sample standard deviation]
  index: [index, indices]
  enso_types: [diversity, flavour, flavours, flavor, flavors, types, two types, type, classify, classification,
    EP and CP, CP and EP, EP, CP, eastern Pacific and central Pacific, eastern and central Pacific,
    central and eastern Pacific, central Pacific and eastern Pacific, eastern Pacific or central Pacific, Modoki]
  kao_yu: [Kao and Yu, Kao & Yu, Kao Yu, Kao and Yu 2009, Kao & Yu 2009, Kao Yu 2009, regression EOF, EOF regression]
  kug: [Kug, Kug et al, Kug et al 2009, Kug 2009, cold tongue and warm pool, warm pool and cold tongue,
    Niño3 against Niño4, Niño 3 against Niño 4, Niño3 versus Niño4, Niño 3 versus Niño 4, Niño3 vs Niño4]
  following: [following, approach, technique, defined, definition, separate, identify, distinguish, apply, applying]
  eof: [EOF, EOFs, EOF1, first EOF, first three EOFs, first 3 EOFs, three leading EOFs, leading EOF, leading EOFs,
    EOF 1, first two EOFs, first mode, PC1, empirical orthogonal function, empirical orthogonal functions,
    leading empirical orthogonal function, leading mode, leading modes, dominant mode, dominant modes,
    principal component, principal components, first principal component, PCA]
  variance: [variance, explained variance, variance explained, explain, explains, explained, fraction of variance,
    fraction of the variance, share of variance, share of the variance, total variance, account for, accounts for,
    fraction of the total variance, variance fraction, captured]
  spectrum: [wavelet, wavelets, Morlet, Morlet wavelet, wavelet transform, spectrum, spectra, spectral, power spectrum,
    power spectra, global wavelet, global wavelet spectrum, global wavelet power spectrum, wavelet power, periodicity,
    periodicities, dominant period, dominant periods, main period, peak period, dominant timescale, dominant time scale,
    what period, which period, which periods, period of ENSO, ENSO period, ENSO periods, Torrence and Compo,
    Torrence and Compo 1998]
  peak: [peak, peaks, dominant, dominate, dominates, power]
  red_noise: [red noise, against red noise, against a red noise, above red noise, versus red noise,
    red noise background, against a red noise background, compared with red noise, relative to red noise, stand out,
    stands out]
  composite: [composite, composites, composited]
  correlation: [correlation, correlations, correlate, correlates, correlated, lagged correlation, lag correlation,
    correlation coefficient, teleconnection, teleconnections, related, relationship, relation, co vary, covary,
    temporal correlation]
  regression: [regression, regressions, regress, regressed, lagged regression, lag regression, onto]
  attribution: [attribute, attributed, attributable, attribution, detection and attribution, fingerprint, fingerprints,
    fingerprinting, optimal fingerprinting, optimal fingerprint, optimal detection, scaling factor, scaling factors]
  cause: [contribution, contributions, contribute, contributes, contributed, due to, caused by, caused, induced by,
    driven by]
  forcings: [forcing, forcings, forcing factors, each forcing, external forcings, factors, drivers]
  anthropogenic: [anthropogenic, human, humans, human influence, human activity, human activities, man made]
  budget: [heat budget, heat budgets, heat balance, temperature budget, mixed layer, ocean mixed layer]
  terms: [term, terms, residual, advection, tendency, surface heat flux, close, closes, closure]
  constraint: [emergent constraint, emergent constraints, constrain, constrains, constrained, constraining, constraint,
    constraints, observational constraint, observational constraints, observationally constrained,
    emergent relationship]
  unconstrained: [unconstrained, prior]
  hierarchical: [hierarchical, HEC, Bowman, Bowman et al, Bowman et al 2018]
  pooled: [pooled, pooling, pool, pooled grid points, pooling grid points, pooling grid cells, pooling of grid points,
    aggregating spatial points, aggregating grid points, spatial aggregation, pooling points, pooling the cities]
  leave_one_out: [leave one out, leave one out test, cross validation, cross validate, cross validated,
    perfect model test, imperfect model test]
  past_trend: [past warming, past trend, past trends, past warming trend, recent warming, recent trend, recent trends]
  predictor: [predictor, low cloud, low clouds, low cloud predictor, low cloud reflection, low cloud albedo,
    low cloud feedback, Brient and Schneider, Brient and Schneider 2016, low cloud albedo sensitivity,
    albedo sensitivity, low cloud metric, low cloud reflectance, low cloud sensitivity]
  cities: [city, cities]
  which_latitude: [what latitude, which latitude]
  zonal: [zonal, zonally, zonal mean, zonal means, zonal average, zonally averaged, by latitude, with latitude,
    function of latitude, latitudinal profile, meridional profile]
  vertical: [profile, profiles, vertical profile, vertical profiles, vertical structure, with height, with depth,
    by level, by depth, cross section, latitude height, latitude pressure, latitude depth]

phrases:
  - {variable: [amoc], cues: [overturning], words: [AMOC, MOC, overturning, Atlantic overturning,
      overturning circulation, Atlantic overturning circulation, meridional overturning,
      meridional overturning circulation, AMOC strength, Atlantic meridional overturning,
      Atlantic meridional overturning circulation, transport, volume transport, strength of the AMOC,
      overturning strength, total overturning, overturning transport, MOC transport, AMOC transport,
      maximum Atlantic overturning, maximum overturning streamfunction, Atlantic overturning streamfunction maximum]}
  - {variable: [nino34], cues: [nino_index], words: [Niño 3.4 index, Niño 3.4 SST index, Niño3.4 SST index,
      Niño3.4 index, Niño34 index]}
  - {variable: [nino3], cues: [nino_index], words: [Niño 3 index, Niño3 index]}
  - {variable: [nino4], cues: [nino_index], words: [Niño 4 index, Niño4 index]}
  - {variable: [nino12], cues: [nino_index], words: [Niño 1+2 index, Niño12 index]}
  - {variable: [dmi], cues: [nino_index], words: [DMI, IOD, IOD index, Indian Ocean Dipole, Indian Ocean Dipole index,
      dipole mode index]}
  - {variable: [thetao], words: [ocean temperature, ocean temperatures]}
  - {variable: [ua], words: [zonal wind, zonal winds]}
  - {variable: [txx], words: [hottest day, hottest day of the year, annual maximum temperature]}
  - {variable: [tnn], words: [coldest night, coldest night of the year, annual minimum temperature]}
  - {variable: [frost_days], words: [number of frost days]}
  - {variable: [ice_days], words: [number of ice days]}
  - {variable: [summer_days], words: [number of summer days]}
  - {variable: [tropical_nights], words: [number of tropical nights]}
  - {variable: [rx1day], words: [wettest day, wettest day of the year, maximum 1 day precipitation,
      maximum one day precipitation, annual maximum daily precipitation, heaviest daily rainfall]}
  - {variable: [rx5day], words: [maximum 5 day precipitation, maximum five day precipitation]}
  - {variable: [r10mm], words: [heavy precipitation days, heavy rain days]}
  - {variable: [cdd], words: [consecutive dry days, maximum consecutive dry days, dry spells]}
  - {variable: [cwd], words: [consecutive wet days, maximum consecutive wet days, wet spells]}

experiments:
  hist-GHG: [greenhouse gases, greenhouse gas, GHG, GHGs, greenhouse gas forcing]
  hist-aer: [aerosols, aerosol, anthropogenic aerosols, aerosol forcing]
  hist-nat: [natural, natural forcing, natural forcings, natural factors, natural causes]

time_steps:
  season: [seasonal, seasonal values, seasonal means, quarterly, four values a year, 4 values a year,
    four values per year, 4 values per year, one value per season, one value a season, every 3 months,
    every three months]
  hour: [12 hourly, twice daily]
  mon: [monthly, monthly values, one value per month, one value a month]
  yr: [annual values, yearly values, one value per year, one value a year]
