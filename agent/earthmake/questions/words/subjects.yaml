# What questions are about: variables, seasons, runs and places. The catalog, runtime/geo/regions.toml and
# cities.toml add their own names. common.yaml explains the sections.

# A phrase allows several variables, the first preferred. Of two seasons, the second is meant south of the equator.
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
  - {variable: [pr], words: [rain, rains, rainfall, precip, precipitation rate, rainfall rate]}
  - {variable: [pr], terms: [summed], words: [total precipitation]}
  - {variable: [evspsbl], words: [evapotranspiration]}
  - {variable: [sfcWind], words: [wind speed, wind speeds, surface wind speed, surface wind speeds, surface wind,
      surface winds, near surface wind, 10 m wind speed, 10m wind speed]}
  - {variable: [hurs, hur], words: [relative humidity, RH]}
  - {variable: [huss, hus], words: [specific humidity]}
  - {variable: [psl], words: [SLP, MSLP, mean sea level pressure]}
  - {variable: [ps], words: [surface pressure]}
  - {variable: [tdps], words: [dew point, dewpoint, dew point temperature, dewpoint temperature]}
  - {variable: [clt], words: [cloud cover, cloudiness, cloud fraction]}
  - {variable: [sos], words: [sea surface salinity, SSS]}
  - {variable: [zg], level: 500 hPa, words: [Z500, 500 hPa height, 500 hPa heights]}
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
  - {variable: [netcre], words: [net CRE, net SW + LW, net shortwave plus longwave, net shortwave + longwave,
      total cloud radiative effect, net cloud effect, shortwave plus longwave, SW + LW, SW plus LW, swcre + lwcre,
      swcre plus lwcre, net cloud forcing]}
  - {variable: [netcre], words: [cloud radiative effects, shortwave and longwave cloud radiative effect,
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
  - {variable: [tas, ta, tos, ts, tasmax, tasmin], terms: [change],
      words: [warming, warmed, warms, warm, warm up, warmed up, heat up,
      heated up, warm or cool, cool or warm, warming or cooling, cooling or warming]}
  - {variable: [tas, ta, tos, ts, tasmax, tasmin], terms: [change, down],
      words: [cooling, cooled, cools, cool]}
  - {variable: [tas, ta, tos, ts, tasmax, tasmin], terms: [comparative],
      words: [warmer, hotter]}
  - {variable: [tas, ta, tos, ts, tasmax, tasmin], terms: [comparative, down],
      words: [cooler, colder, warmer or cooler, warmer or colder]}
  - {variable: [tas, ta, tos, ts], terms: [amplification, ratio, change], words: [amplification, amplification factor,
      amplification ratio]}
  - {variable: [tas, ta, tos, ts], terms: [highest], words: [warmest, hottest]}
  - {variable: [tas, ta, tos, ts], terms: [lowest], words: [coldest, coolest]}
  - {variable: [tas, ta, tos, ts], terms: [highest, year], words: [warmest year, hottest year]}
  - {variable: [tas, ta, tos, ts], terms: [lowest, year], words: [coldest year, coolest year]}
  - {variable: [tas, ta, tos, ts], terms: [highest, month], words: [warmest month, hottest month]}
  - {variable: [tas, ta, tos, ts], terms: [lowest, month], words: [coldest month, coolest month]}
  - {variable: [pr], terms: [highest], words: [wettest, rainiest]}
  - {variable: [pr], terms: [lowest], words: [driest]}
  - {variable: [pr], terms: [highest, year], words: [wettest year]}
  - {variable: [pr], terms: [lowest, year], words: [driest year]}
  - {variable: [pr], terms: [highest, month], words: [wettest month]}
  - {variable: [pr], terms: [lowest, month], words: [driest month]}
  - {variable: [tas, ta, tos, ts], terms: [bias, too_high], words: [warm bias, warm biases]}
  - {variable: [tas, ta, tos, ts], terms: [bias, too_low], words: [cold bias, cool bias, cold biases]}
  - {variable: [tos], terms: [bias, too_high], words: [warm SST bias, warm SST biases]}
  - {variable: [tos], terms: [bias, too_low], words: [cold SST bias, cold SST biases]}
  - {variable: [tas, ta, tos, ts], terms: [bias], below: "0", words: [too cold, too cool]}
  - {variable: [tas, ta, tos, ts], terms: [bias], above: "0", words: [too warm]}
  - {variable: [pr], terms: [bias, too_high], words: [wet bias]}
  - {variable: [pr], terms: [bias, too_low], words: [dry bias]}
  - {variable: [tas, ta, tos, ts], terms: [net_change], words: [total warming, net warming, overall warming]}
  - {variable: [netcre, rtnt], words: [net]}
  - {variable: [swcre, rsut], words: [shortwave, SW, short wave]}
  - {variable: [lwcre, rlut, rlds], words: [longwave, LW, long wave]}
  - {variable: [netcre, swcre, lwcre], words: [cloud, clouds, cloud effect]}
  - {variable: [tas, ta, tos, ts], terms: [mean], words: [how warm, how cold, how hot]}
  - {variable: [pr], terms: [mean], words: [how wet]}
  - {variable: [pr], terms: [comparative], words: [wetter]}
  - {variable: [pr], terms: [comparative, down], words: [drier, wetter or drier]}
  - {variable: [tas], terms: [change], words: [surface warming, climate change]}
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
  - {variable: [amoc], words: [AMOC, MOC, overturning, Atlantic overturning,
      overturning circulation, Atlantic overturning circulation, meridional overturning,
      meridional overturning circulation, AMOC strength, Atlantic meridional overturning,
      Atlantic meridional overturning circulation, transport, volume transport, strength of the AMOC,
      overturning strength, total overturning, overturning transport, MOC transport, AMOC transport,
      maximum Atlantic overturning, maximum overturning streamfunction, Atlantic overturning streamfunction maximum]}
  - {variable: [nino34], terms: [index], words: [Niño 3.4 index, Niño 3.4 SST index, Niño3.4 SST index,
      Niño3.4 index, Niño34 index]}
  - {variable: [nino3], terms: [index], words: [Niño 3 index, Niño3 index]}
  - {variable: [nino4], terms: [index], words: [Niño 4 index, Niño4 index]}
  - {variable: [nino12], terms: [index], words: [Niño 1+2 index, Niño12 index]}
  - {variable: [dmi, IOD], terms: [index], words: [DMI, IOD, IOD index, Indian Ocean Dipole, Indian Ocean Dipole index,
      dipole mode index]}
  - {variable: [thetao], words: [ocean temperature, ocean temperatures]}
  - {variable: [ua, uas], words: [zonal wind, zonal winds, eastward wind]}
  - {variable: [va, vas], words: [meridional wind, meridional winds, northward wind]}
  - {variable: [tasmax], words: [daily maximum temperature, daily maximum temperatures, daily high temperature,
      Tmax, daily highs, daytime temperature, daytime temperatures]}
  - {variable: [tasmin], words: [daily minimum temperature, daily minimum temperatures, daily low temperature,
      Tmin, daily lows, night time temperature, night time temperatures, nighttime temperature, nighttime temperatures]}
  - {variable: [tasmax], terms: [mean], words: [mean maximum temperature, average maximum temperature]}
  - {variable: [tasmin], terms: [mean], words: [mean minimum temperature, average minimum temperature]}
  - {terms: [since], role: reference, period: 1850/1900, words: [since pre industrial, since preindustrial,
      since the pre industrial, since the preindustrial, since pre industrial times, since preindustrial times]}
  # Two cases in one phrase: the kind of token, the first and the second.
  - {pair: [region, northern_hemisphere, southern_hemisphere], words: [northern to southern hemisphere, two hemispheres,
      northern over southern hemisphere, northern and southern hemisphere, northern and southern hemispheres,
      both hemispheres, each hemisphere, the hemispheres]}
  - {pair: [region, northern_hemisphere, southern_hemisphere], terms: [difference], words: [interhemispheric,
      northern minus southern hemisphere, interhemispheric difference, inter hemispheric, hemispheric asymmetry,
      hemispheric difference, hemispheric contrast]}
  - {pair: [region, southern_hemisphere, northern_hemisphere], terms: [difference],
      words: [southern minus northern hemisphere]}
  - {pair: [surface, land, sea], words: [land ocean, land sea, land to ocean, land to sea, land over ocean]}
  - {pair: [surface, land, sea], terms: [difference], words: [land minus ocean, land minus sea, land ocean contrast,
      land sea contrast, land versus ocean, land vs ocean]}

# An experiment that ends in * stands for all those in the data that start so.
synonyms:
  experiment:
    historical: [historical, historical one, all forcing, all forcings]
    ssp119: [SSP1-1.9, ssp119, SSP 1-1.9, SSP 119, scenario 119, SSP1-19]
    ssp126: [SSP1-2.6, ssp126, SSP 1-2.6, SSP 126, scenario 126, SSP1-26]
    ssp245: [SSP2-4.5, ssp245, SSP 2-4.5, SSP 245, scenario 245, SSP2-45]
    ssp370: [SSP3-7.0, ssp370, SSP 3-7.0, SSP 370, scenario 370, SSP3-70]
    ssp585: [SSP5-8.5, ssp585, SSP 5-8.5, SSP 585, scenario 585, SSP5-85]
    rcp26: [RCP2.6, RCP 2.6]
    rcp45: [RCP4.5, RCP 4.5]
    rcp60: [RCP6.0, RCP 6.0]
    rcp85: [RCP8.5, RCP 8.5]
    evaluation: [evaluation run, evaluation runs, evaluation experiment]
    ssp*: [each scenario, every scenario, all scenarios, all the scenarios, the scenarios, different scenarios,
      future scenarios, different future scenarios, between scenarios, between the scenarios, across scenarios,
      by scenario, per scenario, SSP, SSPs, each SSP, every SSP, emission scenarios, emissions scenarios]
    rcp*: [RCP, RCPs, each RCP, every RCP]
    hist*: [the DAMIP experiments, DAMIP, each DAMIP, each experiment, single forcing, each single forcing]
    hist-GHG: [hist-GHG, GHG only, greenhouse gas only, greenhouse gases alone, greenhouse gases only, GHGs alone,
      greenhouse gas forcing alone, GHG forcing, GHG forcing alone, GHG induced, greenhouse gas induced, GHG driven,
      greenhouse, well mixed greenhouse gases, greenhouse gases, greenhouse gas, GHG, GHGs, greenhouse gas forcing]
    hist-aer: [hist-aer, aerosol only, aerosols alone, aerosols only, aerosol forcing alone, aerosol induced,
      aerosol driven, anthropogenic aerosol, anthropogenic aerosols alone, aerosol forced, aerosols, aerosol,
      anthropogenic aerosols, aerosol forcing]
    hist-nat: [hist-nat, natural only, natural forcing alone, natural forcings alone, natural forcing only,
      naturally forced, natural forcings only, solar and volcanic, natural, natural forcing, natural forcings,
      natural factors, natural causes]
    piControl: [piControl, pre industrial control, preindustrial control, control, unforced]
    abrupt-4xCO2: [abrupt-4xCO2, 4xCO2, abrupt4xCO2, abrupt, abrupt 4×CO2, abrupt quadrupling, abrupt CO2 quadrupling]
    1pctCO2: [1pctCO2, 1% CO2, 1% per year CO2, 1 percent CO2, 1pct, 1% per year]
  dataset:
    observations: [observations, observation, observed, observational, obs, reality, the real world, satellite,
      satellites, instrumental]
  member:
    all: [all members, all ensemble members, every member, each member, all runs, all the members, all available members,
      both members, all its members, all of its members, both ensemble members, members, ensemble members,
      realisations, realizations, large ensemble]
    first: [first member, one member, first ensemble member, single member, only the first member, first realisation,
      first realization, one run, first run, one ensemble member, first available member, first members, one member each,
      one member per model]
  period:
    1850/1900: [pre industrial, preindustrial, PI, pre industrial levels, preindustrial levels, pre industrial times]
    2081/2100: [end of the century, end of century, end of this century, end of the 21st century, by 2100, late century,
      late 21st century, by the end of the century]
    2021/2040: [near term]
    1901/2000: [20th century, twentieth century]
    years 61/80: [20 years centred on year 70, 20 years centered on year 70, 20 years around year 70,
      20 year mean centred on year 70, 20 year mean centered on year 70, 20 year mean around year 70]
    2041/2060: [mid century, middle of the century]
  # "Sea" and "ocean" alone are absent: the ocean's temperature is not that of the air over it.
  surface:
    land: [land, over land, land only, land areas, land area, over the land, land mean, land points, land cells,
      land grid cells, continents]
    sea: [over sea, over the sea, over ocean, over the ocean, over the oceans, over oceans, ocean only, ocean areas,
      ocean points, ocean cells, ocean grid cells]
  region:
    global: [whole globe, entire globe, whole planet]
    east_asia: [East Asian]
    south_asia: [South Asian]
    southeast_asia: [Southeast Asian]
    western_africa: [West African]
    northern_europe: [Northern European]
    sahara: [Saharan]
    sahel: [Sahelian]
    africa: [African]
    australia: [Australian]
    north_america: [North American]
    south_america: [South American]
