format: 1
question: How much of the uncertainty in global warming is due to internal variability, to the model and to the scenario?
assumptions: [Warming is measured from 1995-2014., Models and scenarios have equal weights.]
data:
  past: {variable: tas, dataset: all, experiment: historical}
  future: {variable: tas, dataset: all, experiment: [ssp126, ssp245, ssp370, ssp585]}
steps:
  yearly:
    - from: future
    - splice: {after: past, match: [dataset, member]}
    - select: {period: 1950/2099}
    - area_mean
    - annual_mean
  partition:
    - from: yearly
    - script: {file: partition.py, function: hawkins_sutton, together: true, results: [variance, share]}
  share_in_2090: [from: share, select: {period: 2090}]
findings: {share_in_2090: Share of the variance of decadal-mean warming in 2090}
figures:
  uncertainty:
    - from: share
    - script:
        file: partition.py
        function: stacked
        width: single
        caption: Sources of uncertainty in decadal-mean global warming from 1995-2014, after Hawkins and Sutton (2009).
