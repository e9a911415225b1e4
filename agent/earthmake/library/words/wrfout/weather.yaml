# Questions about existing WRF output. They are read with these words and the general filler alone, as "pressure" and
# "total" mean other things here than in a question about climate. The data add their experiments and members.
filler: >-
  plot plots wrf wrfout file files model field fields extract locate identify diagnose visualise visualize generate mark marked
  marking highlight highlighted label overlaid overlay overlaying line curve table high-resolution coastlines coastline
  meteorological colour color colorbar colourbar bar scale filled contour contours 2d two-dimensional red star box
  existing case structure also then zone zones through reach reaches reached become becomes simulation simulations simulated forecast
  gets sustained anywhere point cell whole entire full modelled modeled attained produces produced level

roles:
  reference: [relative to, compared to, compared with, against, versus, vs, than, minus]

idioms: [each of the two, both of the]

cues:
  storm: [storm, storms, typhoon, hurricane, cyclone, tropical cyclone, tc, vortex]
  eye: [eye]
  ahead: [ahead]
  squall: [squall, squall line, squall lines, convective line, mcs]
  intensity: [intensity, central pressure, central sea level pressure, minimum central pressure,
    lowest central pressure, time pressure, how deep, how intense, how strong does, how strong did]
  lowest_slp: [minimum pressure, lowest pressure, minimum sea level pressure, lowest sea level pressure, minimum slp,
    mslp minimum, min slp, minimum mslp, lowest slp, min mslp]
  control_run: [control, ctrl, unperturbed, baseline]
  peak: [peak intensity, at its peak, at its strongest, at its deepest, maximum intensity, mature stage]
  track: [track, tracks, path, trajectory, trajectories, movement path, movement, motion, move, moves, position,
    positions, go, goes, storm centre, storm center, typhoon centre, typhoon center, cyclone centre, cyclone center]
  steering: [steering flow, steering wind, steering winds, steering current]
  rain: [rain, rainfall, precipitation, precip, rained, convective non convective, convective and non convective,
    convective plus non convective, convective and grid scale, rainc rainnc, rainc and rainnc]
  total: [total, totals, accumulated, accumulation, cumulative, fell, falls, fall, whole run, accumulates, drop, drops,
    dropped]
  divergence: [divergence, horizontal divergence, divergent color bar, divergent colour bar, divergent colorbar,
    diverging colour bar, diverging color bar]
  convergence: [convergence, convergence zone, convergence zones, strongest convergence, extreme strong convergence,
    extreme convergence, strong convergence, maximum convergence, convergence region]
  strongest divergence: [strongest divergence, extreme divergence, strong divergence, divergence zone,
    divergence zones]
  warm_core: [warm core, height radius, radius height, azimuthal mean temperature, azimuthal average temperature,
    azimuthally averaged temperature, azimuthal mean of temperature, temperature anomaly, radial temperature]
  section: [cross section, cross sections, vertical section, section]
  vertical: [vertical]
  cold_pool: [cold pool, cold pools, how cold is the cold pool]
  gust_front: [gust front, gust fronts]
  speed: [speed, propagation speed, movement speed, translation speed, how fast]
  lifespan: [lifespan, life span, lifetime, how long, last, lasts, duration, length]
  fluxes: [surface fluxes, heat fluxes, surface heat fluxes, fluxes, latent and sensible heat fluxes,
    sensible and latent heat fluxes, surface energy balance]
  effect: [effect, effects, affect, affects, impact, impacts, influence, compare, comparison, difference, differences,
    differ, differs, deepen, deepens, deeper, strengthen, strengthens, enhance, enhances, weaken, weakens, stronger,
    weaker, intensify, intensifies, accelerate, accelerates, speed up, speed it up, prolong, prolongs, deflect,
    deflects, deflection, deviate, deviates, deviation, track deviation, shift, shifts, or move its track,
    or shift its track, or change its track, or its track, treatment, treatments, between the runs,
    between the experiments, the two runs, these two runs, the two experiments, the two cyclone runs,
    the two squall line runs, compared with the control, compared to the control, relative to the control,
    than the control, than in the control, with the control, against the control, from the control, beyond the noise,
    stand out from the noise, significant, higher, lower, larger, smaller, greater, more, less, extra, additional,
    increase, increases, increased, decrease, decreases, reduce, reduces, reduction, raise, raises, lowers, warmer,
    cooler, colder, compared to control, compared with control, relative to control, than control, vs control,
    versus control, minus control, minus the control, versus the control, vs the control, than in control, deepening,
    response, relative to its control]
  change: [change, changes, changed, rise, rises, rose]
  heading: [northward, southward]
  summary: [summary, summarise, summarize, overview]
  map: [map, maps, spatial distribution, distribution, pattern, where, location, latitude, longitude]
  centre: [centre, center]
  series: [time series, series, over time, evolution, evolve, evolves, time, what time, life cycle, full life cycle,
    against time, versus time, vs time, as a function of time]
  when: [when]
  each time: [each time, every time step]
  highest: [maximum, max, highest, largest, heaviest, peak, how high, greatest, biggest, warmest, wettest,
    wettest point, top]
  strongest: [strongest, extreme]
  lowest: [minimum, min, lowest, how low, smallest, coldest, deepest]
  mean: [mean, average, averaged, on average]
  area mean: [area mean, area average, domain mean, domain average, domain averaged, area averaged,
    averaged over the domain, domain wide mean, domain wide average, spatial mean, spatially averaged,
    averaged over the whole domain]
  amount: [how much, how far, how many]

# The field and the sign of the change. Treatments with an amount are scanned.
treatments:
  - {means: [sea, 1], words: [warmer sea, warmer seas, warmer ocean, warmer sst, higher sst, warm sst anomaly, warm sea,
      warm sst, warmed sea, warming the sea, warm run, warmer run, sea warming, sst increase, warming the ocean]}
  - {means: [sea, -1], words: [cooler sea, colder sea, cooler ocean, colder ocean, cooler sst, lower sst,
      cold sst anomaly]}
  - {means: [sea, 0], words: [sst anomaly, sst anomalies]}
  - {means: [soil, 1], words: [wetter soil, higher soil moisture, increased soil moisture]}
  - {means: [soil, -1], words: [dry soil, drier soil, abnormally dry soil, low soil moisture, lower soil moisture,
      reduced soil moisture, drying the soil, dry run, dry case, dried soil, soil drying, drier soils, dry soils]}

# Those in lower case that have a form near the ground take it unless a level is named.
fields:
  slp: [sea level pressure, slp, mslp, mean sea level pressure, pressure field]
  PSFC: [surface pressure, psfc]
  T2: [2 m temperature, 2m temperature, 2 m air temperature, t2, near surface temperature, surface air temperature,
    2 metre temperature, 2 meter temperature, 2m air temperature, near surface air temperature]
  TSK: [skin temperature, tsk]
  SST: [sea surface temperature, sst]
  tc: [temperature, air temperature]
  theta: [potential temperature]
  eth: [equivalent potential temperature, theta e]
  td: [dew point, dewpoint]
  rh: [relative humidity]
  td2: [2 m dew point, 2 m dewpoint, 2 m dew point temperature, 2 m dewpoint temperature]
  rh2: [2 m relative humidity]
  theta2: [2 m potential temperature]
  vort10: [10 m vorticity]
  wspd10: [10 m wind speed, 10 m wind, 10m wind, 10 m winds, 10m wind speed, surface wind, surface wind speed,
    u10 and v10, 10 m, 10 metre wind, 10 meter wind, 10 metre wind speed, 10 meter wind speed, near surface wind,
    near surface wind speed, surface winds, 10 m wind speeds]
  wspd: [wind speed, wind, winds]
  vort: [vorticity, relative vorticity]
  avo: [absolute vorticity]
  pvo: [potential vorticity]
  wa: [vertical velocity, vertical wind, updraft, updraught]
  z: [geopotential height]
  dbz: [reflectivity, radar reflectivity, radar echo, dbz]
  mdbz: [composite reflectivity, maximum reflectivity, column maximum reflectivity]
  mcape: [cape]
  pw: [precipitable water]
  Q2: [2 m mixing ratio, 2 m water vapour mixing ratio, 2 m water vapor mixing ratio, q2]
  LH: [latent heat flux, latent heat, lh, surface latent heat flux]
  HFX: [sensible heat flux, sensible heat, hfx, surface sensible heat flux]
  PBLH: [boundary layer height, pbl height, pbl, boundary layer, pblh, boundary layer depth,
    planetary boundary layer height, pbl depth]
  ter: [terrain, terrain height, topography, orography]

moments:
  last: [last time, final time, the end, end of the run, last output time, final output time, final time step,
    last time step, last output, final output, end of the simulation, final]
  first: [first time, initial time, the start, start of the run, first output time, first time step, first output,
    initial, initially]

boundary_zones:
  5: [without the boundary zone, excluding the boundary zone, leaving out the boundary zone,
    without the relaxation zone, without the boundary, excluding the boundary]

methods:
  area_mean: [area weighted]

# ../rules.yaml says how rules are written.
rules:
  - {if: [when], unless: [treated], add: [series]}
  - {if: [when], drop: [when]}
  - if: ["@reference moment", change|effect|total]
    unless: [rain, treated, track, "@reference experiment"]
    drop: [change, effect, total]
    add: [difference]
  - {if: [lowest_slp], unless: [track, peak, series, each time, eye, steering, warm_core, summary, "@every", "@mark"],
      add: [one_pressure]}
  - {if: [intensity, "@moment"], unless: [track, peak, warm_core, steering], add: [one_pressure]}
  - {if: [one_pressure, effect|treated], unless: ["@moment"], drop: [one_pressure]}
  - {if: [one_pressure], drop: [one_pressure, lowest_slp, intensity], add: [lowest], say: {field: slp}}
  - {if: [lowest_slp], drop: [lowest_slp], add: [intensity]}
  - {if: [storm, centre, "@moment"], unless: ["@field", rain, warm_core, divergence, convergence], add: [track]}
  - {if: [divergence, strongest], unless: [convergence], add: [strongest divergence]}
  - {if: [change, "treated|@reference experiment|control_run"], add: [effect]}
  - {if: [treated, control_run], add: [effect]}
  # One number of one field is compared by the recipe for that field, and anything else by that for the experiment.
  - if: ["effect|treated|@reference experiment", "@field|rain",
      "highest|lowest|strongest|mean|area mean|@moment|@level|@field=LH|@field=HFX|@field=PBLH"]
    unless: [track, intensity, steering, warm_core, cold_pool, gust_front, fluxes, summary]
    add: [one_number]
  - {if: [one_number, "effect|@reference experiment"], drop: [effect, change, treated], add: [contrasted]}
  - {if: [one_number, treated], drop: [treated], add: [treated_run]}
  - {if: [contrasted|difference,
      "'deeper|'deepen|'lower|'less|'smaller|'cooler|'colder|'weaker|'fall|'drop|'decrease|'reduce"], add: [down]}
  - {if: [one_number], drop: [one_number]}

mild: [control_run, down]
