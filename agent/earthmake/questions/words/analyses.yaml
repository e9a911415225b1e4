# Terms that several recipes share. A term of one recipe stands in that recipe's file. common.yaml explains the sections.
filler: climate year years period periods falls domain planetwide capability quantification strongly test approach technique
  defined definition identify apply applying separate distinguish
idioms: [next to, alongside, if we follow, if the world follows, by following, in total, on record, time period,
  calendar year, calendar years, complete years, complete calendar years, how low did it go, how high did it go,
  how low was it, how high was it, how warm was it, how cold was it, how strong, how high, how deep, how wide]
synonyms:
  role:
    reference: [with respect to, measured from, above, in comparison with, in comparison to, wrt, w r t, a baseline of,
      instead of, rather than, referenced to, as opposed to, relative, rebased to, outpace, outpaces, below,
      over and above, beyond]
    # These may also follow their period.
    baseline: [baseline, baselines, reference period, base period, baseline period, reference, base, normal, normals]
    without: [without, excluding, exclude, except, except for, apart from, other than, leaving out, leave out, but not,
      omitting, omit, dropping, ignoring, ignore, setting aside]
  term:
    # The analysis
    trend: [trend, trends, linear trend, linear trends, how fast, how quickly, how rapidly, rate, rates, rate of change,
      trending, trended, tendency over time, trend line, how steep, how steeply, decadal rate, slope, pace,
      long term trend, decadal trend]
    and_trend: [change and trend, change and trends, changes and trends, trend and change, trends and changes,
      change and the trend, and what is the trend, give the trend too, give the trends too]
    change: [change, changes, changed, changing, increase, increases, increased, increasing, rise, rises, rose, risen,
      rising, grow, grows, grew, grown, growth, gain, gained, strengthen, strengthens, strengthened, strengthening,
      go up, going up, gone up, went up]
    difference: [difference, differences, differ, differs, difference between, differences between, disagree,
      discrepancy, discrepancies, gap, offset, differed, how different, are different, is different, different from,
      different are, extra, additional, how far off]
    comparative: [how much more]
    comparison: [compare, compares, comparing, comparison, intercompare, intercomparison, contrast]
    ratio: [ratio, ratios, divided by, how many times, by what factor]
    mean: [mean, means, average, averages, averaged, averaging, on average, area mean, typical, avg, time mean,
      long term mean]
    climatology: [climatology, climatologies, climatological, climatologically, mean state, mean climate]
    anomaly: [anomaly, anomalies, departure, departures, anomalous, deseasonalised, deseasonalized]
    series: [time series, timeseries, series, over time, through time, evolution, evolve, evolves, evolved,
      year by year, each year, every year]
    cycle: [seasonal cycle, seasonal cycles, annual cycle, annual cycles, seasonality, month by month, each month,
      every month, by month, each calendar month, through the year, over the course of the year, seasonal variation]
    monthly_climatology: [monthly climatology, monthly climatologies]
    amplitude: [amplitude, amplitudes, phase, phases, timing, peak month]
    variability: [variability, how variable]
    interannual: [interannual, inter annual, year to year, from year to year, vary from year to year,
      varies from year to year, year to year variation, year to year variations]
    deviation: [standard deviation, standard deviations, std, std dev, stdev, SD, sigma, sample standard deviation]
    variance: [variance]
    correlation: [correlation, correlations, correlate, correlates, correlated,
      correlation coefficient, teleconnection, teleconnections, related, relationship, relation, co vary, covary,
      temporal correlation]
    regression: [regression, regressions, regress, regressed, onto]
    highest: [highest, maximum, max, largest, greatest, biggest, strongest, record high, maximal, peaked,
      record maximum, maxima, most]
    lowest: [lowest, minimum, min, smallest, weakest, record low, minimal, record minimum, minima, least]
    peak: [peak, peaks]
    count: [how many, how often, number, count, counts, frequency]
    when: [when, by when, crossing year, crossing years, crossing time]
    year: [which year, what year, which years, single year, year with, year of the]
    month: [which month, what month, which calendar month, calendar month, month of the year, month with]
    where: [where, location, which grid cell, grid cell, grid point, gridpoint, grid box, local, locally, anywhere,
      pointwise]
    reached: [reached, exceeded, crossed, passed, first reached, first exceeded]
    projected: [projected, projection, projections, project, projects, future, expected, expect, predict, predicted]
    will: [will, going to]
    response: [response, responses, forced response, forced responses, detect, detection]
    cause: [contribution, contributions, contribute, contributes, contributed, due to, caused by, caused, induced by,
      driven by, because of, owing to, responsible for]
    effect: [effect, effects, affect, affects, impact, impacts, influence, influences, respond, responds, cause, causes]
    anthropogenic: [anthropogenic, human, humans, human influence, human activity, human activities, man made]
    assess: [evaluate, evaluation, evaluating, assess, assessment, validate, validation, benchmark]
    match: [how well, reproduce, reproduces, capture, captures, match, matches, represent, represents, consistent with,
      realistic, how good, how close, how accurate, how accurately]
    bias: [bias, biases, biased, too warm or too cold, too wet or too dry, too wet, too dry, too high or too low,
      too cold or too warm, too dry or too wet, overestimate or underestimate, mean error]
    score: [error, errors, Taylor diagram, Taylor diagrams, skill, score, scores, performance, perform, performs, best,
      closest, best to worst]
    rmse: [RMSE, RMSEs, RMS error, RMS errors, root mean square error, root mean squared error, root mean square errors,
      RMS difference, root mean square difference, RMSD, spatial RMSE, RMS]
    enso: [ENSO, El Niño Southern Oscillation, ENSO index, ENSO indices, Niño index]
    el_nino: [El Niño, El Niños]
    la_nina: [La Niña, La Niñas]
    index: [index, indices]
    # What is done to the values
    percent: [percent, per cent, percentage, "%", percentages, relative change, fractional change]
    detrended: [detrended, detrend, detrending, after detrending, linearly detrended, trend removed,
      linear trend removed, removing the trend, removing the linear trend, removing a linear trend, once detrended,
      after removing the trend, after removing the linear trend, after removing a linear trend, after linear detrending,
      about the trend]
    undetrended: [without detrending, not detrended, no detrending, undetrended, non detrended, raw]
    absolute: [absolute, absolute value, in absolute terms, not the anomaly, not an anomaly, not anomalies,
      not as an anomaly, rather than the anomaly, rather than anomalies]
    yearly: [annual, yearly, annually, all year, whole year, year round, J D, January to December, Jan Dec,
      one value per year, one value a year]
    monthly: [monthly, one value per month, one value a month]
    seasonal: [seasonal, seasonal means, quarterly, four values a year, 4 values a year, four values per year,
      4 values per year, one value per season, one value a season, every 3 months, every three months]
    daily: [daily]
    subdaily: [12 hourly, twice daily]
    whole: [whole record, full record, entire record, complete record, whole period, full period, entire period,
      whole run, full run, entire run, whole series, full series, entire series, whole time series, full time series,
      all years, entire time series, all available years, all months, full length, whole length, whole simulation,
      entire simulation, all time, whole table, whole dataset, full dataset, entire dataset, whole file,
      all available data, all the years, full available record, all time steps]
    # Across runs
    models: [model, models, multi model, multimodel, ensemble, ensembles, CMIP, GCM, GCMs, ESM, ESMs, RCM, RCMs,
      regional model, regional models, regional climate model, regional climate models,
      different models, simulate, simulates, simulated, simulating, simulation, simulations, modelled, modeled]
    each_model: [each model, every model, per model, model by model, each of the models, individual models,
      individual model]
    between_models: [across models, across the models, across all models, across all the models, across these models,
      between models, between the models, among models, among the models, among these models, among all models,
      inter model, intermodel, cross model, across the ensemble, over the models, over models, over all models,
      over all the models, model to model, across model, of the models, of these models, of all models,
      of all the models]
    ensemble_mean: [ensemble mean, ensemble means, ensemble average, ensemble averaged, multi model mean,
      multimodel mean, multi model means, multi model average, multi model ensemble mean, MMM, model mean,
      model average, all model mean, mean of the models, average of the models, mean of all models,
      mean of all the models, average model]
    median: [median]
    spread: [spread, how far apart, model range, disagreement]
    range: [range, ranges]
    ranking: [rank, ranks, ranking, ranked, sorted, sort, order, which dataset,
      which product, which of the, which of these, which experiment]
    agreement: [agree, agrees, agreement, agree on the sign, agreement on the sign, robust, percentage of models agree,
      fraction of models agree, how many models agree]
    interval: [confidence interval, confidence intervals, 95% confidence interval, 95% confidence intervals,
      uncertainty, uncertainties, error bars, significant, significance, significantly, statistically significant,
      statistical significance, stippling]
    # The output
    map: [map, maps, mapped, spatial pattern, spatial patterns, pattern, patterns, spatial distribution,
      geographical distribution]
    plot: [plot, plots]
    what: [what is, what are, whats, what s, how much, amount, magnitude, how many degrees, in degrees,
      how many watts per square metre]
    past: [was, were, had]
    # No recipe does these. They are listed so that their words are not read one by one, as something else.
    decade: [decade, decades]
    each_part: [which season, what season, which level, which band, which basin, which box, which zone, which area,
      which variable, which sector, which belt, which window, which interval, which era, which latitudes, each season,
      every season, by season, all seasons, the seasons, each band, each basin, each grid cell, each period]
    mean_of_extremes: [mean annual maximum, mean annual minimum, average annual maximum, average annual minimum,
      mean maximum, mean minimum, average maximum, average minimum]
    return_period: [return period, return periods, return level, return levels, return value, return values, return time]
    record_value: [record warming, record year, record years, new record, new records]
    absolute_error: [absolute error, absolute errors, mean absolute, MAE, absolute deviation]
    some_years: [even years, even months]
    sea_level: [sea level, sea level rise]
phrases:
  - {terms: [change, down], words: [decrease, decreases, decreased, decreasing, decline, declines, declined, declining,
      shrink, shrinks, shrunk, shrinking, shrank, loss, lost, lose, loses, drop, drops, dropped, fall, fell, fallen,
      reduction, reduced, weaken, weakens, weakened, weakening, slow down, slowing down, slowing, slowed down, slowed,
      slowdown, retreat, retreated, go down,
      going down, gone down, went down, diminish, diminished, increase or decrease, rise or fall, up or down, dry out,
      drying]}
  - {terms: [comparative, up], words: [higher, larger, greater, bigger, stronger]}
  - {terms: [comparative, down], words: [lower, smaller, weaker, how much less]}
  - {terms: [trend, up], words: [faster]}
  - {terms: [trend, down], words: [slower]}
  - {terms: [trend, ranking], words: [fastest, slowest, steepest, quickest, most rapidly, most quickly]}
  - {terms: [ecs, highest, ranking], words: [most sensitive, most sensitive to CO2]}
  - {terms: [ecs, lowest, ranking], words: [least sensitive, least sensitive to CO2]}
  - {terms: [ecs, comparative, up], words: [more sensitive]}
  - {terms: [ecs, comparative, down], words: [less sensitive]}
  - {terms: [score, worst], words: [worst]}
  - {terms: [correlation, lagged], words: [lagged correlation, lag correlation]}
  - {terms: [regression, lagged], words: [lagged regression, lag regression]}
  - {terms: [trend, drifting], words: [drift, drifts, drifting]}
  - {terms: [trend, regression], words: [regression slope]}
  - {terms: [regression, per_degree], words: [per K, per kelvin, per degree, K per K, per °C, per degree of warming,
      per degree of global warming]}
  - {terms: [bias, up], words: [overestimate, overestimates]}
  - {terms: [bias, down], words: [underestimate, underestimates]}
  - {terms: [highest, signed], words: [most positive]}
  - {terms: [lowest, signed], words: [most negative]}
  - {terms: [what, past], words: [what was, what were]}
  - {terms: [up], role: reference, words: [more than]}
  - {terms: [down], role: reference, words: [less than]}
  - {terms: [difference, up], role: reference, words: [exceed, exceeds]}
  - {terms: [difference, avoided], words: [avoid, avoided, avoids, save, saved]}
  - {terms: [anomaly], role: reference, words: [departure from, departures from]}
  - {terms: [ranking, models], words: [which model, which models, what model, which of the models, which GCM,
      which of these models, which climate model]}
  - {terms: [ranking], experiment: ssp*, words: [which scenario, which scenarios]}
  - {terms: [ranking], experiment: hist*, words: [which forcing]}
  - {terms: [ranking], member: all, words: [which member, which ensemble member]}
  - {terms: [yearly], units: mm, words: [annual total, total annual, yearly total]}
  - {terms: [ranking, each_region], words: [which region, which AR6 region, each region, every region, all regions,
      which IPCC region, which country, each country, every country, all countries, by country, by region, per country,
      each basin, each catchment, each feature, each polygon, each of the regions, each of the countries]}
  - {terms: [across_members], member: all, words: [across members, across the members, among members, among the members,
      between members, inter member, across ensemble members, across its members, over members, over its members,
      member to member, intra ensemble]}
  - {terms: [models], dataset: observations, words: [both datasets, each dataset, the two datasets]}
  - {terms: [mean, equal_weights], words: [simple mean, simple average, plain mean, plain average]}
  - {terms: [mean, climatology], words: [mean and]}
  - {terms: [cycle, amplitude], words: [seasonal amplitude]}
  - {terms: [highest, monthly], words: [annual maximum, yearly maximum]}
  - {terms: [lowest, monthly], words: [annual minimum, yearly minimum]}
  - {terms: [month, monthly], words: [single month, individual month]}
  - {terms: [count, month], words: [how many months, number of months]}
  - {terms: [when, year, yearly], words: [first year, earliest year, first single year, first individual year]}
  - {terms: [yearly_extreme], season: Sep, words: [September minimum, September minima]}
  - {terms: [yearly_extreme], season: Mar, words: [March maximum, March maxima]}
  - {below: "0", words: [negative]}
  - {above: "0", words: [positive]}
true_where:
  what: [always]
  past: [always]
  plot: [always]
  span: [always]
  assess: [always]
  up: [always]
  down: [always]
  since: [baseline]
  worst: [score]
  lagged: [lag]
  running: [window]
  too_high: [bias]
  too_low: [bias]
  summed: [pr]
  signed: [highest, lowest]
  drifting: [trend, control_anomaly]
  mean: [area_mean, time_mean, annual_mean, seasonal_mean, monthly_mean, ensemble_mean, sea_ice, climatology, eof,
    wavelet_spectrum, variability, overturning_strength]
  climatology: [time_mean, climatology, change, anomaly]
  monthly_climatology: [yearly, baseline]
  yearly: [annual_mean, seasonal_mean, time_mean, annual_data]
  whole: [open_period]
  absolute: [absolute_data]
  comparison: [several_runs, baseline]
  models: [model_data]
  each_model: [model_data]
  between_models: [several_models]
  projected: [scenario_data]
  will: [scenario_data]
  match: [reference, correlation]
  agreement: [agreement, reference]
  seasonal: [season, seasonal_data]
  subdaily: [hourly_data]
  interval: [trend, change, over_dataset, over_member, regression, correlation, composite, wavelet_spectrum,
    attributable_change]
  anthropogenic: [single_forcing]
  enso: [ocean_index]
  el_nino: [ocean_event]
  la_nina: [ocean_event]
  yearly_extreme: [mean, trend, change, deviation, count, short_period, highest, lowest]
  land_and_ocean: [observed]
nouns:
  a_region: {true_where: [subregion, latitude, each_region, table_by_region], words: [area, areas, band, basin, belt, box,
    boxes, country, countries, catchment, outline, polygon, shapefile, latitudes, region, regions, regional, sector, zone, reference region, reference regions]}
  a_point: {true_where: [numeric_region], words: [point closest to, cell closest to, point nearest, point nearest to,
    cell nearest, nearest grid point, nearest grid cell, grid point closest to, grid cell closest to, nearest gridpoint,
    grid point nearest, grid cell nearest, grid point nearest to, grid cell nearest to, grid box containing,
    grid cell containing, closest grid point, closest grid cell]}
  # A name that no region has. It stands only beside the numbers that say what it means.
  a_place: {true_where: [numeric_region], words: [warm pool, cold tongue, main development region, MDR, southeast,
    southeastern, southwest, northeast, northwest, eastern, western, central, northern, southern, equatorial, subpolar,
    subtropical, subtropics, polar cap, high latitudes, high latitude, midlatitudes, mid latitudes, midlatitude,
    mid latitude, extratropics, extratropical, near global, quasi global, deep, gyre, warming hole, Amazon,
    Indian, Siberia, Maritime Continent, Peruvian, Namibian, Californian,
    Indo Pacific, Nordic Seas, Labrador Sea, Barents Sea, Alps, Alpine, Scandinavia,
    Congo, Tibet, Andes, Benguela, north, south, equator, low latitudes, northern high latitudes,
    southern high latitudes, storm track, Gulf Stream, Kuroshio, stratocumulus, upwelling, monsoon, ITCZ, west, east,
    tropical belt]}
  a_pole: {true_where: [numeric_region, polar_data], words: [polar, pole, near the pole, at the pole, near polar,
    around the pole]}
  ocean: {true_where: [tos, amoc, thetao, ohc, thermocline, ocean_index, heat_budget], words: [ocean, oceans, oceanic]}
  all_cells: {true_where: [area_mean], words: [land ocean temperature index, land and sea together, all grid cells,
    combined land and ocean, land and ocean combined, all cells, all grid points]}
  a_level: {true_where: [level, warming_level, above, baseline], words: [level, levels, pressure level]}
  top_of_atmosphere: {true_where: [rsut, rsdt, rlut, rtnt, swcre, lwcre, rsutcs, rlutcs], words: [TOA, all sky,
    top of atmosphere, top of the atmosphere]}
  a_season: {true_where: [season], words: [season]}
  a_month: {true_where: [season, month, monthly, cycle, lag], words: [month, months]}
  a_period: {true_where: [period, baseline, whole, window], words: [era, epoch, interval, timeframe, window, span]}
  a_time: {true_where: [exact_period], words: [Pinatubo, after Pinatubo, Krakatoa, Krakatau, after Krakatoa, Agung,
    El Chichon, eruption, eruptions, volcanic dip, dip, hiatus, pause, recent, recently, early, late, mid, modern era,
    post war, postwar, early century, long term, near term future, far future, current, today, now, currently, modern,
    present day, satellite era, present, heatwave, super, extreme El Niño]}
  so_far: {true_where: [open_period], words: [so far, to date]}
  an_event: {true_where: [el_nino, la_nina, enso, enso_types, kug, above, below], words: [event, events, episodes,
    conditions]}
  a_run: {true_where: [model_data], words: [run, runs, experiment, experiments, integration, DECK]}
  a_member: {true_where: [members, over_member], words: [member, ensemble member, realisation, realization, variant]}
  a_scenario: {true_where: [scenario_data], words: [scenario, scenarios, pathway, pathways, emission scenario,
    emissions scenario, emission pathway, emissions pathway, following]}
  which_scenario: {true_where: [scenario], words: [highest scenario, lowest scenario, strongest scenario, high scenario,
    low scenario, middle of the road, intermediate scenario, mitigation scenario, worst case, high emission,
    high emissions, low emission, low emissions, very high emissions]}
  forcings: {true_where: [single_forcing], words: [forcing, forcings, forcing factors, each forcing, external forcings,
    factors, drivers]}
  a_product: {true_where: [observed_data], words: [product, products, reanalysis, measurement, measurements, retrieval,
    reconstruction, reconstructed, monitoring, published]}
  a_provider: {true_where: [datasets, reference], words: [Hadley, Met Office, NASA, NOAA]}
  ipcc: {true_where: [subregion, scenario, baseline, table_by_region], words: [IPCC, AR6, WGI, Atlas]}
  a_table: {true_where: [table_data], words: [column, columns, row, rows, CSV, spreadsheet, text, txt]}
  a_grid: {true_where: [gridded_data], words: [field, fields, grid, grids, gridded, native grid]}
  strength: {true_where: [amoc, msftmz, ocean_index, enso, change, trend, correlation], words: [strength, strengths]}
  an_array: {true_where: [amoc, msftmz, vo], words: [array, mooring array, streamfunction, stream function]}
  # Methods
  area_weights: {true_where: [area_mean, compare, eof, sea_ice], words: [area weighted, area weighting, area weights,
    weighted by area, weighted by cell area, weighted by grid cell area, weighting by area, cell area weighted,
    cell areas, cell area, grid cell areas, cos latitude weighted, cos lat weighted, cosine latitude weighted,
    cosine weighted, latitude weighted, cos latitude weighting, cosine latitude weighting, cos lat weighting,
    cos lat weights, cos latitude weights, weighted by cos latitude, weighted by the cosine of latitude,
    cosine of latitude weighting, properly weighted, spatially, spatial mean, spatial average, using areacella,
    using areacello, with areacella, with areacello, weighted by areacella, weighted by areacello]}
  least_squares: {true_where: [trend, detrend, climate_sensitivity, regression, variability, emergent_constraint],
    words: [linear, linearly, least squares, ordinary least squares, OLS, linear fit, least squares fit,
      straight line fit, fit, fitted, fitting, best fit, linear regression slope]}
  serial_correlation: {true_where: [trend, change], words: [allowing for autocorrelation, accounting for autocorrelation]}
  month_weights: {true_where: [annual_mean, seasonal_mean, time_mean, climatology], words: [weighted by month length,
    month length weighted, day weighted, weighted by days, weighting months by their length, weighting by month length,
    time weighted, time averaged]}
  equal_weights: {true_where: [over_dataset, over_member], words: [equally weighted, equal weights, equal weight,
    equal weighting, weighting each model equally, weighting models equally, each model weighted equally,
    one model one vote, each model counting once, counting each model once, one vote per model]}
  members_first: {true_where: [over_member], words: [averaging members first, members first, members averaged first,
    averaging each model s members first, averaging the members first, averaging over members first,
    after averaging members]}
  common_cells: {true_where: [mask_like], words: [common cells, shared cells, common grid cells, common mask,
    common ocean cells, common grid points, where both have data, cells where both have data, where both are defined,
    cells they share, common grid, same grid]}
  regridded: {true_where: [regrid], words: [regrid, regridded, regridding, after regridding]}
  spliced: {true_where: [splice], words: [spliced, splicing, joined, concatenated, extended, appended, continued]}
  pearson: {true_where: [correlation, autocorrelation, pattern_correlation], words: [Pearson, Pearson s, r, zero lag,
    lag zero, simultaneous]}
  first_crossing: {true_where: [warming_year], words: [first, for the first time, centred, centered, central year,
    middle year, centre year, center year]}
  masked: {true_where: [subregion], words: [land mask, land sea mask, masked]}
  ice_threshold: {true_where: [siextent], words: [15% threshold, 15% concentration threshold, 15% cutoff]}
  total: {true_where: [sea_ice, siarean, siareas], words: [total]}
  no_drift: {true_where: [control_anomaly], words: [drift removed, removing the drift, remove the drift, parallel,
    after removing the drift, after removing drift, drift corrected, corrected for drift, drift correction, dedrifted,
    de drifted, with the drift removed, correcting for drift, accounting for drift]}
