# Slots that recipes share. A recipe lists those that it has, and may override their entries.
variable: {type: variable, required: true, example: tas}
level: {type: level}
region: {type: region, assumption: "No region was named, so all the cells in the data are used."}
season: {type: season, default: annual, assumption: "No season was named, so annual means are used."}
period: {type: period, required: true, example: 1979/2014, pattern: "(?!.*-)"} # whole years
baseline: {type: period, role: reference, required: true, example: 1850/1900, pattern: "(?!.*-)"}
datasets: {type: dataset, many: true, assumption: "No dataset was named, so all that have the data are used."}
excluded: {type: dataset, role: without, many: true}
members: {type: member, many: true, assumption: One member stands for each model.}
case: {type: case}
run_length: {type: run_length}
spin_up: {type: spin_up}
seeds: {type: seeds, default: 3, assumption: "No number of members was named, so three seeds measure the noise."}
sea_change: {type: sea_change, default: 2 K, assumption: "No amount was named, so the sea is made 2 K warmer."}
soil_factor: {type: soil_factor, default: "0.5", assumption: "No amount was named, so the soil moisture is halved."}
experiments: {type: experiment, many: true}
reference: {type: dataset, role: reference, implied: {bias: observations}, prefers: [yearly, gridded]}
map: {type: cue}
percent: {type: cue}
quantities: {type: variable, many: true}
boxes: {type: region, many: true, pattern: "nino|atl3|tna|tsa|amo_box"}
time_step: {type: time_step}
latitude: {type: latitude}
anomaly: {type: cue}
detrended: {type: cue}
yearly: {type: cue}
whole: {type: cue}
