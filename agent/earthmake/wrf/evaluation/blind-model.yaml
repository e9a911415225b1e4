# A model-written question for a model as planner, of the core's set of this name.
tasks:
- id: m18
  question: In the squall line case, what is the Bowen ratio of the domain-mean fluxes at 18 UTC in the control and in the dry-soil run?
  real: [wrf/output/wrfout_squall_control.nc, wrf/output/wrfout_squall_dry-soil.nc]
  expect:
  - {value: 0.28313, within: 0.008, units: '1', labels: {experiment: squall_control}}
  - {value: 2.9676, within: 0.06, units: '1', labels: {experiment: squall_dry-soil}}
  method: mean HFX over mean LH
