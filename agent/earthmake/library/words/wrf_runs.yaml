# Running WRF. wrf_scanners.py reads a treatment that has a number, and the catalog adds the names of cases.
cues:
  wrf: [WRF, WRF model, WRF case, namelists]
  case: [case, forecast, hindcast]
  changed_sea: [warmer sea, warmer seas, warmer ocean, warmer SST, warmer SSTs, higher SST, higher SSTs,
    warmer sea surface, warmer sea surface temperature, warmer sea surface temperatures, higher sea surface temperature,
    higher sea surface temperatures, warm SST anomaly, warm SST anomalies]
  changed_soil: [dry soil, dry soils, drier soil, drier soils, abnormally dry soil, low soil moisture,
    lower soil moisture, reduced soil moisture, less soil moisture, drying the soil, soil moisture deficit]
  effect: [effect, effects, affect, affects, impact, impacts, influence, influences, alter, alters, respond, responds,
    happens, what happens if, what happens when, what if, lead to, leads to, cause, causes, test whether, hypothesis,
    enhance, enhances, or change, or weaken, or decrease, beyond the noise, larger than the noise,
    stand out from the noise]
  storm: [storm, storms, typhoon, hurricane, cyclone, tropical cyclone]
  intensity: [intensity, deepen, deepens, deeper, deepening, intensify, intensifies, intensification, more intense,
    central pressure, minimum pressure, lowest pressure, minimum sea level pressure, maximum wind, peak wind]
  track: [track, tracks, path, move its track, or move its track, or shift its track, or change its track, or its track,
    or track, move the track, shift its track, shift the track, or move the track, or shift the track]
  deflection: [move, shift, shifts, deflect, deflects, deflection, deviation, northward, northwards, southward,
    southwards]
  squall_line: [squall, squall line, squall lines]
  cold_pool: [cold pool, cold pools]
  gust_front: [gust front, gust fronts]
  line_motion: [speed up, accelerate, accelerates, prolong, prolongs, lifespan, lifetime, propagation speed,
    movement speed, its speed]
  surface_fluxes: [fluxes, surface fluxes, heat fluxes, surface heat fluxes, latent and sensible heat fluxes,
    sensible and latent heat fluxes, surface energy balance]
