# Words of questions about return periods and single events. Elsewhere many of them mean other things.
only_with:
  - 'return[ -](level|period|value|time)|recurrence|\brar(e|er|ity)\b|how (unusual|exceptional|extreme was|likely)'
  - 'once (in|every|a century)|\b(1|one)[ -]in[ -](a[ -])?((?!1[789]\d\d|2[01]\d\d(?![ -]year))\d|ten|fifty|hundred|thousand)|\b(gev|gpd|pareto)\b'
  - '\d[ -](year|yr) (event|flood|(sea |water )?level|storm|heat ?wave|drought)|extreme value|peaks over|(probability|risk) ratio'
  - '^(?!.*(trend|mean|average|change|warming)).*\b(50|[125]00|1000)[ -](year|yr)\b(?! (run|record|period|window))'
  - 'covariate'
  - '(more|less) (likely|probable)|event attribution|(annual|yearly) (chance|probability)|exceedance probability'
  # A cause, a single year of the past or "the event", and a word for what happened.
  - >-
    (?x: ^(?=.*(climate\ change|global\ warming|attribut|human|anthropogenic))
    (?=.*(\b(the|this|that)\ event\b | (?<!since\ )(?<!from\ )(?<!by\ )(?<!to\ )(?<!and\ )(?<![-/\d])
    (19\d\d|20[0-2]\d)(?!\d|s|\ ?(-|/|to|and|through)\ ?\d{4})))
    (?=.*(event|heat(?!\ (content|budget|flux))|drought|flood|storm|cold|extreme|downpour|record|\bhot|alter|\bma[dk]e\b
    |(the|of)\ \d{4})))
filler: >-
  event events episode extreme extremes extremely severe exceptional record heavy intense distribution fit fitted
  fitting spell such an like big size expected expect value values peak reached hit
idioms: [in a day, in one day, in a single day, on one day, such an event, an event like, record breaking, on average, of the year, by maximum likelihood,
  maximum likelihood, in any year, in a given year, in any given year, each year, per year, a year,
  confidence interval, confidence intervals, 95% confidence interval, uncertainty, error bars, bootstrap,
  quantile plot, QQ plot, Q Q plot, block maxima, annual extreme, annual extremes, yearly extreme, annual peak, yearly peak,
  annual maxima, annual maximum, yearly maximum, yearly maxima]
synonyms:
  term:
    return_level: [return level, return levels, return value, return values, design value, extreme value analysis]
    level: [level, levels]
    rarity: [return period, return periods, return time, return times, recurrence interval, recurrence time, rare,
      how rare, rarity, how unusual, unusual, how exceptional, how extreme, how likely, how often, annual chance,
      annual probability, exceedance probability, annual exceedance probability]
    event_attribution: [climate change, global warming, warming, human influence, humans, human activity, attribute,
      attributed, attributable, attribution, event attribution, probability ratio, probability ratios, risk ratio,
      more likely, less likely, more probable, how much more likely, how many times more likely, how much less likely,
      more or less likely, rarer, without climate change, without global warming, World Weather Attribution, WWA]
    altered: [alter, altered, alters, affect, affected, influence, influenced, made, role, play, played, blame, cause,
      caused, caused by, due to, because of, contribute, contributed, contribution, worse, worsen, worsened, intensify,
      intensified, more intense, how much more intense, intensity, likelihood, probability, odds, chance, chances,
      human caused, human induced, anthropogenic, man made, responsible for, change, changed, increase, increased,
      effect, impact, synthesis, synthesise, synthesize]
    heat: [heat, heatwave, heatwaves, heat wave, hot, hot spell, hotter, warmer, how much hotter, how much warmer]
    cold: [cold, cold spell, cold wave, cold snap, freeze, colder]
    wet: [flood, floods, flooding, downpour, storm, wet, wetter, heavier]
    dry: [drought, droughts, dry, drier]
    total: [totals]
    sea_level: [sea levels, water level, water levels, storm surge]
    lowest: [low, lower tail, annual minimum, annual minima, yearly minimum]
    highest: [high, upper tail]
    stationary: [stationary, without a covariate, with no covariate, without covariates, without a trend]
    covariate: [covariate, covariates, non stationary, nonstationary, global temperature as the covariate,
      global temperature as a covariate, global temperature as covariate, GMST as the covariate, GMST as a covariate,
      GMST as covariate, against global temperature, against GMST]
    in_time: [a trend, a linear trend, trend in time, year as a covariate, year as the covariate, time as a covariate]
    without_event: [without the event, without the event itself, excluding the event, excluding the event itself,
      leaving out the event, leaving the event out, event excluded, event left out, fitted without it, without its event]
    undeclustered: [not declustered, without declustering, no declustering]
    declustered: [declustered, declustering]
    parameters: [parameter, parameters, location, scale, shape]
    present: [today, now, current climate, present climate, today s climate, present day climate]
    future: [warmer world, warmer climate, future, further warming]
  distribution:
    gev: [GEV, generalised extreme value, generalized extreme value]
    gpd: [GPD, generalised Pareto, generalized Pareto, peaks over threshold, peaks over a threshold, peaks, POT]
    normal: [normal distribution, normal fit, Gaussian]
    gamma: [gamma]
  dependence:
    shift: [shift, shifts, shifting]
    scale: [scales, scaling, scale fit]
  duration: {1: [one day, single day], 2: [two day], 3: [three day], 4: [four day], 5: [five day], 10: [ten day],
    7: [seven day, week, week long, weekly], 14: [fortnight, two week]}
  return_years: {10: [ten year, one in ten year], 50: [fifty year], 1000: [thousand year],
    100: [hundred year, one in a hundred year, once a century, once in a century, once in a hundred years]}
phrases:
  - {variable: [tasmax], words: [tx]}
  - {variable: [tasmin], words: [tn]}
  - {variable: [pr], words: [rr]}
patterns:
  # Before the name of a period, these are said of all of it.
  - {term: total, regex: 'wet(?= (?:year|season|winter|spring|summer|autumn|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec))'}
  - {term: warm_period, regex: '(?:hot|warm|mild)(?= (?:year|season|winter|spring|summer|autumn|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec))'}
  - {term: cold_period, regex: '(?:cold|cool|harsh)(?= (?:year|season|winter|spring|summer|autumn|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec))'}
  - {return_years: "100", regex: '1 ?% (?:annual (?:exceedance probability|chance)|aep)'}
  - {return_years: "50", regex: '2 ?% (?:annual (?:exceedance probability|chance)|aep)'}
  - {return_years: "10", regex: '10 ?% (?:annual (?:exceedance probability|chance)|aep)'}
  - {return_years: "{1}", regex: '(?:(?:1|one)[ -]in[ -]|once (?:in|every) )?(10,?000|1,000|[125]000|\d{1,3})[ -]*(?:years?|yr)'}
  - {return_years: "{1}", regex: '(?:1|one)[ -]in[ -](\d{1,3}|[125]000|10000)(?!\d)'}
  - {return_years: "{1}", regex: '(\d{1,3})(?=-?(?:,| and| or) [\d, andor-]*\d[ -]*(?:years?|yr))'}
  - {covariate_name: "{1}", regex: '(?!year|time|gmst)([\w.]+)(?: as (?:an? |the )?(?:second )?covariates?|(?= and [\w.]+ as covariates))'}
  - {period: "{1}/{2}", regex: 'fitted (?:to|on|over) (\d{4}) ?(?:-|to) ?(\d{4})'}
  - {duration: "{1}", regex: '(\d{1,3})[ -]*days?'}
  - {warming_level: "{1} K", regex: '(\d(?:\.\d+)?) ?(?:° ?c?|degrees?(?: c)?|[ck])[ -]+(?:warmer|hotter)(?: world| climate)?'}
  - {warming_level: "{1} K", regex: '(\d(?:\.\d+)?) ?(?:° ?c?|degrees?(?: c)?|[ck])[ -]+world'}
  - {cooler: "{1} K", regex: '(\d(?:\.\d+)?) ?(?:° ?c?|degrees?(?: c)?|[ck])[ -]+(?:cooler|colder)(?: world| climate)?'}
  - {threshold: "{1}", regex: 'threshold (?:of )?(-?\d+(?:\.\d+)?)'}
  - {size: "{1} degC", regex: '(-?\d+(?:\.\d+)?) ?(?:° ?c?|deg(?:rees?)?(?: ?c| celsius)?|c)'}
  - {size: "{1} degF", regex: '(-?\d+(?:\.\d+)?) ?(?:° ?f|deg(?:rees?)? ?(?:f|fahrenheit)|f)'}
  - {size: "{1} K", regex: '(\d+(?:\.\d+)?) ?k'}
  - {size: "{1} mm", regex: '(\d+(?:\.\d+)?) ?(?:mm|millimet(?:er|re)s)(?: (?:in|on) (?:a|one) day)?'}
  - {size: "{1} mm/day", regex: '(\d+(?:\.\d+)?) ?mm(?:/| per | a )day'}
  - {size: "{1} inch", regex: '(\d+(?:\.\d+)?)[ -]?(?:inch(?:es)?|in(?= of))'}
  - {size: "{1} m s-1", regex: '(\d+(?:\.\d+)?) ?m/s'}
  - {size: "{1} m", regex: '(?!2 ?m (?:air )?temp|10 ?m wind)(\d+(?:\.\d+)?) ?(?:m|met(?:er|re)s?)'}
  - {size: "{1}", regex: '(-?\d+\.\d+|(?<=of )-?\d{1,3}(?![ -]*(?:day|year|yr)))'}
