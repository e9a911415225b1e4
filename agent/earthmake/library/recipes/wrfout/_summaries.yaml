# Slots of every recipe that has a `lead`.
unit: {type: unit}
down: {type: cue}
