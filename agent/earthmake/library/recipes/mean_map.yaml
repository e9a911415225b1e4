about: A map of the mean climatology of a quantity over a period, its spatial pattern.
needs: [[map]]
allows: [mean, models, span, projected]
slots: {variable: , level: , region: , season: , datasets: , excluded: , experiment: , members: , period: }
sentence: Map the mean {{ part.quantity() }} {{ part.when(period) }} {{ part.whose(experiment) }}.
plan: |
  data:
    runs: {{ part.query(experiment) }}

  steps:
    mean_field:
  {{ part.yearly(period, area=false) }}
      - time_mean
    area_mean: [from: mean_field, area_mean]

  findings:
    area_mean: {{ part.titled("Area mean of", part.when(period)) }}

  figures:
    mean_map: [from: mean_field, map: {title: {{ part.titled("Mean", part.when(period)) }}}]
