"""Small plans that several tests start from."""

MEAN = """format: 1
question: How warm?
data:
  runs: {variable: tas}
steps:
  mean: [from: runs, area_mean, time_mean]
findings: [mean]
"""
WITH_FIGURE = """format: 1
question: How warm?
data:
  runs: {variable: tas}
steps:
  yearly: [from: runs, area_mean, annual_mean]
  mean: [from: yearly, time_mean]
findings: [mean]
figures:
  lines: [from: yearly, series: {title: Warmth}]
"""
