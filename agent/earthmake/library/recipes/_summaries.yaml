# Slots of every recipe that has a `lead`. summaries.py adds their steps.
unit: {type: unit}
tallies: {type: tally, many: true}
ensemble_mean: {type: cue}
down: {type: cue}
median: {type: cue}
scatter: {type: cue}
spread: {type: cue}
ranking: {type: cue}
each_region: {type: cue}
where: {type: cue}
across_members: {type: cue}
percentiles: {type: percentile, many: true}
count_above: {type: count_above}
count_below: {type: count_below}
