# Questions that need WRF to be run. questions/words/common.yaml explains the sections.
topic: wrf experiment
filler: model test plot plots map maps mean average domain
idioms: [how much]
nouns:
  a_scheme: {true_where: [scheme], words: [scheme, schemes, physics, microphysics, boundary layer, pbl, cumulus,
    convection scheme, convection schemes, land surface, parameterisation, parameterization, parameterisations,
    parameterizations, options, matrix, combinations, all combinations]}
  converting: {true_where: [alteration, scenario], words: [turn, turns, turned, turning, convert, converts, converted, converting,
    conversion, replace, replaces, replaced, replacing, instead of, in place of, land use, land cover, box, storyline,
    pgw]}
  a_climate: {true_where: [scenario], words: [climate, future climate, scenario, projected, cmip, cmip6, models]}
  an_ensemble: {true_where: [seeds, scheme, setting], words: [ensemble]}
phrases:
  - {terms: [effect, control_run], words: [compared with the control, compared to the control, relative to the control,
      than the control, than in the control, against the control, versus the control, vs the control]}
  - {terms: [effect, rain], words: [wetter, rainier]}
  - {terms: [rain], words: [rain would fall, rain falls]}
  - {conversion: [forest, grassland], words: [deforestation, deforesting, clearing the forest, clearing the forests]}
  - {conversion: [cropland, forest], words: [afforestation, reforestation]}
  - {conversion: [urban, cropland], words: [without the city, without the cities, removing the city, removing the cities]}
  - {scheme: [suite, conus], words: [conus suite, conus physics suite]}
  - {scheme: [suite, tropical], words: [tropical suite, tropical physics suite]}
synonyms:
  term:
    wrf: [WRF, WRF model, WRF case, namelists, case, forecast, hindcast, run, runs, simulate, simulation, experiment]
    effect: [effect, effects, affect, affects, impact, impacts, influence, influences, alter, alters, respond, responds,
      happens, what happens if, what happens when, what if, lead to, leads to, cause, causes, test whether, hypothesis,
      enhance, enhances, or change, or weaken, or decrease, beyond the noise, larger than the noise, significant,
      significantly, stand out from the noise, change, changes, changed, increase, increases, decrease, decreases,
      strengthen, strengthens, weaken, weakens, stronger, weaker, higher, lower, larger, smaller, reduction, rise, drop,
      increase or decrease, compare, if, differ, differs, differed, different, difference, differences, more, less, heavier,
      worse, changing, sensitive, sensitivity, comparison, unfold, play out, played out]
    preview: [preview, set up, setup, configuration, domains, nests, nest, domain map, cost, costs, core hours,
      how expensive, dry run, without running, without running it, before running, before running it, before I run it]
    control_run: [control]
    terrain: [terrain, topography]
    storm: [storm, storms, typhoon, hurricane, cyclone, tropical cyclone]
    intensity: [intensity, deepen, deepens, deeper, deepening, intensify, intensifies, intensification, more intense,
      central pressure, minimum pressure, lowest pressure, minimum sea level pressure, sea level pressure, maximum wind,
      peak wind]
    track: [track, tracks, path, move its track, or move its track, or shift its track, or change its track,
      or its track, or track, move the track, shift its track, shift the track, or move the track, or shift the track]
    deflection: [move, shift, shifts, deflect, deflects, deflection, deviation, northward, northwards, southward,
      southwards]
    squall: [squall, squall line, squall lines, cold pool, cold pools, gust front, gust fronts]
    line_motion: [speed up, accelerate, accelerates, prolong, prolongs, lifespan, lifetime, propagation speed,
      movement speed, its speed, faster, slower]
    fluxes: [fluxes, surface fluxes, heat fluxes, surface heat fluxes, latent and sensible heat fluxes, latent heat flux,
      sensible and latent heat fluxes, sensible heat flux, surface energy balance]
    rain: [rain, rains, rainfall, precip, precipitation, total precipitation, total rain, total rainfall]
    wind: [wind, winds, wind speed, surface wind, surface winds, surface wind speed, 10 m wind, 10 m wind speed]
    temperature: [temperature, temperatures, air temperature, 2 m temperature, surface air temperature]
    surface_pressure: [surface pressure, surface air pressure]
  setting:
    analysis_nudging: [nudging, analysis nudging, grid nudging, fdda]
    spectral_nudging: [spectral nudging]
    skebs: [skebs, stochastic physics, stochastic backscatter]
    sppt: [sppt]
  land:
    forest: [forest, forests, woodland, trees]
    evergreen_needleleaf_forest: [evergreen needleleaf forest, coniferous forest, conifers]
    evergreen_broadleaf_forest: [evergreen broadleaf forest, rainforest, rain forest]
    deciduous_broadleaf_forest: [deciduous broadleaf forest, deciduous forest]
    mixed_forest: [mixed forest]
    cropland: [cropland, croplands, crops, farmland, agricultural land]
    grassland: [grassland, grasslands, grass, pasture, prairie]
    shrubland: [shrubland, shrublands, shrubs]
    savanna: [savanna, savannah]
    wetland: [wetland, wetlands]
    urban: [urban, urban land, urban area, urban areas, city, cities]
    barren: [barren land, bare soil, bare ground, desert]
