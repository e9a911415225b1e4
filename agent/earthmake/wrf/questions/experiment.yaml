# Questions that need WRF to be run. questions/words/common.yaml explains the sections.
topic: wrf experiment
filler: model test plot plots map maps mean average control domain
idioms: [how much, compared with the control, compared to the control, relative to the control, than the control,
  than in the control, against the control]
synonyms:
  term:
    wrf: [WRF, WRF model, WRF case, namelists, case, forecast, hindcast, run, runs, simulate, simulation, experiment]
    effect: [effect, effects, affect, affects, impact, impacts, influence, influences, alter, alters, respond, responds,
      happens, what happens if, what happens when, what if, lead to, leads to, cause, causes, test whether, hypothesis,
      enhance, enhances, or change, or weaken, or decrease, beyond the noise, larger than the noise, significant,
      significantly, stand out from the noise, change, changes, changed, increase, increases, decrease, decreases,
      strengthen, strengthens, weaken, weakens, stronger, weaker, higher, lower, larger, smaller, reduction, rise, drop,
      increase or decrease, compare]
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
