# Questions that set a run against observations, whether it exists or is yet to be made. The data add their datasets.
# questions/words/common.yaml explains the sections.
topic: wrf verification
only_with: ['\b(well|good|close|closely|match\w*|agree\w*|bias\w*|rmse|rms|mae|errors?|verif\w+|validat\w+|evaluat\w+)\b',
  '\b(skil\w+|scores?|fss|ets|csi|pod|accura\w+|realistic|observ\w+|obs|stations?|gauges?|reanalys\w+|era5?|forcing)\b',
  '\b(correlat\w+|best.track|hurdat2?|ibtracs|atcf|false alarm|probability of detection|happened|reality|too (warm|cold))\b']
filler: model grow grows vary varies
patterns:
  - {regex: '(?:(?:above|over|exceeding|at least)\s+)?(\d+(?:\.\d+)?)\s*mm(?:\s+or\s+more)?', threshold: '{1} mm'}
  - {regex: '(?:within\s+)?(\d+(?:\.\d+)?)\s*km', neighbourhood: '{1} km'}
synonyms:
  term:
    verification: [how well, how good, how close, how closely, how accurate, accurate, accuracy, realistic, match, matches,
      matched, agree, agrees, agreement, verify, verifies, verification, validate, validation, evaluate, evaluation,
      score, scores, skill, skilful, skillful, error, errors, how far off, reproduce, reproduces, capture, captures,
      perform, performs, performance]
    bias: [bias, biases, mean error, mean bias, biased]
    rmse: [rmse, rms error, root mean square error, root mean squared error, rms difference, rmsd]
    mae: [mae, mean absolute error]
    correlation: [correlation, correlations, correlate, correlates, correlated, correlation coefficient]
    by_lead_time: [lead time, lead times, forecast hour, forecast hours, as a function of lead time, error growth]
    by_station: [by station, each station, per station, every station, which station, station by station]
    corrected: [corrected for height, height corrected, corrected for elevation, corrected for altitude,
      with a height correction, with height correction, with a lapse rate correction]
    vector: [vector, as a vector]
    direction: [wind direction]
    ets: [ets, equitable threat score, equitable threat scores, gilbert skill score]
    csi: [csi, threat score, threat scores, critical success index]
    pod: [pod, probability of detection, hit rate]
    far: [false alarm ratio, false alarms]
    frequency_bias: [frequency bias, bias score]
    fss: [fss, fractions skill score, fraction skill score, fractional skill score, fractions skill scores]
    a_threshold: [threshold, thresholds, neighbourhood, neighborhood, scale, scales, window]
    track_error: [track error, track errors, position error, position errors, mean track error, cross track error,
      along track error, along and cross track errors, cross track and along track errors]
    intensity_error: [intensity error, intensity errors, intensity bias, central pressure error, maximum wind error]
  dataset:
    observations: [observations, observation, observed, obs, measurements, what happened, reality]
    stations: [stations, station, weather stations, station observations, surface observations, gauges, rain gauges]
    reanalysis: [reanalysis, reanalyses, forcing, driving data]
    best track: [best track, best tracks, observed track]
phrases:
  - {dataset: best track, tracks_of: HURDAT2, words: [hurdat2, hurdat]}
  - {dataset: best track, tracks_of: IBTrACS, words: [ibtracs]}
  - {dataset: best track, tracks_of: ATCF, words: [atcf]}
  - {terms: [bias, temperature], words: [too warm, too cold, too warm or too cold, too cold or too warm]}
  - {terms: [ets, csi, pod, far, frequency_bias], words: [threshold scores, threshold score, categorical scores]}
  - {terms: [track_error, intensity_error], words: [track and intensity errors, track and intensity error]}
