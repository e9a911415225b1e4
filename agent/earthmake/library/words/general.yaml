# The library planner's closed vocabulary, with the other files here.
# Case, accents and hyphens do not count. The catalog adds its datasets,
# experiments, members and variables, and runtime/regions.toml its regions.

# Words that change nothing about what is computed. Negations, conditions, comparatives and numbers never belong here.
filler: >-
  a an the of in at on for to during across within throughout by from and with under is was are were be been being
  has have had do does did would can could should what which how please me us we i you my our it its their
  there this that these those show give tell compute calculate estimate find get determine report list draw
  display quantify analyse analyze want like know need see look let lets s according using use based
  data dataset datasets output outputs period periods years year level pressure-level region area season months month
  scenario scenarios experiment experiments value values figure graph chart available over
  run runs as say says consider considering take taken make produce create provide describe
  investigate examine obtain derive big large strong exactly just
  all both also they them shows shown showing gives given got gets estimated estimates calculated computed
  derived measured found seen visualise visualize visualisation visualization illustrate summarise summarize explore
  study analysis diagnose check kindly thanks thank curious interested about wondering wonder help d here figures
  falls record records product products field fields climate overall roughly approximately actually method methods via
  between too together along well looks result results files folder various different several among amongst around

# Cues that fit any recipe, unless it refuses them.
mild: [what, will, assess, comparison, simulated, plot, offset]
# With no other cues than these, "plot" asks for a time series.
plain: [plot, mean, models, simulated, comparison, projected, span, anomaly]
# With no other cues than these, a baseline asks for the departure from it.
stating: [what, will, mean, amount, models, simulated, projected, ranking, map]
# With no other cues than these, a ranking of the change since a year is one of trends.
racing: [what, change, ranking, span, mean, models, simulated]

# Words that say what a following period or name is for. A recipe's slot must take the role.
roles:
  reference: [relative to, compared to, compared with, compared against, with respect to, against, versus, vs, baseline,
    reference period, base period, measured from, above, than, minus, more than, in comparison with, in comparison to,
    wrt, baseline period, a baseline of, relative to a baseline of]
  without: [without, excluding, exclude, except, except for, apart from, other than, leaving out, leave out, but not,
    omitting]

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
    per decade, K per decade, decadal rate, slope, pace, faster, slower, long term trend, decadal trend]
  and_trend: [change and trend, change and trends, changes and trends, trend and change, trends and changes,
    change and the trend, and what is the trend, give the trend too, give the trends too]
  change: [change, changes, changed, changing, increase, increases, increased, increasing, rise, rises, rose, risen,
    rising, decrease, decreases, decreased, decreasing, decline, declines, declined, declining, shrink, shrinks, shrunk,
    shrinking, shrank, loss]
  difference: [difference, differences, differ, differs, difference between, differences between, disagree,
    discrepancy, discrepancies]
  percent: [percent, per cent, percentage, in %]
  amount: [how much, amount, magnitude]
  mean: [mean, means, average, averages, averaged, on average, area mean, area weighted, climatological, typical,
    time mean, long term mean]
  climatology: [climatology, climatologies, mean state, mean climate, mean and]
  models: [model, models, each model, every model, per model, model by model, each of the models, multi model,
    multimodel, ensemble, CMIP6, CMIP, each CMIP6, every CMIP6, each climate model, GCMs, between models,
    between the models, individual models, inter model, intermodel]
  ranking: [rank, ranks, ranking, ranked, fastest, slowest, the most, the least, spread, model range, range across models, range of the models,
    sorted,
    is highest, is lowest, has the highest, has the lowest, has the largest, has the smallest, has the strongest]
  agreement: [agree, agrees, agreement, agree on the sign, agreement on the sign, robust,
    percentage of models agree, fraction of models agree, how many models agree]
  interval: [confidence interval, confidence intervals, 95% confidence interval, 95% confidence intervals, uncertainty,
    uncertainties, error bars, significant, significance, significantly, statistically significant,
    statistical significance, stippling]
  projected: [projected, projection, projections, project, projects, future, expected, expect, predict, predicted]
  map: [map, maps, mapped, spatial pattern, spatial patterns, pattern, patterns, spatial distribution,
    geographical distribution, where]
  series: [time series, timeseries, series, over time, through time, evolution, evolve, evolves, evolved, year by year,
    each year, every year]
  anomaly: [anomaly, anomalies]
  cycle: [seasonal cycle, seasonal cycles, annual cycle, annual cycles, monthly climatology, seasonality,
    month by month, through the year, over the course of the year, seasonal variation, seasonal amplitude]
  amplitude: [amplitude, amplitudes, phase, phases, timing, peak month]
  variability: [variability, interannual variability, inter annual variability, year to year variability,
    interannual standard deviation, vary from year to year, varies from year to year, year to year variation,
    year to year variations, year to year standard deviation]
  bias: [how well, reproduce, reproduces, capture, captures, match, matches, represent, represents, consistent with,
    realistic, how good, how close, how accurate, how accurately]
  # These ask for the bias itself, and count as that cue too.
  offset: [bias, biases, biased, overestimate, overestimates, underestimate, underestimates, too warm or too cold,
    too wet or too dry]
  score: [RMSE, RMSEs, RMS error, RMS errors, root mean square error, root mean squared error, root mean square errors,
    RMS difference, error, errors, pattern correlation, pattern correlations, spatial correlation, Taylor diagram,
    Taylor diagrams, skill, score, scores, performance, perform, performs, best, worst, closest, best to worst,
    lowest RMSE, smallest RMSE, has the lowest RMSE, has the smallest RMSE, the lowest RMSE, the smallest error]
  response: [response, responses, forced response, forced responses, detect, detection]
  ecs: [ECS, equilibrium climate sensitivity, equilibrium climate sensitivities, effective climate sensitivity,
    climate sensitivity, climate sensitivities, how sensitive, equilibrium sensitivity, sensitivity to doubled CO2,
    equilibrium warming, feedback, feedbacks, feedback parameter, feedback parameters, radiative forcing,
    effective radiative forcing, forcing and feedback, forcing and feedbacks, feedback and forcing, ECS forcing,
    forcing feedback, first 150 years, 150 years]
  tcr: [TCR, transient climate response, transient climate responses, transient response, years 61 80,
    years 61 to 80, at the time of CO2 doubling]
  gregory: [Gregory, Gregory regression, Gregory plot, Gregory plots, Gregory et al 2004, Gregory 2004]
  no_regression: [without regression, without a regression, without using regression, without using a regression,
    without any regression, no regression, regression free, non regression, not using regression,
    does not use regression, other than regression, without Gregory regression]
  drift: [drift removed, removing the drift, remove the drift, after removing the drift, after removing drift,
    drift corrected, corrected for drift, for doubled CO2, for a doubling of CO2, to a doubling of CO2]
  when: [when, in which year, in what year, which year, what year, by when, crossing year, crossing years,
    crossing time]
  reached: [reached, exceeded, crossed, passed, first reached, first exceeded]

# Each phrase allows these variables, the first preferred. A question's phrases must agree on one.
variables:
  - {means: [tas, ta], words: [temperature, temperatures, air temperature, air temperatures]}
  - {means: [tas, ts], words: [surface temperature, surface temperatures]}
  - {means: [tas], words: [surface air temperature, surface air temperatures, near surface temperature,
      near surface air temperature, 2 m temperature, 2m temperature, 2 m air temperature, 2m air temperature, GSAT, GMST]}
  - {means: [ts, tas], surface: land, words: [land surface temperature, land surface temperatures]}
  - {means: [ts], words: [skin temperature]}
  - {means: [tos], words: [SST, SSTs, sea surface temperatures, sea surface]}
  - {means: [pr], words: [rain, rains, rainfall, precip, precipitation rate, rainfall rate]}
  - {means: [evspsbl], words: [evapotranspiration]}
  - {means: [sfcWind], words: [wind speed, wind speeds, surface wind speed, surface wind speeds, surface wind,
      surface winds, near surface wind, 10 m wind speed, 10m wind speed]}
  - {means: [mrro], words: [runoff, run off]}
  - {means: [rlut], words: [OLR, outgoing longwave radiation]}
  - {means: [rtnt], words: [net TOA flux, net TOA radiation, TOA imbalance, energy imbalance, radiative imbalance,
      net radiation at the top of the atmosphere, net top of atmosphere flux, top of atmosphere imbalance,
      top of atmosphere energy imbalance, TOA energy imbalance]}
  - {means: [swcre], words: [shortwave CRE, SW CRE, SW cloud radiative effect, shortwave cloud forcing,
      short wave cloud radiative effect, shortwave cloud radiative forcing]}
  - {means: [lwcre], words: [longwave CRE, LW CRE, LW cloud radiative effect, longwave cloud forcing,
      long wave cloud radiative effect, longwave cloud radiative forcing]}
  - {means: [netcre], words: [CRE, net CRE, cloud radiative effect, cloud forcing, net cloud forcing,
      cloud radiative forcing]}
  - {means: [netcre], cue: parts, words: [cloud radiative effects, shortwave and longwave cloud radiative effect,
      shortwave and longwave cloud radiative effects, longwave and shortwave cloud radiative effect,
      longwave and shortwave cloud radiative effects, shortwave and longwave CRE, SW and LW CRE,
      shortwave longwave and net cloud radiative effect, shortwave longwave and net cloud radiative effects,
      cloud radiative effect shortwave and longwave]}
  - {means: [albedo, planetary_albedo], words: [albedo]}
  - {means: [planetary_albedo], words: [TOA albedo, top of atmosphere albedo]}
  - {means: [siconc], words: [sea ice concentrations, sea ice fraction, ice concentration]}
  - {means: [siarea, siextent, siconc], words: [sea ice, sea ice cover]}
  - {means: [siarea], words: [ice area]}
  - {means: [siextent], words: [ice extent]}
  - {means: [thermocline], words: [depth of the thermocline, 20°C isotherm, 20°C isotherm depth, Z20]}
  - {means: [ohc], words: [heat content]}
  - {means: [tas, ta], words: [air]}
  - {means: [tas, ta, tos, ts], cue: change, words: [warming, warmed, warms, warm, warm up, warmed up, warmer, heat up,
      heated up, cooling, cooled, cools, cool, hotter]}
  - {means: [tas, ta, tos, ts], cue: mean, words: [how warm, how cold, how hot]}
  - {means: [pr], cue: mean, words: [how wet]}
  - {means: [pr], cue: change, words: [wetter, wetter or drier]}
  - {means: [tas], cue: change, words: [surface warming, climate change]}

# `south` is the meaning in a region that lies south of the equator.
seasons:
  - {means: annual, words: [annual, yearly, annually, all year, whole year, year round]}
  - {means: DJF, words: [DJF, boreal winter, northern winter, austral summer]}
  - {means: MAM, words: [MAM, boreal spring, northern spring, austral autumn]}
  - {means: JJA, words: [JJA, boreal summer, northern summer, austral winter]}
  - {means: SON, words: [SON, boreal autumn, boreal fall, northern autumn, austral spring]}
  - {means: DJF, south: JJA, words: [winter, winters, wintertime]}
  - {means: MAM, south: SON, words: [spring, springtime]}
  - {means: JJA, south: DJF, words: [summer, summers, summertime]}
  - {means: SON, south: MAM, words: [autumn]}
  - {means: JJAS, words: [JJAS]}
  - {means: NDJFM, words: [NDJFM]}
  - {means: DJFM, words: [DJFM]}
  - {means: JFM, words: [JFM]}
  - {means: AMJ, words: [AMJ]}
  - {means: JAS, words: [JAS]}
  - {means: OND, words: [OND]}

# A name that ends in * stands for those in the data that start so. Its first phrase is the one that sentences use.
experiments:
  historical: [historical, historical one]
  ssp119: [SSP1-1.9, ssp119]
  ssp126: [SSP1-2.6, ssp126]
  ssp245: [SSP2-4.5, ssp245]
  ssp370: [SSP3-7.0, ssp370]
  ssp585: [SSP5-8.5, ssp585]
  ssp*: [each scenario, every scenario, all scenarios, all the scenarios, the scenarios, different scenarios,
    future scenarios, different future scenarios, between scenarios, between the scenarios, across scenarios,
    by scenario, per scenario, SSP, SSPs, each SSP, every SSP, emission scenarios, emissions scenarios]
  hist*: [the DAMIP experiments, DAMIP, each DAMIP, each experiment, single forcing, each single forcing]
  hist-GHG: [hist-GHG, GHG only, greenhouse gas only]
  hist-aer: [hist-aer, aerosol only]
  hist-nat: [hist-nat, natural only]
  piControl: [piControl, pre industrial control, preindustrial control]
  abrupt-4xCO2: [abrupt-4xCO2, 4xCO2, abrupt4xCO2]
  1pctCO2: [1pctCO2, 1% CO2]

datasets:
  observations: [observations, observation, observed, observational, obs, reality, the real world]

members:
  all: [all members, all ensemble members, every member, each member, all runs, all the members, all available members]
  first: [first member, one member, first ensemble member]

periods:
  1850/1900: [pre industrial, preindustrial, pre industrial levels, preindustrial levels, pre industrial times]
  2081/2100: [end of the century, end of century, end of this century, end of the 21st century, by 2100, late century,
    late 21st century]
  2041/2060: [mid century, middle of the century]
