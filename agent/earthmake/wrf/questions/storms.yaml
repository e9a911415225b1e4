# Questions about best tracks. The data add their storms. questions/words/common.yaml explains the sections.
topic: storm tracks
filler: >-
  compare plot plots observed reach reached reaches attain attained produce produced generate generated form formed there season
  seasons basin ocean year years
idioms: [best track, best tracks, how much, hurricane season, hurricane seasons, typhoon season, cyclone season,
  per season, by season, per year, by year, each year, each season]
true_where:
  storm: [always]
  total: [always]
  map: [track_map]
  series: [series]
  when: [time_max, time_min]
  where: [time_max, track_map]
patterns:
  - {regex: '((?:18|19|20)\d\d)', years: '{1}/{1}'}
  - {regex: '(?:between\s+(?=\d+\s+and))?((?:18|19|20)\d\d)\s*(?:-|to|through|(?<=between .{5})and)\s*((?:18|19|20)\d\d)', years: '{1}/{2}'}
  - {regex: '(\d\d?)[\s-]*(?:h|hrs?|hours?)', within: '{1} h'}
  - {regex: '(?:highest|max|maximum)\s+(?:central\s+|sea level\s+)?pressure', term: weakening}
  - {regex: '(?:largest|biggest)\s+(?:drop|fall)\s+(?:in|of)\s+(?:the\s+|its\s+|\w+''s\s+)?(?:\w+\s+)?winds?', term: weakening}
  - {regex: '(?:largest|biggest)\s+increase\s+(?:in|of)\s+(?:the\s+|its\s+|\w+''s\s+)?(?:\w+\s+)?pressure', term: weakening}
synonyms:
  term:
    storm: [storm, hurricane, typhoon, cyclone, tropical cyclone, tropical storm, super typhoon, storms, cyclones,
      tropical cyclones]
    peak: [peak, peak intensity, intensity, maximum intensity, how strong, how intense, strongest, most intense,
      maximum, max, highest, strength, at its peak]
    wind: [wind, winds, wind speed, wind speeds, sustained wind, sustained winds, sustained wind speed]
    pressure: [pressure, central pressure, lowest pressure, minimum pressure, lowest central pressure, how deep,
      minimum central pressure, minimum sea level pressure, lowest sea level pressure, mslp, deepest]
    track: [track, tracks, path, paths, trajectory]
    map: [map]
    where: [where, location]
    when: [when]
    position: [position, centre, center]
    series: [time series, over time, evolution, life cycle, lifetime, life]
    energy: [ace, accumulated cyclone energy, ace index, how active]
    total: [total]
    intensification: [intensification, rapid intensification, intensify, intensified, intensification rate,
      how fast, how quickly, how rapidly, largest change, largest increase, fastest intensification, deepen, deepened,
      largest intensification, deepening, largest drop, largest fall, pressure drop, pressure fall, strengthen,
      fastest, largest, biggest, rapidly intensify, change]
    count: [how many, number, count]
    named_storms: [named storms, tropical storms, named]
    hurricanes: [hurricanes, typhoons]
    major_hurricanes: [major hurricanes, major, major ones, intense hurricanes]
  within:
    24 h: [a day, one day]
  basin:
    North Atlantic: [atlantic, north atlantic]
    Eastern Pacific: [eastern pacific, east pacific, eastern north pacific, northeast pacific]
    Western Pacific: [western pacific, west pacific, western north pacific, northwest pacific]
    North Indian: [north indian, northern indian]
    South Indian: [south indian, southern indian]
    South Pacific: [south pacific]
  dataset:
    HURDAT2: [hurdat2, hurdat, hurdat 2]
    IBTrACS: [ibtracs]
    ATCF: [atcf, b deck, bdeck]
