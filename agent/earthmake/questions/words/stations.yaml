# Words about stations. Their names come from the data. common.yaml explains the sections.
nouns:
  a_station: {true_where: [station_data], words: [station, stations, weather station, weather stations, site, sites,
    gauge, gauges, rain gauge, airport, reading, readings]}
synonyms:
  station:
    all: [each station, every station, all stations, all the stations, by station, per station, each site, all sites,
      each city, every city, all cities, each location, every location, all locations]
  term:
    when: [date, dates, which date, what date, on which day, on what day, which day, what day]
phrases:
  - {station: all, terms: [ranking], words: [which station, which site, which city, which of the stations,
      which of the cities]}
  - {station: all, terms: [across_stations], words: [over all stations, over all the stations, over the stations,
      mean of the stations, mean of all stations, average of the stations, average of all stations, station mean,
      station average, network mean, network average]}
  - {variable: [tas], terms: [record_value], words: [record temperature, record temperatures]}
  - {variable: [pr], terms: [record_value], words: [record rainfall, record precipitation, record rain]}
  - {variable: [pr], terms: [summed, amount, past], words: [rain fell, rainfall fell, precipitation fell]}
  - {variable: [pr], terms: [summed, amount], words: [total rainfall, total rain]}
true_where:
  amount: [pr]
