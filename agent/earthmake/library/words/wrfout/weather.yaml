# Questions about existing WRF output. They are read with these words and the general filler alone, as "pressure" and
# "total" mean other things here than in a question about climate. The data add their experiments and members.
filler: >-
  plot plots wrf wrfout file files model field fields extract locate identify diagnose visualise visualize generate mark marked
  marking highlight highlighted label overlaid overlay overlaying line curve table high-resolution coastlines coastline
  meteorological colour color colorbar colourbar bar scale filled contour contours 2d two-dimensional red star box
  existing case structure also then zone zones through reach reaches reached become becomes

roles:
  reference: [relative to, compared to, compared with, against, versus, vs, than, minus]

cues:
  storm: [storm, storms, typhoon, hurricane, cyclone, tropical cyclone, tc, vortex]
  eye: [eye]
  ahead: [ahead]
  squall: [squall, squall line, squall lines, convective line, mcs]
  intensity: [intensity, central pressure, central sea level pressure, minimum central pressure, lowest central pressure,
    minimum pressure, lowest pressure, minimum sea level pressure, lowest sea level pressure, minimum slp, mslp minimum,
    time pressure, how deep, how intense, how strong does, how strong did]
  peak: [peak intensity, at its peak, at its strongest, at its deepest, maximum intensity, mature stage]
  track: [track, tracks, path, trajectory, trajectories, movement path, movement, motion, move, moves, position,
    positions, go, goes, storm centre, storm center, typhoon centre, typhoon center, cyclone centre, cyclone center]
  steering: [steering flow, steering wind, steering winds, steering current]
  rain: [rain, rainfall, precipitation, precip, rained, convective non convective, convective and non convective,
    convective plus non convective, convective and grid scale, rainc rainnc, rainc and rainnc]
  total: [total, totals, accumulated, accumulation, cumulative, fell, falls, fall, whole run]
  divergence: [divergence, horizontal divergence, divergent color bar, divergent colour bar, divergent colorbar,
    diverging colour bar, diverging color bar]
  convergence: [convergence, convergence zone, convergence zones, strongest convergence, extreme strong convergence,
    extreme convergence, strong convergence, maximum convergence, convergence region]
  strongest divergence: [strongest divergence, extreme divergence, strong divergence, divergence zone, divergence zones]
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
    weaker, intensify, intensifies, accelerate, accelerates, speed up, speed it up, prolong, prolongs, deflect, deflects,
    deflection, deviate, deviates, deviation,
    track deviation, shift, shifts, or move its track, or shift its track,
    or change its track, or its track, treatment, treatments, between the runs, between the experiments, the two runs,
    these two runs, the two experiments, the two cyclone runs, the two squall line runs,
    compared with the control, compared to the control, relative to the control,
    than the control, than in the control, with the control, against the control, from the control, beyond the noise,
    stand out from the noise, significant]
  change: [change, changes, changed]
  heading: [northward, southward]
  summary: [summary, summarise, summarize, overview]
  map: [map, maps, spatial distribution, distribution, pattern, where, location]
  centre: [centre, center]
  series: [time series, series, over time, evolution, evolve, evolves, time, when,
    life cycle, full life cycle, against time, versus time, vs time, as a function of time]
  each time: [each time, every time step]
  highest: [maximum, max, highest, largest, heaviest, peak]
  strongest: [strongest, extreme]
  lowest: [minimum, min, lowest]
  mean: [mean, average]
  area mean: [area mean, area average, domain mean, domain average]
  amount: [how much, how far]

# The field and the sign of the change. Treatments with an amount are scanned.
treatments:
  - {means: [sea, 1], words: [warmer sea, warmer seas, warmer ocean, warmer sst, higher sst, warm sst anomaly]}
  - {means: [sea, -1], words: [cooler sea, colder sea, cooler ocean, colder ocean, cooler sst, lower sst, cold sst anomaly]}
  - {means: [sea, 0], words: [sst anomaly, sst anomalies]}
  - {means: [soil, 1], words: [wetter soil, higher soil moisture, increased soil moisture]}
  - {means: [soil, -1], words: [dry soil, drier soil, abnormally dry soil, low soil moisture, lower soil moisture,
      reduced soil moisture]}

# Those in lower case that have a form near the ground take it unless a level is named.
fields:
  slp: [sea level pressure, slp, mslp, mean sea level pressure, pressure field]
  PSFC: [surface pressure, psfc]
  T2: [2 m temperature, 2m temperature, 2 m air temperature, t2, near surface temperature, surface air temperature]
  TSK: [skin temperature, tsk]
  SST: [sea surface temperature, sst]
  tc: [temperature, air temperature]
  theta: [potential temperature]
  eth: [equivalent potential temperature, theta e]
  td: [dew point, dewpoint]
  rh: [relative humidity]
  td2: [2 m dew point]
  rh2: [2 m relative humidity]
  theta2: [2 m potential temperature]
  vort10: [10 m vorticity]
  wspd10: [10 m wind speed, 10 m wind, 10m wind, 10 m winds, 10m wind speed, surface wind, surface wind speed,
    u10 and v10, 10 m]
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
  LH: [latent heat flux, latent heat]
  HFX: [sensible heat flux, sensible heat]
  PBLH: [boundary layer height, pbl height, pblh]
  ter: [terrain, terrain height, topography, orography]

moments:
  last: [last time, final time, the end, end of the run, last output time]
  first: [first time, initial time, the start, start of the run, first output time]

boundary_zones:
  5: [without the boundary zone, excluding the boundary zone, leaving out the boundary zone, without the relaxation zone,
    without the boundary, excluding the boundary]
