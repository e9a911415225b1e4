# Land or sea, which narrows the question's region, or is the region itself.
# "Sea" and "ocean" alone are absent: the ocean's temperature is not that of the air over it.
surfaces:
  land: [land, over land, land only, land areas, land area, over the land, land mean, land points, land cells,
    land grid cells, continents]
  sea: [over sea, over the sea, over ocean, over the ocean, over the oceans, over oceans, ocean only, ocean areas,
    ocean points, ocean cells, ocean grid cells]

regions:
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

phrases:
  - {ocean: any, words: [ocean, oceans, oceanic]}
