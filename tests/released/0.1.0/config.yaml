# Settings as 0.1.0 read them. It wrote library/ beside them, with `earthmake library add`.
data: [data]
profile: local
library: library
downloads: downloads
esgf_index: esgf.example.org
WRF_DIR: WRF
wps_dir: WPS
wps_geog: geog
wrf_modules: [netcdf, openmpi]
wrf_launcher: srun --mpi=pmix
wrf_ranks: 4
variables:
  tas: {aliases: [Reading]}
  hfls: {aliases: [-LE]}
  gpp: {name: gross primary production, units: kg m-2 s-1, range: [0, 1.0e-5], aliases: [GPP_NT]}
agents:
  models:
    writer: openai/NAME
    readback: {name: openai/local, api_base: "http://127.0.0.1:8080/v1", sees_images: false}
  caps: {calls: 60, tokens: 2000000, dollars: 5}
  timeout_seconds: 1200
  reply_tokens: null
  trial_seconds: 120
  candidates: 3
  online: false
  debate: {researchers: 2, rounds: 3, order: fixed, rebut: true, settled: 0.3}
questions:
  warming: {question: What is the trend of temperature in 2001-2010?, data: data}
