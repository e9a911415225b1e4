format: 1
question: How much does the globe warm by the end of the century under four scenarios?
style: journal.mplstyle  # take this line out for Earthmake's own look
data:
  past: {variable: tas, experiment: historical}
  future: {variable: tas, experiment: [ssp126, ssp245, ssp370, ssp585]}
steps:
  warming:
    - from: future
    - splice: {after: past, match: [dataset, member]}
    - select: {period: 1850/2100}
    - annual_mean
    - anomaly: {baseline: 1850/1900}
  mean: [from: warming, ensemble_mean: {over: dataset}]
  late: [from: warming, select: {period: 2081/2100}, time_mean]
  late_mean: [from: late, ensemble_mean: {over: dataset}]
findings: [late_mean, late]
answer: [late_mean]
figures:
  course:
    - from: warming
    - series:
        overlay: mean
        colour: experiment
        x_limits: [1950, 2100]
        y_lines: {2 °C of warming: 2}
        labels: {Ensemble of 6 datasets: Mean of 6 models}
        y_label: Warming (°C)
        title: "Global mean, relative to {baseline}"
  spread: [from: late, box: {x_label: Warming (°C), limits: [0, 8], title: "Across models, {period}"}]
  models: [from: late, bars: {colour: experiment, x_label: Warming (°C), limits: [0, 8], title: "By model, {period}"}]
  projection: [from: [course, spread, models], panels: {width: single, formats: [svg], title: ""}]
