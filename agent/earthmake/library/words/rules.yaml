# What cues mean together. The rules apply in order, each where all of `if` hold ("a|b" is either) and none of `unless`.
# `drop` takes cues or tokens away, `add` adds cues, `say` adds a token, and `recast` gives tokens another role or type.
# A name with @ is a token: "@period", "@reference period", "@season=annual" or "@experiment=ssp*". A period may be
# ":closed" at both ends, ":short" (two years at most), ":long" (25 or more) or ":exact" (typed as numbers). "@periods"
# holds if there are several, and "@observed" if only observations are asked about. A name with ' is a typed word.
rules:
  # The words of WRF experiments
  - {if: [changed_sea|changed_soil], drop: ["@experiment=piControl", "@reference experiment=piControl", comparative],
      add: [effect]}
  - {if: [case, "@experiment|@dataset"], unless: [wrf], drop: [case]}
  - {if: [case], drop: [case], add: [wrf]}
  - {if: ["@seeds"], unless: [changed_sea, changed_soil, wrf], recast: {"@seeds": tally}, add: [every_member]}
  - {if: ["@tally=member|across_members"], add: [every_member]}
  - {if: [every_member], unless: ["@member"], say: {member: all}}
  - {if: [every_member], drop: [every_member]}

  # Words that stand for others
  - {if: [ordinal_member, "@member"], drop: [ordinal_member]}
  - {if: [event_name, "@period:exact"], unless: [change, comparative], drop: [event_name]}
  - {if: [event_name, "@period:exact", "@periods|trend|@experiment=ssp*"], drop: [event_name]}
  - {if: [so_far], unless: ["@period:closed"], drop: [so_far]}
  - {if: ["'+", "@experiments"], add: [together]}
  - {if: [together, "@experiments|@regions|@variables"], unless: [attribution], drop: [together], add: [sum]}
  - {if: [together], drop: [together]}
  - {if: ["@observed_value", predictor|ecs], drop: ["@reference dataset=observations"], add: [constraint, predictor]}
  - {if: [unconstrained], drop: [unconstrained]}
  - {if: [most, "year|month|when|where"], drop: [most], add: [highest]}
  - {if: [least, "year|month|when|where"], drop: [least], add: [lowest]}
  - {if: [most|least], drop: [most, least], add: [ranking]}
  - {if: ["@per=year", "@unit=mm"], unless: [trend, change], drop: ["@per", "@unit"], say: {unit: mm/yr}}
  - {if: ["@per=year", change], add: [trend]}
  - {if: ["@unit=mm", "@season=annual", "@variable=pr"], drop: ["@unit"], say: {unit: mm/yr}}
  - {if: [pearson_r, correlation|autocorrelation|pattern_correlation], drop: [pearson_r]}
  - {if: [line_motion, trend, "@periods"], drop: [line_motion], add: [difference]}
  - {if: [month, highest|lowest, "'had|'was"], unless: [mean, climatology, cycle, "@time_step", "@season"],
      say: {time_step: mon}}
  - {if: [rate, mean], unless: [trend, change, drift, "@unit", fastest], drop: [rate], add: [decade]}
  - {if: [rate], drop: [rate], add: [trend]}
  # "The September minimum" of sea ice is that month's mean, unless its record is asked for.
  - {if: [yearly_low], unless: [mean, trend, rate, change, comparative, deviation, count, "@period:short"],
      add: [lowest]}
  - {if: [yearly_high], unless: [mean, trend, rate, change, comparative, deviation, count, "@period:short"],
      add: [highest]}
  - {if: [yearly_low|yearly_high], drop: [yearly_low, yearly_high]}
  - {if: [surfaces, "@observed"], drop: [surfaces]}
  - {if: ["@member=first", "@member=r*"], drop: ["@member=first"]}
  - {if: [correlation, bias], drop: [bias]}
  - {if: [following, "@experiment=ssp*"], drop: [following]}
  - {if: [anthropogenic, "@reference experiment=hist-nat|@experiment=hist-aer|@experiment=hist-GHG"],
      unless: [attribution, cause], drop: [anthropogenic]}
  - {if: [fastest], unless: ["@reference period"], add: [trend]}
  - {if: [fastest], drop: [fastest], add: [ranking]}
  - {if: [named_scenario, "@experiment=ssp*"], drop: [named_scenario]}
  - {if: [offset], add: [bias]}
  - {if: [drifting], unless: [ecs, tcr, gregory], drop: [drifting], add: [trend]}
  - {if: [drifting], drop: [drifting], add: [drift]}
  - {if: ["@season=annual"], drop: ["@time_step=mon"], add: [yearly]}
  - {if: ["@region=nin*"], unless: ["@variable"], say: {variable: [tos]}}
  - {if: ["@ocean", "@variable=tos|@variable=amoc"], drop: ["@ocean"]}
  - {if: [amplification], drop: [amplification], add: [ratio, change], say: {variable: [tas, ta, tos, ts]}}
  - {if: [ratio, "@region=arctic|@region=antarctic"], unless: ["@region=global", "@reference region", "@regions"],
      say: {region: global}}
  - if: [comparative,
      "ecs|tcr|@reference region|@reference dataset|@reference experiment|@reference season|@reference member|@reference level|@reference variable|@reference latitude|trend|difference"]
    drop: [comparative]
    add: [difference]
  - {if: [comparative], drop: [comparative], add: [change]}
  - {if: [avoided], add: [difference]}
  - {if: [gregory, trend], add: [feedback]}
  - {if: [gregory], unless: [tcr], add: [ecs]}
  - {if: [forcing_size|feedback], unless: [predictor], add: [ecs], drop: ["@variable=netcre"]}
  - {if: [forcings, "ecs|gregory|quadrupled|doubled|@experiment=abrupt-4xCO2"], drop: [forcings], add: [forcing_size,
      ecs]}
  - {if: [regression, ecs|gregory], unless: [predictor, constraint, correlation], drop: [regression], add: [gregory]}
  - {if: [ecs|tcr|gregory], unless: [predictor, constraint], drop: [anomaly, change, trend, when, "@variable=tas",
      "@variable=rtnt", "@reference variable=tas", "@season=annual"]}
  - {if: [interannual, deviation], unless: ["@time_step"], add: [yearly]}
  - {if: [variability|interannual, deviation], drop: [variability], add: [in_time]}
  - {if: [interannual, correlation], add: [yearly, in_time]}
  - {if: [interannual], unless: [in_time], add: [variability]}
  - {if: [interannual], drop: [interannual]}

  - if:
      - "'lost|'loss|'lose|'decline|'declined|'declining|'drop|'dropped|'fall|'fell|'fallen|'shrink|'shrunk|'shrank|'shrinking|'decrease|'decreased|'decreasing|'weaken|'weakened|'weakening|'weaker|'cool|'cooled|'cooling|'cooler|'colder|'lower|'less|'smaller|'drier|'reduction|'slower|'underestimate"
      - change|trend|difference|offset
    add: [down]
  - {if: [ordinal_member, "'first"], unless: ["@member"], drop: [ordinal_member, "@method=warming_year"],
      say: {member: first}}
  - {if: [cause, trend, "@experiment=his*"], unless: [attribution, "@reference dataset"], drop: [cause]}
  - {if: [variance], unless: [eof, spectrum, enso_types, constraint, correlation, regression, trend], add: [deviation]}

  # Statistics across models and members
  - {if: [count, "models|between_models|which_model|@member=all", "condition|@warming_level"], unless: [when, year],
      drop: [count], add: [count_runs]}
  - {if: [count, models|between_models, "@reference dataset", change|trend,
      "'more|'faster|'larger|'higher|'exceed|'overestimate"], unless: [down, condition], drop: [count], add: [on_bias],
      say: {count_above: "0"}}
  - {if: [count, models|between_models, "@reference dataset", change|trend, "'less|'slower|'smaller|'underestimate"],
      unless: [condition, "'cool|'cooling"], drop: [count, down], add: [on_bias], say: {count_below: "0"}}
  - {if: [which_model, condition], add: [count_runs]}
  - {if: [count_runs, reached], drop: [reached], add: [change]}
  - {if: [count_runs], drop: [count_runs, condition, which_model], recast: {"@above": count_above,
      "@below": count_below, "@warming_level": count_above}}
  - {if: [deviation, "between_models|across_members|spread|trend|change|ecs|tcr|rmse|offset"], unless: [detrended,
      in_time], drop: [deviation, spread], add: [scatter]}
  - {if: [deviation, "@member=all", "change|trend"], drop: [deviation], add: [scatter]}
  - {if: [range, "cycle|month"], unless: [between_models], drop: [range], add: [seasonal_range]}
  - {if: [range, "models|between_models|across_members|ensemble_mean|ecs|tcr|@member=all"], drop: [range],
      add: [spread]}
  - {if: [difference, highest, lowest, "models|between_models|ecs|tcr|@member=all"], unless: [month, year],
      drop: [difference], add: [spread]}
  - {if: [difference, "@tally"], unless: ["@dataset", "@periods"], drop: [difference], add: [spread]}
  - {if: [mean, "between_models|across_members"], unless: [scatter, spread, median, ranking, highest, lowest],
      add: [ensemble_mean]}
  - {if: [mean, ecs|tcr], add: [ensemble_mean]}
  - {if: [between_models|ensemble_mean|which_model], add: [models]}
  - {if: [which_model|each_region], add: [ranking]}
  - {if: [where, zonal], drop: [where]}
  - {if: [where, "highest|lowest|ranking|'worst|'best"], drop: [highest, lowest, ranking, map], add: [map, located]}
  - {if: [where], unless: [located], drop: [where], add: [map]}
  - if: [highest|lowest, "ranking|spread|ecs|tcr|rmse|score|offset|pattern_correlation|between_models|across_members"]
    unless: [year, month, when]
    drop: [highest, lowest]
    add: [ranking]
  - {if: [highest|lowest, change|trend, "models|@member=all"], unless: [year, month, when], drop: [highest, lowest],
      add: [ranking]}
  - {if: [between_models|which_model|located], drop: [between_models, which_model, located]}
  - {if: [in_time], drop: [in_time]}

  # The seasonal cycle
  - {if: [highest, lowest, "cycle|month|amplitude", "difference|amplitude|seasonal_range"], drop: [highest, lowest,
      difference], add: [seasonal_range]}
  - {if: [seasonal_range], drop: [month, year, "@season=annual", "@time_step=season"], add: [cycle]}
  - {if: [amplitude, "@time_step=season|@season=annual"], unless: [enso, nino_index], drop: ["@time_step=season"],
      add: [cycle]}
  - {if: [peak, "zonal|month|year|when|nino_index|anomaly|overturning"], unless: [spectrum, budget], drop: [peak],
      add: [highest]}
  - {if: [cycle, "mean|rmse|offset|score", yearly], unless: [amplitude, seasonal_range, highest, lowest, models],
      drop: [cycle]}

  # Indices
  - {if: [deviation, "nino_index|@region=nin*"], drop: [enso, amplitude, strength]}
  - {if: [el_nino|la_nina, "@period:short", "nino_index|@region=nin*"], unless: [count, composite], drop: [el_nino,
      la_nina, events]}
  - {if: [count, reached], drop: [reached], add: [condition], recast: {"@warming_level": above}}
  - {if: [count, condition], drop: [el_nino, la_nina, events, enso], add: [count_steps]}
  - {if: [reached, "composite|nino_index|index|@region=nin*"], unless: [year], drop: [reached], add: [condition],
      recast: {"@warming_level": above}}
  - if: [nino_index|index,
      "mean|highest|lowest|deviation|autocorrelation|trend|change|count_steps|correlation|regression|@period:short|@time_step=mon"]
    unless: [enso, el_nino, la_nina]
    drop: [nino_index, index]
    add: [as_index]
  - {if: [count_steps], drop: [count]}
  - {if: [per_degree], drop: [per_degree, "@unit"], add: [regression]}
  - if: [regression, "@variables|@regions", "@region=global|@datasets|@variable=nin*|@region=nin*"]
    unless: [map, "@lag", enso, attribution, constraint, "@variable=pr", correlation, percent]
    add: [paired]
  - {if: [correlation, "@variable=nin*|@variable=amoc|@variable=t_e*|@region=nin*|@variables"], unless: [map,
      regression, "@lag", enso, pattern_correlation], add: [paired]}
  - {if: [correlation, "@datasets|@regions"], unless: [map, regression, "@lag", enso, pattern_correlation],
      add: [paired]}
  - {if: [paired, "@variable=nin*", "@variable=pr|@variable=tas"], unless: ["@region", "@observed"], drop: [paired]}
  - {if: [correlation, "@reference dataset|@datasets", map], drop: [correlation, map], add: [pattern_correlation]}
  - {if: [correlation, "@reference dataset"], unless: ["@variables", "@regions", regression, "@lag", enso, as_index,
      "@time_step=mon", detrended], drop: [correlation, paired], add: [series_correlation]}
  - {if: [centred], add: [rmse]}
  - {if: [pattern_correlation|series_correlation|rmse], add: [score]}
  - {if: [score, change|trend], unless: [rmse, pattern_correlation, series_correlation], drop: [score], add: [bias]}
  - {if: [overturning, "@season|@time_step|anomaly"], unless: ["@season=annual"], drop: [overturning]}

  # Periods and baselines
  - {if: [when|year, condition, "@above"], unless: [count_steps, composite, "@region=nin*", nino_index, as_index],
      drop: [condition], add: [reached], recast: {"@above": warming_level}}
  - {if: [when|year, reached], recast: {"@period=1850/1900": reference period}}
  - {if: [year, reached], drop: [year], add: [when]}
  - {if: [when, reached, "@observed"], drop: [when, reached], add: [first_exceeded]}
  - {if: ["@reference experiment=piControl"], unless: [ecs, tcr, gregory], drop: [difference], add: [change]}
  - if: ["@reference period"]
    unless: [trend, and_trend, series, highest, lowest, deviation, variability, when, reached, cause, index, nino_index,
      enso, cycle, constraint, attribution, response, correlation, ratio, change, count_steps, first_exceeded, score]
    add: [anomaly]
  - {if: [trend, "@reference period=1850/1900"], unless: [difference, ratio, comparison], add: [anomaly]}
  - {if: ["@reference period", "'since", change|anomaly], unless: ["@period"], add: [since]}
  - {if: [net_change, "@reference period"], unless: [trend], drop: [net_change], add: [change]}
  - {if: [net_change, trend], drop: [trend, change], unless: ["@per"]}
  - {if: [change, ranking, span], unless: ["@reference period", trend, "@period:closed"], add: [trend]}
  - if: [change]
    unless: [trend, and_trend, "@reference period", "@periods", "@warming_level", "@experiment=abr*",
      "@experiment=1pc*", when, reached, first_exceeded, projected, will, cause, attribution, constraint, effect,
      response, forcings, series, condition, el_nino, la_nina, wrf, highest, lowest, count_steps, "@period=2081/2100",
      "@period=2041/2060", "@period=1850/1900"]
    add: [undated_change]
  - {if: [undated_change, "span|@period:long"], drop: [change, undated_change], add: [net_change]}
  - {if: [undated_change], unless: ["@period", "@experiment=ssp*", "@experiment=his*", "@reference experiment"],
      drop: [change, undated_change], add: [net_change]}
  - {if: [span, projected|will, change], unless: ["@reference period", trend], drop: [change], add: [net_change]}
  - {if: [undated_change], drop: [undated_change]}
  - if: [anomaly, "@observed"]
    unless: ["@reference period", trend, series, highest, lowest, deviation, variability, correlation, regression,
      count_steps, change, net_change, autocorrelation, eof, spectrum, composite, condition, el_nino, la_nina, enso,
      nino_index, index, enso_types, plot, attribution, cause, first_exceeded, score, bias]
    drop: [anomaly]
    add: [own_anomaly]
  - if: [plot]
    unless: [what, will, assess, trend, and_trend, change, net_change, difference, percent, amount, climatology,
      ranking, agreement, interval, map, cycle, variability, deviation, bias, score, response, ecs, tcr, gregory, when,
      reached, overturning, enso, nino_index, el_nino, la_nina, eof, spectrum, composite, correlation, regression,
      attribution, cause, budget, constraint, zonal, vertical, enso_types, wrf, highest, lowest, count, index,
      condition, effect, parts]
    add: [series]
