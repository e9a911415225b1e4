about: A time series of a quantity, year by year, showing its evolution.
needs: [[series]]
allows: [change, mean, models, span, projected]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiment: , members: ,
  period: {required: false, assumption: "No period was named, so the whole record is used."}}
sentence: Show the time series of {{ part.quantity() }} {{ part.when(period) }} {{ part.whose(experiment) }}.
plan: |
  data:
    runs: {{ part.query(experiment) }}

  steps:
    yearly:
  {{ part.yearly(period) }}

  findings:
    yearly: {{ part.titled("Time series of") }}

  figures:
    time_series: [from: yearly, series: {title: {{ part.titled("Time series of") }}}]
