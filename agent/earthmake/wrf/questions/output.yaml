# Questions about existing WRF output. The data add their experiments and members.
# questions/words/common.yaml explains the sections.
topic: wrf output
filler: >-
  plot plots wrf wrfout model field fields locate identify generate meteorological existing case through reach reaches
  reached simulation simulations simulated forecast anywhere modelled modeled attained produces produced run runs
  experiment experiments domain
idioms: [each of the two, both of the, how much, how far, how many, how strong is, how strong was, how strong are, how strong were]
true_where:
  down: [always]
  storm: [always]
  most_unstable: [field]
  squall: [always]
nouns:
  a_mark: {true_where: [map, series], words: [mark, marked, marking, highlight, highlighted, label, red star, star, box,
    red box]}
  a_line: {true_where: [series, track], words: [line, curve]}
  a_map: {true_where: [map, section, track_map, animation], words: [overlaid, overlay, overlaying, high resolution, coastline,
    coastlines, colour, color, colorbar, colourbar, color bar, colour bar, colour scale, color scale, filled, contour,
    contours, 2d, two dimensional, structure]}
  a_cell: {true_where: [area_max, area_min, at_point, sounding], words: [point, cell, grid point, grid cell, zone, zones, area, region]}
  a_level: {true_where: [level, pressure_levels], words: [level, levels]}
  a_height: {true_where: [level, profile, section], words: [height of, altitude of, with height, against height,
    versus height, as a function of height]}
  a_scheme: {true_where: [experiments], words: [scheme, schemes, pbl scheme, pbl schemes, boundary layer scheme,
    boundary layer schemes, microphysics scheme, microphysics schemes, cumulus scheme, cumulus schemes]}
  an_amount: {true_where: [rain, snowfall], words: [amount, amounts]}
  as_water: {true_where: [snowfall], words: [water equivalent, liquid equivalent]}
  sustained: {true_where: [wspd10, wspd], words: [sustained]}
  a_diagram: {true_where: [skew_t], words: [diagram, log p, logp, parcel, parcel path, lifted parcel, parcel trace,
    parcel profile, equilibrium level]}
  a_format: {true_where: [export], words: [convert, compliant, conventions, format]}
  radar_colours: {true_where: [map, section, animation], words: [radar colours, radar colors, nws colours, nws colors,
    radar colour scale, radar color scale, nws radar colours, nws radar colors, nws colour scale, nws color scale]}
  a_site: {true_where: [at_point, sounding], words: [site, station, spot, at the location, at location]}
  area_weights: {true_where: [area_mean], words: [area weighted]}
phrases:
  - {terms: [effect, a_control], words: [compared with the control, compared to the control,
      relative to the control, than the control, than in the control, with the control, against the control,
      from the control, compared to control, compared with control, relative to control, than control, vs control,
      versus control, minus control, minus the control, versus the control, vs the control, than in control,
      relative to its control]}
  - {terms: [effect, down], words: [deeper, deepen, lower, less, smaller, cooler, colder, weaker, decrease, reduce]}
  - {terms: [total, down], words: [fall, drop]}
  - {terms: [skew_t], field: mcape, parcel: surface, words: [sbcape, surface based cape]}
  - {terms: [skew_t], field: mcape, parcel: mixed layer, words: [mlcape, mixed layer cape]}
  - {terms: [most_unstable], field: mcape, words: [mucape, most unstable cape]}
  - {field: shear06, layer: shear01, words: [low level shear, low level wind shear]}
  - {terms: [animation], field: dbz, words: [radar loop, radar animation, radar movie]}
  - {terms: [rain, highest], words: [most rain, most precipitation]}
  - {terms: [snowfall, highest], words: [most snow]}
patterns:
  - {regex: '(?:(?<=hpa )|(?<=mb ))heights?', field: z}
  - {regex: '(?:(?<=\dm )|(?<=[ \d]km )|(?<=\d m ))(?:height|altitude)', term: a_height}
  - {regex: '(?!(?:2|10)[\s-]*m\b)(\d+(?:\.\d+)?)[\s-]*(km|m)(?=\s+(?:agl|a?m?sl|above|height|altitude|wind|reflectivity|temperature|relative))', level: '{1} {2}'}
  - {regex: '(?:(?<=at )|(?<=height of )|(?<=altitude of )|(?<=m and ))(?!(?:2|10)\s*m\b)(\d+(?:\.\d+)?)\s*(km|m)(?!\s+(?:domain|nest|grid|resolution|run|simulation|model|output|wrf|forecast|experiment|case))', level: '{1} {2}'}
  - {regex: '(?:(?:from|between)\s+)?(?:0|(?:the\s+)?surface|sfc)(?:\s*km)?[\s-]*(?:-|to|and)[\s-]*([136])[\s-]*km(?:\s+(?:agl|layer))?', layer: 'shear0{1}'}
  - {regex: '(?:(?:from|between)\s+)?(?:850(?:\s*(?:hpa|mb))?\s*(?:-|to|and)\s*200|200(?:\s*(?:hpa|mb))?\s*(?:-|to|and)\s*850)\s*(?:hpa|mb)(?=.*shear)', layer: deep_shear}
  - {regex: '(?<=shear )(?:(?:from|between)\s+)?850(?:\s*(?:hpa|mb))?\s*(?:-|to|and)\s*200\s*(?:hpa|mb)', layer: deep_shear}
  - {regex: '(\d+)(?=(?:(?:,|,?\s+and)\s+\d+)+\s*(?:hpa|mb))', level: '{1} hPa'}
  - {regex: '(?:in|over|during)\s+the\s+(?:last|final)\s+(\d+)\s*(?:h|hrs?|hours)', every: '{1} h', moment: last, term: last_span}
  - {regex: '(?:in|over|during)\s+the\s+(?:last|final)\s+hour', every: 1 h, moment: last, term: last_span}
  - {regex: '(?:in\s+)?(?:each|per)\s+hour', every: 1 h}
  - {regex: '(?:in\s+)?each\s+(\d+)[\s-]*(?:h|hours?)(?:\s+(?:interval|period))?', every: '{1} h'}
  - {regex: '(\d+)\s*(?:h|hr|hour)(?=\s+(?:accumulated\s+)?(?:rain|precip|snow))', length: '{1}'}
  - {regex: '(?:in\s+)?mm\s*(?:/|per\s+)(?:h|hr|hour)', term: rate}
synonyms:
  parcel:
    surface: [surface parcel, surface based parcel, surface based]
    mixed layer: [mixed layer parcel]
    most unstable: [most unstable parcel]
  term:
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
    rain: [rain, rainfall, precipitation, precip, rained, convective + non convective, convective and non convective,
      convective plus non convective, convective and grid scale, rainc + rainnc, rainc and rainnc]
    total: [total, totals, accumulated, accumulation, cumulative, fell, falls, whole run, accumulates, drops,
      dropped]
    divergence: [divergence, horizontal divergence, divergent color bar, divergent colour bar, divergent colorbar,
      diverging colour bar, diverging color bar]
    convergence: [convergence, convergence zone, convergence zones, strongest convergence, extreme strong convergence,
      extreme convergence, strong convergence, maximum convergence, convergence region]
    strongest_divergence: [strongest divergence, extreme divergence, strong divergence, divergence zone,
      divergence zones]
    warm_core: [warm core, height radius, radius height, azimuthal mean temperature, azimuthal average temperature,
      azimuthally averaged temperature, azimuthal mean of temperature, temperature anomaly, radial temperature]
    section: [cross section, cross sections, vertical section, section]
    vertical: [vertical]
    above_ground: [height above ground, heights above ground, height above the ground, above ground, above the ground, above ground level, agl, above the surface]
    above_sea: [above sea level, above mean sea level, asl, amsl, msl]
    pressure_levels: [pressure levels, standard pressure levels, isobaric levels]
    skew_t: [skew t, skewt, skew ts, sounding, soundings, hodograph, hodographs]
    profile: [profile, profiles]
    middle: [domain centre, domain center, centre of the domain, center of the domain, middle of the domain]
    meteogram: [meteogram, meteograms, meteorogram]
    barbs: [barbs, barb, wind barbs, wind vectors, vectors, barbs in knots, wind barbs in knots]
    animation: [animate, animated, animation, movie, loop, gif, video]
    export: [export, save, cf, as netcdf, to netcdf, as a netcdf, to a netcdf]
    snowfall: [snowfall, snow fall, snow, snowed, snownc]
    intervals: [each interval, every interval, per interval, each output interval, per output interval, intervals,
      between output times, between outputs, incremental]
    rate: [rate, rates]
    cold_pool: [cold pool, cold pools, how cold is the cold pool]
    gust_front: [gust front, gust fronts]
    speed: [speed, propagation speed, movement speed, translation speed, how fast]
    lifespan: [lifespan, life span, lifetime, how long, last, lasts, duration, length]
    fluxes: [surface fluxes, heat fluxes, surface heat fluxes, fluxes, latent and sensible heat fluxes,
      sensible and latent heat fluxes, surface energy balance]
    effect: [effect, effects, affect, affects, impact, impacts, influence, compare, comparison, difference, differences,
      differ, differs, deepens, strengthen, strengthens, enhance, enhances, weaken, weakens, stronger,
      intensify, intensifies, accelerate, accelerates, speed up, speed it up, prolong, prolongs, deflect,
      deflects, deflection, deviate, deviates, deviation, track deviation, shift, shifts, or move its track,
      or shift its track, or change its track, or its track, treatment, treatments, between the runs,
      between the experiments, the two runs, these two runs, the two experiments, the two cyclone runs,
      the two squall line runs, beyond the noise,
      stand out from the noise, significant, higher, larger, greater, more, extra, additional,
      increase, increases, increased, decreases, reduces, reduction, raise, raises, lowers, warmer, deepening, response]
    change: [change, changes, changed, rise, rises, rose]
    heading: [northward, southward]
    overview: [summary, summarise, summarize, overview]
    map: [map, maps, spatial distribution, distribution, pattern, where, location, latitude, longitude]
    centre: [centre, center]
    series: [time series, series, over time, evolution, evolve, evolves, time, what time, life cycle, full life cycle,
      against time, versus time, vs time, as a function of time]
    when: [when]
    each_time: [each time, every time step]
    highest: [maximum, max, highest, largest, heaviest, peak, how high, greatest, biggest, warmest, wettest,
      wettest point, top]
    strongest: [strongest, extreme]
    lowest: [minimum, min, lowest, how low, smallest, coldest, deepest]
    mean: [mean, average, averaged, on average]
    area_mean: [area mean, area average, domain mean, domain average, domain averaged, area averaged,
      averaged over the domain, domain wide mean, domain wide average, spatial mean, spatially averaged,
      averaged over the whole domain]
  # A field in lower case that has a form near the ground takes it, unless a level is named.
  field:
    slp: [sea level pressure, slp, mslp, mean sea level pressure, pressure field]
    PSFC: [surface pressure, psfc]
    T2: [temperature at 2 m, 2 m temperature, 2m temperature, 2 m air temperature, t2, near surface temperature, surface air temperature,
      2 metre temperature, 2 meter temperature, 2m air temperature, near surface air temperature]
    TSK: [skin temperature, tsk]
    SST: [sea surface temperature, sst]
    tc: [temperature, air temperature]
    theta: [potential temperature]
    eth: [equivalent potential temperature, theta e]
    td: [dew point, dewpoint]
    rh: [relative humidity, rh, humidity]
    td2: [dew point at 2 m, 2 m dew point, 2 m dewpoint, 2 m dew point temperature, 2 m dewpoint temperature]
    rh2: [2 m relative humidity, relative humidity at 2 m]
    theta2: [2 m potential temperature]
    vort10: [10 m vorticity]
    wspd10: [wind at 10 m, winds at 10 m, wind speed at 10 m, 10 m wind speed, 10 m wind, 10m wind, 10 m winds, 10m wind speed, surface wind, surface wind speed,
      u10 and v10, 10 m, 10 metre wind, 10 meter wind, 10 metre wind speed, 10 meter wind speed, near surface wind,
      near surface wind speed, surface winds, 10 m wind speeds]
    wspd: [wind speed, wind, winds]
    vort: [vorticity, relative vorticity]
    avo: [absolute vorticity]
    pvo: [potential vorticity]
    wdir: [wind direction]
    wdir10: [10 m wind direction, wind direction at 10 m, surface wind direction]
    umet: [zonal wind, eastward wind, u wind]
    vmet: [meridional wind, v wind]
    wa: [vertical velocity, vertical wind, vertical motion, vertical wind speed]
    updraft: [updraft, updraught, updrafts, updraughts, updraft speed, updraft velocity, updraft strength,
      column maximum updraft]
    updraft_helicity: [updraft helicity, updraught helicity]
    helicity: [helicity, storm relative helicity, srh]
    shear06: [shear, wind shear, vertical wind shear, vertical shear, bulk shear, bulk wind shear, deep layer shear,
      deep layer wind shear]
    mcin: [cin, convective inhibition]
    lcl: [lcl, lifting condensation level]
    lfc: [lfc, level of free convection]
    ctt: [cloud top temperature]
    SNOWH: [snow depth, snow height, depth of snow]
    SWDOWN: [shortwave radiation, downward shortwave radiation, solar radiation, swdown]
    OLR: [outgoing longwave radiation, olr]
    z: [geopotential height, geopotential heights]
    dbz: [reflectivity, radar reflectivity, radar echo, dbz, simulated radar, radar image, radar picture]
    mdbz: [composite reflectivity, maximum reflectivity, column maximum reflectivity]
    mcape: [cape]
    pw: [precipitable water]
    Q2: [2 m mixing ratio, 2 m water vapour mixing ratio, 2 m water vapor mixing ratio, q2]
    LH: [latent heat flux, latent heat, lh, surface latent heat flux]
    HFX: [sensible heat flux, sensible heat, hfx, surface sensible heat flux]
    PBLH: [boundary layer height, pbl height, pbl, boundary layer, pblh, boundary layer depth,
      planetary boundary layer height, pbl depth]
    ter: [terrain, terrain height, topography, orography]
  moment:
    last: [last time, final time, the end, end of the run, last output time, final output time, final time step,
      last time step, last output, final output, end of the simulation, final]
    first: [first time, initial time, the start, start of the run, first output time, first time step, first output,
      initial, initially]
  boundary_zone:
    5: [without the boundary zone, excluding the boundary zone, leaving out the boundary zone,
      without the relaxation zone, without the boundary, excluding the boundary]
