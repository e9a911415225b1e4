format: 1
question: A test
data:
  runs:
    wrfout:
      experiment:
      - squall_control
      - squall_dry-soil
findings:
- mean_latent_heat
- mean_sensible_heat
steps:
  analysed:
  - from: runs
  - trim:
      spin_up: 1 min
  latent_heat:
  - from: analysed
  - getvar:
      name: LH
  - area_mean
  mean_latent_heat:
  - from: latent_heat
  - time_mean
  mean_sensible_heat:
  - from: sensible_heat
  - time_mean
  sensible_heat:
  - from: analysed
  - getvar:
      name: HFX
  - area_mean
