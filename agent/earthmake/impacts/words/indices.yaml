# Words for indices, their adjustment, and projections. questions/words/common.yaml explains the sections.
phrases:
  - {variable: [txx], words: [hottest day of the year, annual maximum temperature]}
  - {variable: [tnn], words: [coldest night of the year, annual minimum temperature]}
  - {variable: [txn], words: [coldest day of the year]}
  - {variable: [tnx], words: [warmest night of the year, hottest night of the year]}
  - {variable: [frost_days], words: [number of frost days, how many frost days, FD, frost nights, days of frost,
      days with frost, frosts, nights below freezing]}
  - {variable: [ice_days], words: [number of ice days, how many ice days, icing days]}
  - {variable: [summer_days], words: [number of summer days, how many summer days, SU]}
  - {variable: [summer_days], daily_limit: [30 degC, inclusive], words: [hot days]}
  - {variable: [tropical_nights], words: [number of tropical nights, how many tropical nights, TR]}
  - {variable: [rx1day], words: [wettest day of the year, annual maximum daily precipitation]}
  # Each of these is the extreme of the whole record, unless a statistic of each year's is asked for.
  - {variable: [txx], terms: [highest_of_years], words: [hottest day, warmest day, highest daily maximum temperature]}
  - {variable: [tnn], terms: [lowest_of_years], words: [coldest night, lowest daily minimum temperature]}
  - {variable: [txn], terms: [lowest_of_years], words: [coldest day, lowest daily maximum temperature]}
  - {variable: [tnx], terms: [highest_of_years], words: [warmest night, hottest night, highest daily minimum temperature]}
  - {variable: [rx1day], terms: [highest_of_years], words: [wettest day, rainiest day, heaviest daily rainfall,
      highest one day precipitation, maximum 1 day precipitation, maximum one day precipitation]}
  - {variable: [rx5day], terms: [highest_of_years], words: [maximum 5 day precipitation, maximum five day precipitation,
      highest five day precipitation]}
  - {variable: [cdd], terms: [highest_of_years], words: [longest dry spell]}
  - {variable: [cwd], terms: [highest_of_years], words: [longest wet spell]}
  - {variable: [hwd], terms: [highest_of_years], words: [longest heatwave, longest heat wave]}
  - {variable: [r10mm], words: [heavy precipitation days, heavy rain days]}
  - {variable: [r20mm], words: [very heavy precipitation days, very heavy rain days]}
  - {variable: [rnnmm], words: [rainy days, rain days, days with rain, days of rain, days with precipitation, R1mm,
      wet day frequency, days did it rain, days does it rain]}
  - {variable: [cdd], words: [consecutive dry days, maximum consecutive dry days, dry spells]}
  - {variable: [cwd], words: [consecutive wet days, maximum consecutive wet days, wet spells]}
  - {variable: [sdii], words: [simple daily intensity, simple daily intensity index, simple precipitation intensity index]}
  - {variable: [r95ptot], words: [R95p]}
  - {variable: [r99ptot], words: [R99p]}
  - {variable: [dtr], words: [diurnal temperature range, diurnal range]}
  - {variable: [gsl], words: [length of the growing season, how long is the growing season, how long was the growing season]}
  - {variable: [cool_days], words: [cold days]}
  - {variable: [cool_nights], words: [cold nights]}
  - {variable: [tx90p], words: [percentage of warm days]}
  - {variable: [tx10p], words: [percentage of cool days, percentage of cold days]}
  - {variable: [tn90p], words: [percentage of warm nights]}
  - {variable: [tn10p], words: [percentage of cool nights, percentage of cold nights]}
  - {variable: [hwn], words: [heatwaves, heat waves, heatwave number, number of heat waves]}
  - {variable: [hwf], words: [heatwave days, heat wave days, heatwave frequency, heat wave frequency]}
  - {variable: [hwd], words: [heatwave duration, heat wave duration]}
  - {variable: [hddheat], words: [HDD]}
  - {variable: [gddgrow], words: [GDD]}
  - {variable: [spi3], words: [SPI, standardised precipitation index, standardized precipitation index]}
  - {variable: [spei3], words: [SPEI, standardised precipitation evapotranspiration index,
      standardized precipitation evapotranspiration index]}
  - {terms: [trend, sen], words: [Sen s slope, Sens slope, Sen slope, Theil Sen, Theil Sen slope, Theil Sen estimator,
      Sen s slope estimator, Mann Kendall, Mann Kendall test, Mann Kendall trend test]}
  - {terms: [trend, sen, modified_test], words: [modified Mann Kendall, modified Mann Kendall test]}
  - {variable: [spi12, spi1, spi3, spi6, spi9, spi24, spei1, spei3, spei6, spei9, spei12, spei24], terms: [lowest, when],
      words: [worst drought, most severe drought, how severe was the drought, how bad was the drought]}
  - {terms: [adjusted, quantile_delta_mapping], words: [quantile delta mapping, QDM]}
  - {terms: [adjusted, quantile_mapping], words: [quantile mapping, empirical quantile mapping, quantile mapped, EQM]}
  - {terms: [adjusted, delta_change], words: [delta change, delta change method, delta method, change factor method]}
synonyms:
  term:
    adjusted: [bias adjust, bias adjusted, bias adjusting, bias adjustment, bias correct, bias corrected, bias correcting,
      bias correction, after bias adjustment, after bias correction, adjusted, adjust, corrected, debiased]
    pooled_days: [all days pooled, pooling all days, pooled]
    listed: [list, list of]
    emergence: [emerge, emerges, emerged, emergence, time of emergence, year of emergence, ToE, emerge from the noise,
      emerges from the noise, emerge from natural variability, emerges from natural variability,
      emerge from internal variability, emerge from variability, signal emerge, signal emerges]
    pattern_scaling: [pattern scaling, pattern scale, pattern scaled, scaling pattern, per K of global warming,
      per °C of global warming, per K of warming, per °C of warming, per kelvin of global warming,
      scale with global warming, scales with global warming, scale with global temperature]
    partition: [partition, partitioning, partitioned, decompose, decomposition, sources of uncertainty,
      source of uncertainty, sources of the uncertainty, Hawkins and Sutton, Hawkins Sutton, scenario uncertainty,
      model uncertainty, how much of the uncertainty, share of the uncertainty, fraction of the uncertainty]
true_where:
  listed: [always]
  daily: [extreme_index, xclim_indicator, bias_adjust]
  single_event: [extreme_index]
  index: [ocean_index, extreme_index, drought_index]
  likely: [ensemble_statistic]
nouns:
  etccdi: {true_where: [extreme_index], words: [ETCCDI, 27 ETCCDI, climdex]}
  a_length: {true_where: [cdd, cwd, hwd, gsl], words: [how long]}
  a_drought: {true_where: [drought_index], words: [drought, droughts]}
