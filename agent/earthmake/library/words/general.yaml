# The library planner's closed vocabulary, with the other files here.
# Case, accents and hyphens do not count. The catalog adds its datasets,
# experiments, members and variables, and runtime/regions.toml its regions.

# Words that change nothing about what is computed. Negations, conditions, comparatives and numbers never belong here.
filler: >-
  a an the of in at on for to during across within throughout by from and with under is was are were be been being
  has have had do does did will would can could should what whats which how please me us we i you my our it its their
  there this that these those show give tell compute calculate estimate find get determine report list plot draw
  display quantify assess analyse analyze evaluate want like know need see look let lets s according using use based
  data dataset datasets output outputs period periods years year level pressure-level region area season months month
  scenario scenarios experiment experiments value values figure graph chart available over simulate simulates simulated
  simulation simulations run runs as say says consider considering take taken make produce create provide describe
  investigate examine obtain derive big large strong exactly just

# Words that say what a following period or name is for. A recipe's slot must take the role.
roles:
  reference: [relative to, compared to, compared with, with respect to, against, versus, vs, baseline, reference period,
    base period, measured from, above, than, minus]
  without: [without, excluding, except, except for, apart from, other than, leaving out, but not]

# Ideas that choose a recipe.
cues:
  trend: [trend, trends, linear trend, linear trends, how fast, how quickly, how rapidly, rate, rates, rate of change,
    per decade, decadal rate, slope, pace]
  change: [change, changes, changed, changing, increase, increases, increased, increasing, rise, rises, rose, risen,
    rising, decrease, decreases, decreased, decline, declined, difference, differ]
  amount: [how much, amount, magnitude]
  mean: [mean, means, average, averages, averaged, on average, area mean, area weighted, climatological, typical]
  models: [model, models, each model, every model, all models, all the models, per model, model by model, each of the models,
    multi model, multimodel, ensemble, CMIP6, CMIP, climate models, all, each]
  ranking: [rank, ranking, ranked, fastest, slowest, the most, the least, spread, range, compare, comparison]
  interval: [confidence interval, confidence intervals, uncertainty, uncertainties, error bars, significant, significance]
  projected: [projected, projection, projections, project, future, expected]
  map: [map, maps, spatial pattern, pattern, spatial distribution, geographical distribution, where]
  series: [time series, timeseries, series, over time, evolution, evolve, evolved, year by year, each year, every year]
  anomaly: [anomaly, anomalies]
  cycle: [seasonal cycle, annual cycle, monthly climatology]

# Each phrase allows these variables, the first preferred. A question's phrases must agree on one.
variables:
  - {means: [tas, ta], words: [temperature, temperatures, air temperature, air temperatures]}
  - {means: [tas, ts], words: [surface temperature, surface temperatures]}
  - {means: [tas], words: [surface air temperature, near surface temperature, near surface air temperature,
      2 m temperature, 2m temperature, 2 m air temperature, GSAT]}
  - {means: [ts], words: [skin temperature]}
  - {means: [tos], words: [SST, SSTs, sea surface temperatures, sea surface]}
  - {means: [pr], words: [rain, rainfall, precip, precipitation rate, rainfall rate]}
  - {means: [sfcWind], words: [wind speed, surface wind speed]}
  - {means: [mrro], words: [runoff]}
  - {means: [rlut], words: [OLR, outgoing longwave radiation]}
  - {means: [tas, ta], words: [air]}
  - {means: [tas, ta, tos, ts], cue: change, words: [warming, warmed, warms, warm, warm up, warmed up, warmer, heat up,
      heated up, cooling, cooled, cool]}
  - {means: [tas, ta, tos, ts], cue: mean, words: [how warm, how cold, how hot]}
  - {means: [tas], cue: change, words: [surface warming]}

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

experiments:
  historical: [historical]
  ssp119: [SSP1-1.9, ssp119]
  ssp126: [SSP1-2.6, ssp126]
  ssp245: [SSP2-4.5, ssp245]
  ssp370: [SSP3-7.0, ssp370]
  ssp585: [SSP5-8.5, ssp585]

members:
  all: [all members, all ensemble members, every member, each member]
  first: [first member, one member]

periods:
  1850/1900: [pre industrial, preindustrial, pre industrial levels, preindustrial levels, pre industrial times]
  2081/2100: [end of the century, end of century, end of this century, end of the 21st century]
  2041/2060: [mid century, middle of the century]
