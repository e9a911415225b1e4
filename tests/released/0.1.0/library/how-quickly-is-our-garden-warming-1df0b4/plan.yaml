format: 1
question: How quickly is our garden warming?
data:
  garden: {variable: tas}
steps:
  warming: [from: garden, trend]
findings: [warming]
