# The library planner's closed vocabulary, with the other files here.
# Case, accents and hyphens do not count. The catalog adds its datasets,
# experiments, members and variables, and runtime/geo/regions.toml its regions.

# Words that change nothing about what is computed. Negations, conditions, comparatives and numbers never belong here.
filler: >-
  a able about according across actual actually advisor again aggregate algorithm algorithms all along already also
  although among amongst amounts an analyse analysed analysis analyze analyzed and answer answers any anything apiece
  appear appears appreciate approximately ar6 archive archived are area areas around arrive article as ask asked
  asking asks assessed assignment associated at atlas attached available away bad ballpark band based basic basically
  basin be became because become becomes been being belt between big bit blog both box boxes breakdown briefing but by
  calculate calculated calculating came can caption chapter chart check cite citing class classic classical climate
  closely coarse colleague collection column columns come comes compilation compiled complete components compute
  computed computing concerning confirm consider considering contain contained contains conventional corresponding
  could counting course covered covering covers create csv curious curvilinear d data dataset datasets decimals deck
  depending derive derived describe determine diagnose diagnosed diagnostic diagnostics did different digits dir
  directory disk display do does doing domain done draft draw during each either emission emissions entire entries
  entry epoch era estimate estimated estimates estimating evaluated even ever every exactly exam examine example
  exhibit exhibits experience experienced experiences experiment experiments explore express expressed expressing
  extract fairly falls far field fields figure figures file files find fine folder follow followed follows for found
  from full get gets getting give given gives giving goes going gone good got graph grid gridded grids group guess had
  hadley handy happen happened has have having he headline held hello help her here hey hi his homework hope hoping
  how i ie illustrate implied implies imply in include included includes including inclusive indicate indicates
  individually infer inferred information instance integration interest interested interval into investigate ipcc is
  it its itself just key kind kindly know large latitudes lecture length let lets level levels lie lies like list
  listed ll load loaded look looking looks love main make making manuscript me measure measured measurement
  measurements measures measuring met method methods metric metrics mine monitoring month months much my myself namely
  nasa native nc near nearby need needed needs netcdf nice noaa note notes numbers numerical numerically obtain
  obtained occur occurred occurs of off office official ok okay on open opened original our ours out outlook output
  outputs over overall own paper parameter parameters particular parts pathway pathways period periods planetwide
  please possible poster precisely pressure-level pretty print produce product products proposal provide provided
  published pull put puts quantified quantify quantitatively quantity question quick quite quote re reaching read
  realisation realization really reanalysis recall recompute reconstructed reconstruction record recorded records redo
  regard regarding regards region regional regions relevant remain remains remember remind repeat report reported
  reporting resolution respect respective respectively result resulting results retrieval return reveal reveals
  reviewer right roughly row rows run runs s said same sample sanity saw say says scale scenario scenarios season
  sector see seem seems seen sees sensitive separately set sets several she should show showing shown shows signal
  signals simply sit sits situation size sized slide slides so some something somewhat sorry span spanning
  specifically spreadsheet stand stands state stated statistic statistics stats stay stays still stored strong student
  students study such suggest suggests summarise summarize summary supervisor supplied supply suppose sure table
  tables tabulate tabulated take taken taking talk tell tells text thank thanks that the their theirs them themselves
  then there these thesis they thing things think thinking this those though thought throughout thus timeframe to told
  too traditional treating truth try trying turns txt uhh under undergo undergoes unit units unstructured up us use
  using usual value values variable variables variant various ve verify version very via view viewed visualisation
  visualise visualization visualize want wanted was way ways we well went were wgi what whereas whether which while
  who whole whose wide window wise with within wonder wondering work worked working works would write writing year
  years yield yields you your yours zone

idioms: [in order to, point closest to, cell closest to, point nearest, point nearest to, cell nearest, break down,
  broken down, split up, sorry if this is basic, if we follow, if the world follows, next to, alongside, side by side,
  nearest grid point, nearest grid cell, grid point closest to, grid cell closest to, grid point nearest,
  grid cell nearest, grid point nearest to, grid cell nearest to, grid box containing, grid cell containing,
  closest grid point, closest grid cell, nearest gridpoint, allowing for autocorrelation,
  accounting for autocorrelation, levelled off, leveled off, I m, write up, writing up, for reference, for context,
  for comparison, out of curiosity, one number, a number, single number, a single value, one value, this one,
  over the course of, in the course of, if possible, if you can, if you could, if I use, if I only use, if we use,
  using only, use only, only using, work out, figure out, find out, look up, i e, in terms of, on record, in the record,
  of the record, as a whole, in total, if so, if any, and if so, the one, which one, that one, best estimate,
  central estimate, time period, calendar year, calendar years, complete years, full years, whole years,
  complete calendar years, full calendar years, the year, top of atmosphere, top of the atmosphere, TOA, all sky,
  land ocean temperature index, land and sea together, combined land and ocean, land and ocean combined, all grid cells,
  all cells, all grid points, reference region, reference regions, high emission, high emissions, low emission,
  low emissions, kind of, going by, ends up, end up, turn out, turns out, comes out, come out, at all, as well,
  as well as, et al, as defined by, defined as, defined by, as measured by, how low did it go, how high did it go,
  how low was it, how high was it, how warm was it, how cold was it, by how much, and by how much, give both numbers,
  both numbers]

# Cues that fit any recipe, unless it refuses them.
mild: [what, will, assess, comparison, simulated, plot, offset, yearly, as_index, whole, down, polar]

# Names for datasets whose own name matches the pattern.
aliases:
  nsidc_nt$: [NASA Team, NSIDC NASA Team, NSIDC NT]
  nsidc_bt$: [Bootstrap, NSIDC Bootstrap, NSIDC BT, NASA Bootstrap]
  osisaf$: [OSI SAF, OSISAF, EUMETSAT OSI SAF]
  walsh$: [Walsh]
  HadISST_nsidc$: [HadISST nsidc]
  HadISST_orig$: [HadISST orig, original HadISST]
  ^GISTEMP$: [GISS, GISS surface temperature analysis, GISTEMP v4, GISTEMP4]
  ^HadCRUT5$: [HadCRUT 5]
  ^ERSSTv5$: [ERSST v5, ERSST5]
  ^ERA-Interim$: [ERAINT, ERA I]
  ^CERES-EBAF$: [EBAF]
  ^RAPID$: [RAPID array, RAPID MOCHA]

# Words that restate a method. Each stands only where the plan's text matches its pattern.
methods:
  "area_mean|compare:|eof|sea_ice": [area weighted, area weighting, area weights, weighted by area,
    weighted by cell area, weighted by grid cell area, weighting by area, cell area weighted, cell areas, cell area,
    grid cell areas, areacella, areacello, cos latitude weighted, cos lat weighted, cosine latitude weighted,
    cosine weighted, latitude weighted, cos latitude weighting, cosine latitude weighting, cos lat weighting,
    cos lat weights, cos latitude weights, weighted by cos latitude, weighted by the cosine of latitude,
    cosine of latitude weighting, properly weighted, spatially, spatial mean, spatial average]
  "trend|climate_sensitivity|regression|variability|constraint": [linear, linearly, least squares,
    ordinary least squares, OLS, linear fit, least squares fit, straight line fit, fit, fitted, fitting, best fit,
    linear regression slope]
  "annual_mean|seasonal_mean|time_mean|climatology": [weighted by month length, month length weighted, day weighted,
    weighted by days, weighting months by their length, weighting by month length, time weighted, time averaged]
  "over: dataset": [equally weighted, equal weights, equal weight, equal weighting, weighting each model equally,
    weighting models equally, each model weighted equally, one model one vote, each model counting once,
    counting each model once, one vote per model]
  "over: member": [averaging members first, members first, averaging each model s members first, members averaged first,
    averaging the members first, averaging over members first, after averaging members]
  "mask_like": [common cells, shared cells, common grid cells, common mask, common ocean cells, common grid points,
    where both have data, cells where both have data, where both are defined, cells they share, common grid, same grid]
  "regrid": [regrid, regridded, regridding, after regridding]
  "splice": [spliced, splicing, joined, concatenated, extended, appended, continued]
  "correlation": [Pearson, Pearson s, zero lag, lag zero, simultaneous]
  "warming_year": [first, for the first time, centred, centered, central year, middle year, centre year, center year]
  "surface: (land|sea)": [land mask, land sea mask, masked]
  "measure: extent": [15% threshold, 15% concentration threshold, 15% cutoff]
  "sea_ice|siarea|rain": [total]

# Words that say what a following period or name is for. A recipe's slot must take the role.
roles:
  reference: [relative to, compared to, compared with, compared against, with respect to, against, versus, vs,
    measured from, above, than, minus, more than, in comparison with, in comparison to, wrt, w r t, a baseline of,
    instead of, rather than, referenced to, as opposed to, relative, rebased to, outpace, outpaces, below,
    over and above, beyond, less than]
  # These may also follow their period.
  baseline: [baseline, baselines, reference period, base period, baseline period, reference, base, normal, normals]
  without: [without, excluding, exclude, except, except for, apart from, other than, leaving out, leave out, but not,
    omitting, omit, dropping, ignoring, ignore, setting aside]

# Ideas that choose a recipe.
cues:
  what: [what is, what was, what are, what were, whats, what s, how large is, how big is, how high is, how strong is,
    how deep is, how large was]
  plot: [plot, plots]
  will: [will, going to]
  assess: [evaluate, evaluation, evaluating, assess, assessment, validate, validation, benchmark]
  comparison: [compare, compares, comparing, comparison, intercompare, intercomparison, contrast]
  simulated: [simulate, simulates, simulated, simulating, simulation, simulations, modelled, modeled]
  trend: [trend, trends, linear trend, linear trends, how fast, how quickly, how rapidly, rate, rates, rate of change,
    trending, trended, tendency over time, trend line, how steep, how steeply, decadal rate, slope, pace, faster,
    slower, long term trend, decadal trend]
  and_trend: [change and trend, change and trends, changes and trends, trend and change, trends and changes,
    change and the trend, and what is the trend, give the trend too, give the trends too]
  change: [change, changes, changed, changing, increase, increases, increased, increasing, rise, rises, rose, risen,
    rising, decrease, decreases, decreased, decreasing, decline, declines, declined, declining, shrink, shrinks, shrunk,
    shrinking, shrank, loss, lost, lose, loses, drop, drops, dropped, fall, fell, fallen, grow, grows, grew, grown,
    growth, gain, gained, reduction, reduced, weaken, weakens, weakened, weakening, strengthen, strengthens,
    strengthened, strengthening, slow down, slowed, slowdown, retreat, retreated, go up, gone up, went up, go down,
    gone down, went down, diminish, diminished, increase or decrease, rise or fall, up or down, dry out, drying]
  comparative: [higher, lower, larger, smaller, greater, bigger, stronger, weaker, how much more, how much less]
  avoided: [avoid, avoided, avoids, save, saved]
  ratio: [ratio, ratios, divided by, how many times, by what factor]
  amplification: [amplification, amplification factor, amplification ratio]
  drifting: [drift, drifts, drifting]
  net_change: [net change, total change, overall change]
  difference: [difference, differences, differ, differs, difference between, differences between, disagree, discrepancy,
    discrepancies, gap, offset, differed, how different, are different, is different, different from, different are,
    extra, additional, how far off]
  percent: [percent, per cent, percentage, in %, "%", percentages, relative change, fractional change, in percent]
  amount: [how much, amount, magnitude, how many degrees, in degrees, by how many degrees,
    how many watts per square metre]
  mean: [mean, means, average, averages, averaged, averaging, on average, area mean, typical, avg, time mean,
    long term mean]
  climatology: [climatology, climatologies, climatological, climatologically, mean state, mean climate]
  models: [model, models, each model, every model, per model, model by model, each of the models, multi model,
    multimodel, ensemble, ensembles, CMIP6, CMIP, GCM, GCMs, ESM, ESMs, individual models, individual model]
  between_models: [across models, across the models, across all models, across all the models, across these models,
    between models, between the models, among models, among the models, among these models, among all models,
    inter model, intermodel, cross model, across the ensemble, over the models, over models, over all models,
    over all the models, model to model, across model, of the models, of these models, of all models,
    of all the models]
  across_members: [across members, across the members, among members, among the members, between members, inter member,
    across ensemble members, across its members, over members, over its members, member to member, intra ensemble]
  every_member: [members, ensemble members, realisations, realizations, large ensemble]
  ensemble_mean: [ensemble mean, ensemble means, ensemble average, ensemble averaged, multi model mean, multimodel mean,
    multi model means, multi model average, multi model ensemble mean, MMM, model mean, model average, all model mean,
    mean of the models, average of the models, mean of all models, mean of all the models, CMIP6 mean, average model]
  median: [median]
  spread: [spread, how far apart, model range, disagreement]
  range: [range, ranges]
  which_model: [which model, which models, what model, which of the models, which of these models, which CMIP6 model,
    which GCM, which member, which scenario, which dataset, which product, which of the, which of these,
    which climate model, which forcing, which experiment, which ensemble member]
  each_region: [which region, which AR6 region, each region, every region, all regions, which IPCC region]
  ranking: [rank, ranks, ranking, ranked, sorted, sort, order, most sensitive, least sensitive]
  absolute: [absolute, absolute value, in absolute terms, not the anomaly, not an anomaly, not anomalies,
    not as an anomaly, rather than the anomaly, rather than anomalies]
  event_name: [Pinatubo, after Pinatubo, Krakatoa, Krakatau, after Krakatoa, Agung, El Chichon, eruption, eruptions,
    volcanic dip, dip, hiatus, pause, recent, recently, early, late, mid, modern era, post war, postwar, early century,
    long term, near term future, far future, current, today, now, currently, modern, present day, satellite era,
    present, heatwave, super, extreme El Niño]
  autocorrelation: [autocorrelation, auto correlation, autocorrelated, serial correlation, autocorrelation coefficient]
  polar: [polar, pole, near the pole, at the pole, near polar, around the pole]
  decade: [decade, decades]
  so_far: [so far, to date]
  together: [together, taken together, combined, jointly]
  each_part: [which season, what season, which level, which band, which basin, which box, which zone, which area,
    which variable, which sector, which belt, which window, which interval, which era, which latitudes, each season,
    every season, by season, all seasons, the seasons, each band, each basin, each grid cell, each period]
  most: [most, the most]
  least: [least, the least]
  pearson_r: [r]
  per_degree: [per K, per kelvin, per degree, K per K, per °C, per degree of warming, per degree of global warming]
  centred: [centred RMSE, centered RMSE, centred RMS error, centered RMS error, centred RMS difference,
    mean bias removed, after removing the mean bias, unbiased RMSE]
  fastest: [fastest, slowest, steepest, quickest, most rapidly, most quickly]
  named_scenario: [highest scenario, lowest scenario, strongest scenario, high scenario, low scenario,
    middle of the road, intermediate scenario, mitigation scenario, worst case]
  highest: [highest, maximum, max, largest, greatest, biggest, strongest, record high, maximal, most positive, peaked,
    record maximum, maxima]
  lowest: [lowest, minimum, min, smallest, weakest, record low, minimal, most negative, record minimum, minima]
  year: [which year, what year, which years, single year, year with, year of the]
  month: [which month, what month, which calendar month, calendar month, month of the year, month with]
  where: [where, location, which grid cell, grid cell, grid point, gridpoint, grid box, local, locally, anywhere,
    pointwise]
  whole: [whole record, full record, entire record, complete record, whole period, full period, entire period,
    whole run, full run, entire run, whole series, full series, entire series, whole time series, full time series,
    all years, entire time series, all available years, all months, full length, whole simulation, entire simulation,
    all time, whole table, whole dataset, full dataset, entire dataset, whole file, all available data, all the years,
    full available record, all time steps]
  detrended: [detrended, detrend, detrending, after detrending, linearly detrended, trend removed, linear trend removed,
    removing the trend, removing the linear trend, removing a linear trend, after removing the trend, once detrended,
    after removing the linear trend, after removing a linear trend, after linear detrending, about the trend]
  undetrended: [without detrending, not detrended, no detrending, undetrended, non detrended, raw]
  place_name: [warm pool, cold tongue, main development region, MDR, southeast, southeastern, southwest, northeast,
    northwest, eastern, western, central, northern, southern, equatorial, subpolar, subtropical, subtropics, polar cap,
    high latitudes, high latitude, midlatitudes, mid latitudes, midlatitude, mid latitude, extratropics, extratropical,
    near global, quasi global, deep, gyre, warming hole, Amazon, India, Indian, China, Siberia, Greenland,
    United States, CONUS, Maritime Continent, Peruvian, Peru, Namibian, Californian, Indonesia, Indo Pacific,
    Nordic Seas, Labrador Sea, Barents Sea, Alps, Alpine, Scandinavia, Brazil, Canada, USA, UK, Congo, Tibet, Andes,
    Benguela, north, south, equator, low latitudes, northern high latitudes, southern high latitudes, storm track,
    Gulf Stream, Kuroshio, stratocumulus, upwelling, monsoon, ITCZ, west, east, tropical belt]
  agreement: [agree, agrees, agreement, agree on the sign, agreement on the sign, robust, percentage of models agree,
    fraction of models agree, how many models agree]
  interval: [confidence interval, confidence intervals, 95% confidence interval, 95% confidence intervals, uncertainty,
    uncertainties, error bars, significant, significance, significantly, statistically significant,
    statistical significance, stippling]
  projected: [projected, projection, projections, project, projects, future, expected, expect, predict, predicted]
  map: [map, maps, mapped, spatial pattern, spatial patterns, pattern, patterns, spatial distribution,
    geographical distribution]
  series: [time series, timeseries, series, over time, through time, evolution, evolve, evolves, evolved, year by year,
    each year, every year]
  anomaly: [anomaly, anomalies, departure, departures, anomalous, deseasonalised, deseasonalized]
  cycle: [seasonal cycle, seasonal cycles, annual cycle, annual cycles, monthly climatology, seasonality,
    month by month, each month, every month, by month, each calendar month, through the year,
    over the course of the year, seasonal variation, monthly climatologies]
  seasonal_range: [seasonal range, annual range, peak to peak, peak to trough, max minus min, maximum minus minimum,
    warmest month minus coldest, warmest minus coldest month, warmest month minus coldest month, warmest minus coldest,
    warmest month minus the coldest month, warmest month minus the coldest, highest minus lowest month, max min,
    maximum month minus minimum month, wettest minus driest month, wettest month minus driest month,
    warmest minus coolest month, largest minus smallest month]
  amplitude: [amplitude, amplitudes, phase, phases, timing, peak month]
  variability: [variability, how variable]
  interannual: [interannual, inter annual, year to year, from year to year, vary from year to year,
    varies from year to year, year to year variation, year to year variations]
  bias: [how well, reproduce, reproduces, capture, captures, match, matches, represent, represents, consistent with,
    realistic, how good, how close, how accurate, how accurately]
  offset: [bias, biases, biased, overestimate, overestimates, underestimate, underestimates, too warm or too cold,
    too wet or too dry, too wet, too dry, too high or too low, too cold or too warm, too dry or too wet,
    overestimate or underestimate, mean error]
  rmse: [RMSE, RMSEs, RMS error, RMS errors, root mean square error, root mean squared error, root mean square errors,
    RMS difference, root mean square difference, RMSD, spatial RMSE, RMS]
  pattern_correlation: [pattern correlation, pattern correlations, spatial correlation, spatial pattern correlation,
    spatial correlations, centred pattern correlation, centered pattern correlation, pattern correlation coefficient,
    spatial correlation coefficient]
  score: [error, errors, Taylor diagram, Taylor diagrams, skill, score, scores, performance, perform, performs, best,
    worst, closest, best to worst]
  response: [response, responses, forced response, forced responses, detect, detection]
  ecs: [ECS, equilibrium climate sensitivity, equilibrium climate sensitivities, effective climate sensitivity,
    climate sensitivity, climate sensitivities, how sensitive, equilibrium sensitivity, sensitivity to doubled CO2,
    equilibrium warming, EffCS, effective ECS, effective equilibrium climate sensitivity]
  feedback: [feedback, feedbacks, feedback parameter, feedback parameters, climate feedback parameter, net feedback,
    net climate feedback, lambda, λ, Gregory slope]
  forcing_size: [radiative forcing, effective radiative forcing, effective forcing, ERF, intercept, y intercept]
  quadrupled: [quadrupled CO2, quadrupling, CO2 quadrupling, quadrupling of CO2, quadrupling CO2, 4x CO2, 4×CO2, F4x]
  doubled: [doubled CO2, doubling of CO2, CO2 doubling, 2xCO2, 2×CO2, doubling CO2, F2x, halved, divided by two,
    divided by 2]
  tcr: [TCR, transient climate response, transient climate responses, transient response, at the time of CO2 doubling,
    at CO2 doubling, TCRs]
  gregory: [Gregory, Gregory regression, Gregory plot, Gregory plots, Gregory et al 2004, Gregory 2004]
  no_regression: [without regression, without a regression, without using regression, without using a regression,
    without any regression, no regression, regression free, non regression, not using regression,
    does not use regression, other than regression, without Gregory regression]
  drift: [drift removed, removing the drift, remove the drift, after removing the drift, after removing drift,
    drift corrected, corrected for drift, drift correction, dedrifted, de drifted, parallel, with the drift removed,
    correcting for drift, accounting for drift]
  when: [when, by when, crossing year, crossing years, crossing time]
  reached: [reached, exceeded, crossed, passed, first reached, first exceeded]

# Each phrase allows these variables, the first preferred. A question's phrases must agree on one.
phrases:
  - {variable: [tas, ta, tos, ts], words: [temp, temps, temperature, temperatures]}
  - {variable: [tas, ta], words: [air temperature, air temperatures]}
  - {variable: [tas, ts, tos], words: [surface temperature, surface temperatures]}
  - {variable: [tas], words: [surface air temperature, surface air temperatures, near surface temperature,
      near surface air temperature, 2 m temperature, 2m temperature, 2 m air temperature, 2m air temperature,
      2 metre temperature, 2 meter temperature, T2m, SAT, near surface temperatures, near surface air temperatures]}
  - {variable: [tas], region: global, words: [GSAT, GMST]}
  - {variable: [ts, tas], surface: land, words: [land surface temperature, land surface temperatures]}
  - {variable: [ts], words: [skin temperature, surface skin temperature, skin]}
  - {variable: [tos], words: [SST, SSTs, sea surface temperatures, sea surface]}
  - {variable: [pr], words: [rain, rains, rainfall, precip, precipitation rate, rainfall rate, total precipitation]}
  - {variable: [evspsbl], words: [evapotranspiration]}
  - {variable: [sfcWind], words: [wind speed, wind speeds, surface wind speed, surface wind speeds, surface wind,
      surface winds, near surface wind, 10 m wind speed, 10m wind speed]}
  - {variable: [mrro], words: [runoff, run off]}
  - {variable: [rlut], words: [OLR, outgoing longwave radiation, outgoing longwave, outgoing long wave radiation,
      outgoing longwave flux, outgoing LW]}
  - {variable: [rsut], words: [reflected shortwave, reflected shortwave radiation, outgoing shortwave,
      reflected solar radiation, outgoing shortwave radiation, reflected sunlight, reflected shortwave flux,
      outgoing shortwave flux, reflected solar]}
  - {variable: [rsdt], words: [incoming shortwave, incoming solar radiation, incoming shortwave radiation, insolation,
      incident shortwave, incident solar radiation, incident shortwave radiation, incoming solar, incoming solar flux]}
  - {variable: [asr], words: [ASR, rsdt minus rsut, absorbed sunlight, absorbed shortwave flux, net shortwave,
      absorbed shortwave, absorbed solar radiation, absorbed solar, net shortwave radiation]}
  - {variable: [asr, rsdt, rsut], words: [sunlight]}
  - {variable: [asr], words: [absorb, absorbs, absorbed]}
  - {variable: [rsut], words: [reflect, reflects, reflected]}
  - {variable: [rlds], words: [downwelling longwave, downwelling longwave radiation, downward longwave,
      surface downwelling longwave, downward longwave radiation, surface downwelling longwave radiation,
      surface downward longwave radiation, downwelling longwave flux, surface downwelling longwave flux,
      downwelling longwave radiation at the surface, surface downward longwave, downward longwave flux,
      downward longwave radiation at the surface]}
  - {variable: [t_ek10], words: [Ekman, Ekman component]}
  - {variable: [t_gs10], words: [Florida Straits, Florida Current, Florida Current transport, Gulf Stream transport,
      Florida Strait transport]}
  - {variable: [t_umo10], words: [upper mid ocean, UMO, UMO transport]}
  - {variable: [t_ud10], words: [UNADW, upper NADW, upper NADW transport, UNADW transport]}
  - {variable: [t_ld10], words: [LNADW, lower NADW, lower NADW transport, LNADW transport]}
  - {variable: [rtnt], words: [net TOA flux, net TOA radiation, TOA imbalance, energy imbalance, radiative imbalance,
      net radiation at the top of the atmosphere, net top of atmosphere flux, top of atmosphere imbalance,
      top of atmosphere energy imbalance, TOA energy imbalance, net TOA radiation imbalance, radiation imbalance,
      net radiation, net flux, net radiative flux, net TOA radiative flux, net TOA imbalance, net TOA energy imbalance,
      net imbalance, imbalance, net downward flux, net downward TOA flux, net top of atmosphere radiation,
      radiation balance, net top of atmosphere radiative flux, net TOA radiative imbalance, net radiative imbalance,
      net energy imbalance, net top of atmosphere imbalance, net top of atmosphere energy imbalance,
      net top of atmosphere radiative imbalance, radiation budget, energy balance, net downward radiation,
      rsdt rsut rlut, rsdt minus rsut minus rlut, EEI]}
  - {variable: [swcre], words: [shortwave CRE, SW CRE, SW cloud effect, shortwave cloud effect,
      shortwave cloud radiative effects, SW cloud radiative effect, shortwave cloud forcing,
      short wave cloud radiative effect, shortwave cloud radiative forcing]}
  - {variable: [lwcre], words: [longwave CRE, LW CRE, LW cloud effect, longwave cloud effect,
      longwave cloud radiative effects, LW cloud radiative effect, longwave cloud forcing,
      long wave cloud radiative effect, longwave cloud radiative forcing]}
  - {variable: [netcre, swcre, lwcre], words: [CRE, cloud radiative effect, cloud forcing, cloud radiative forcing]}
  - {variable: [netcre], words: [net CRE, net SW LW, net shortwave plus longwave, net shortwave longwave,
      total cloud radiative effect, net cloud effect, shortwave plus longwave, SW LW, SW plus LW, swcre lwcre,
      swcre plus lwcre, net cloud forcing]}
  - {variable: [netcre], cues: [parts], words: [cloud radiative effects, shortwave and longwave cloud radiative effect,
      shortwave and longwave cloud radiative effects, longwave and shortwave cloud radiative effect,
      longwave and shortwave cloud radiative effects, shortwave and longwave CRE, SW and LW CRE,
      shortwave longwave and net cloud radiative effect, shortwave longwave and net cloud radiative effects,
      cloud radiative effect shortwave and longwave]}
  - {variable: [albedo, planetary_albedo], words: [albedo]}
  - {variable: [planetary_albedo], words: [TOA albedo, top of atmosphere albedo, rsut rsdt]}
  - {variable: [siconc], words: [sea ice concentrations, sea ice fraction, ice concentration]}
  - {variable: [siarea, siextent, siconc], words: [sea ice, sea ice cover, ice, ice cover]}
  - {variable: [siarea], words: [ice area, SIA]}
  - {variable: [siextent], words: [ice extent, SIE]}
  - {variable: [thermocline], words: [depth of the thermocline, 20°C isotherm, 20°C isotherm depth, Z20]}
  - {variable: [ohc], words: [heat content]}
  - {variable: [tas, ta], words: [air]}
  - {variable: [tas, ta, tos, ts], cues: [change], words: [warming, warmed, warms, warm, warm up, warmed up, heat up,
      heated up, warm or cool, cool or warm, warming or cooling, cooling or warming, cooling, cooled, cools, cool]}
  - {variable: [tas, ta, tos, ts], cues: [comparative], words: [warmer, hotter, cooler, colder, warmer or cooler,
      warmer or colder]}
  - {variable: [tas, ta, tos, ts], cues: [highest], words: [warmest, hottest]}
  - {variable: [tas, ta, tos, ts], cues: [lowest], words: [coldest, coolest]}
  - {variable: [tas, ta, tos, ts], cues: [highest, year], words: [warmest year, hottest year]}
  - {variable: [tas, ta, tos, ts], cues: [lowest, year], words: [coldest year, coolest year]}
  - {variable: [tas, ta, tos, ts], cues: [highest, month], words: [warmest month, hottest month]}
  - {variable: [tas, ta, tos, ts], cues: [lowest, month], words: [coldest month, coolest month]}
  - {variable: [pr], cues: [highest], words: [wettest, rainiest]}
  - {variable: [pr], cues: [lowest], words: [driest]}
  - {variable: [pr], cues: [highest, year], words: [wettest year]}
  - {variable: [pr], cues: [lowest, year], words: [driest year]}
  - {variable: [pr], cues: [highest, month], words: [wettest month]}
  - {variable: [pr], cues: [lowest, month], words: [driest month]}
  - {variable: [tas, ta, tos, ts], cues: [offset], words: [warm bias, cold bias, cool bias, warm biases, cold biases]}
  - {variable: [tas, ta, tos, ts], cues: [offset, condition], below: "0", words: [too cold, too cool]}
  - {variable: [tas, ta, tos, ts], cues: [offset, condition], above: "0", words: [too warm]}
  - {cues: [condition], below: "0", words: [negative]}
  - {cues: [condition], above: "0", words: [positive]}
  - {cues: [trend, regression], words: [regression slope]}
  - {variable: [pr], cues: [offset], words: [wet bias, dry bias]}
  - {variable: [tas, ta, tos, ts], cues: [net_change], words: [total warming, net warming, overall warming]}
  - {cues: [models], dataset: observations, words: [both datasets, each dataset, the two datasets]}
  - {variable: [netcre, rtnt], words: [net]}
  - {variable: [swcre, rsut], words: [shortwave, SW, short wave]}
  - {variable: [lwcre, rlut, rlds], words: [longwave, LW, long wave]}
  - {variable: [netcre, swcre, lwcre], words: [cloud, clouds, cloud effect]}
  - {cues: [mean], method: "over: (dataset|member)", words: [simple mean, simple average, plain mean, plain average]}
  - {season: Sep, cues: [yearly_low], words: [September minimum, September minima]}
  - {season: Mar, cues: [yearly_high], words: [March maximum, March maxima]}
  - {cues: [cycle, amplitude], words: [seasonal amplitude]}
  - {cues: [mean, climatology], words: [mean and]}
  - {cues: [difference], role: reference, words: [exceed, exceeds]}
  - {cues: [anomaly], role: reference, words: [departure from, departures from]}
  - {cues: [highest], time_step: mon, words: [annual maximum, yearly maximum]}
  - {cues: [lowest], time_step: mon, words: [annual minimum, yearly minimum]}
  - {cues: [mean of extremes], words: [mean annual maximum, mean annual minimum, average annual maximum,
      average annual minimum, mean maximum, mean minimum, average maximum, average minimum]}
  - {cues: [month], time_step: mon, words: [single month, individual month]}
  - {cues: [count, month], words: [how many months, number of months]}
  - {cues: [when, year], season: annual, words: [first year, earliest year, first single year, first individual year]}
  - {role: reference, period: 1850/1900, words: [since pre industrial, since preindustrial, since the pre industrial,
      since the preindustrial, since pre industrial times, since preindustrial times]}
  - {cues: [hemispheres], words: [northern to southern hemisphere, northern over southern hemisphere,
      northern and southern hemisphere, northern and southern hemispheres, two hemispheres, both hemispheres,
      each hemisphere, the hemispheres]}
  - {cues: [ordinal_member], words: [second member, third member, member]}
  - {cues: [hemispheres, difference], words: [northern minus southern hemisphere, interhemispheric difference,
      interhemispheric, inter hemispheric, hemispheric asymmetry, hemispheric difference, hemispheric contrast]}
  - {cues: [hemispheres_reversed, difference], words: [southern minus northern hemisphere]}
  - {cues: [surfaces], words: [land ocean, land sea, land to ocean, land to sea, land over ocean]}
  - {cues: [surfaces, difference], words: [land minus ocean, land minus sea, land ocean contrast, land sea contrast,
      land versus ocean, land vs ocean]}
  - {variable: [tas, ta, tos, ts], cues: [mean], words: [how warm, how cold, how hot]}
  - {variable: [pr], cues: [mean], words: [how wet]}
  - {variable: [pr], cues: [comparative], words: [wetter, drier, wetter or drier]}
  - {variable: [tas], cues: [change], words: [surface warming, climate change]}
  # Of two seasons, the second is the meaning south of the equator.
  - {season: annual, words: [annual, yearly, annually, all year, whole year, year round, J D, January to December,
      Jan Dec]}
  - {season: DJF, words: [DJF, boreal winter, northern winter, austral summer]}
  - {season: MAM, words: [MAM, boreal spring, northern spring, austral autumn]}
  - {season: JJA, words: [JJA, boreal summer, northern summer, austral winter]}
  - {season: SON, words: [SON, boreal autumn, boreal fall, northern autumn, austral spring]}
  - {season: [DJF, JJA], words: [winter, winters, wintertime]}
  - {season: [MAM, SON], words: [spring, springtime]}
  - {season: [JJA, DJF], words: [summer, summers, summertime]}
  - {season: [SON, MAM], words: [autumn]}
  - {season: JJAS, words: [JJAS]}
  - {season: NDJFM, words: [NDJFM, extended winter]}
  - {season: DJFM, words: [DJFM]}
  - {season: OND, words: [OND]}
  - {season: NDJ, words: [NDJ]}
  - {season: ASO, words: [ASO]}
  - {season: DJF, words: [December January February, Dec Jan Feb]}
  - {season: JJA, words: [June July August, Jun Jul Aug]}
  - {season: JFM, words: [JFM]}
  - {season: AMJ, words: [AMJ]}
  - {season: JAS, words: [JAS]}

# A name that ends in * stands for those in the data that start so. Its first phrase is the one that sentences use.
experiments:
  historical: [historical, historical one, all forcing, all forcings]
  ssp119: [SSP1-1.9, ssp119, SSP 1-1.9, SSP 119, scenario 119, SSP1-19]
  ssp126: [SSP1-2.6, ssp126, SSP 1-2.6, SSP 126, scenario 126, SSP1-26]
  ssp245: [SSP2-4.5, ssp245, SSP 2-4.5, SSP 245, scenario 245, SSP2-45]
  ssp370: [SSP3-7.0, ssp370, SSP 3-7.0, SSP 370, scenario 370, SSP3-70]
  ssp585: [SSP5-8.5, ssp585, SSP 5-8.5, SSP 585, scenario 585, SSP5-85]
  ssp*: [each scenario, every scenario, all scenarios, all the scenarios, the scenarios, different scenarios,
    future scenarios, different future scenarios, between scenarios, between the scenarios, across scenarios,
    by scenario, per scenario, SSP, SSPs, each SSP, every SSP, emission scenarios, emissions scenarios]
  hist*: [the DAMIP experiments, DAMIP, each DAMIP, each experiment, single forcing, each single forcing]
  hist-GHG: [hist-GHG, GHG only, greenhouse gas only, greenhouse gases alone, greenhouse gases only, GHGs alone,
    greenhouse gas forcing alone, GHG forcing, GHG forcing alone, GHG induced, greenhouse gas induced, GHG driven,
    greenhouse, well mixed greenhouse gases]
  hist-aer: [hist-aer, aerosol only, aerosols alone, aerosols only, aerosol forcing alone, aerosol induced,
    aerosol driven, anthropogenic aerosol, anthropogenic aerosols alone, aerosol forced]
  hist-nat: [hist-nat, natural only, natural forcing alone, natural forcings alone, natural forcing only,
    naturally forced, natural forcings only, solar and volcanic]
  piControl: [piControl, pre industrial control, preindustrial control, control, unforced]
  abrupt-4xCO2: [abrupt-4xCO2, 4xCO2, abrupt4xCO2, abrupt, abrupt 4×CO2, abrupt quadrupling, abrupt CO2 quadrupling]
  1pctCO2: [1pctCO2, 1% CO2, 1% per year CO2, 1 percent CO2, 1pct, 1% per year]

datasets:
  observations: [observations, observation, observed, observational, obs, reality, the real world, satellite,
    satellites, instrumental]

members:
  all: [all members, all ensemble members, every member, each member, all runs, all the members, all available members,
    both members, all its members, all of its members, both ensemble members]
  first: [first member, one member, first ensemble member, single member, only the first member, first realisation,
    first realization, one run, first run, one ensemble member, first available member, first members, one member each,
    one member per model]

periods:
  1850/1900: [pre industrial, preindustrial, PI, pre industrial levels, preindustrial levels, pre industrial times]
  2081/2100: [end of the century, end of century, end of this century, end of the 21st century, by 2100, late century,
    late 21st century, by the end of the century]
  2021/2040: [near term]
  1901/2000: [20th century, twentieth century]
  years 61/80: [20 years centred on year 70, 20 years centered on year 70, 20 years around year 70,
    20 year mean centred on year 70, 20 year mean centered on year 70, 20 year mean around year 70]
  2041/2060: [mid century, middle of the century]
