# Quantities that are derived where the data do not hold them. `Quantity` in quantities.py explains the keys.
rtnt: {inputs: [[rsdt, rsut, rlut]], last: {radiation: {quantity: rtnt, over: variable}}}
asr: {name: absorbed shortwave radiation, inputs: [[rsdt, rsut]], last: {radiation: {quantity: asr, over: variable}}}
swcre: {inputs: [[rsut, rsutcs]], last: {radiation: {quantity: swcre, over: variable}}}
lwcre: {inputs: [[rlut, rlutcs]], last: {radiation: {quantity: lwcre, over: variable}}}
netcre:
  name: net cloud radiative effect
  inputs: [[swcre, lwcre], [rsut, rsutcs, rlut, rlutcs]]
  last: {radiation: {quantity: netcre, over: variable}}
  parts: [swcre, lwcre]
albedo:
  name: surface albedo
  inputs: [[rsus, rsds]]
  last: {radiation: {quantity: albedo, over: variable}}
  ratio: true
planetary_albedo:
  name: planetary albedo
  inputs: [[rsut, rsdt]]
  last: {radiation: {quantity: planetary_albedo, over: variable}}
  ratio: true
siconc:
  regions: {arctic: {lat: [50, 90]}, antarctic: {lat: [-90, -50]}}
siarea:
  name: sea-ice area
  inputs: [[siconc]]
  total: {sea_ice: {measure: area}}
  becomes: {arctic: siarean, northern_hemisphere: siarean, antarctic: siareas, southern_hemisphere: siareas}
siarean: {inputs: [[siconc]], total: {sea_ice: {measure: area}}, cells: northern_hemisphere}
siareas: {inputs: [[siconc]], total: {sea_ice: {measure: area}}, cells: southern_hemisphere}
siextent:
  name: sea-ice extent
  inputs: [[siconc]]
  total: {sea_ice: {measure: extent}}
  regions: {arctic: northern_hemisphere, antarctic: southern_hemisphere}
thermocline:
  name: thermocline depth
  inputs: [[thetao]]
  first: {thermocline_depth: {}}
  assumption: The thermocline is the 20 °C isotherm, and has no depth where the surface is colder.
ohc:
  name: ocean heat content
  inputs: [[thetao]]
  first: {heat_content: {}}
  layered: true
  shown: GJ m-2
  assumption: Heat content is per square metre of ocean, of the whole column unless a layer is named.
amoc:
  inputs: [[msftmz], [vo]]
  first: {overturning: {}}
  total: {overturning_strength: {latitude: 26.5}}
  assumption: The AMOC is the largest Atlantic overturning below 500 m, at 26.5°N unless a latitude is named.
# The parts of the overturning, under the names that the RAPID array's file gives them.
t_ek10: {name: Ekman transport}
t_gs10: {name: Florida Straits transport}
t_umo10: {name: upper mid-ocean transport}
t_therm10: {name: thermocline recirculation}
t_aiw10: {name: intermediate water transport}
t_ud10: {name: upper North Atlantic Deep Water transport}
t_ld10: {name: lower North Atlantic Deep Water transport}
t_bw10: {name: bottom water transport}
dmi: {name: Indian Ocean Dipole index}
tas_mid_range:
  name: mean of daily maximum and minimum temperature
  inputs: [[tasmax, tasmin]]
  last: {mid_range: {over: variable}}
  assumption: The mean temperature is that of the daily maximum and minimum.
