# Slots that the recipes for existing WRF output share.
experiments: {type: experiment, many: true}
members: {type: member, many: true}
domain: {type: domain}
spin_up: {type: spin_up}
boundary: {type: boundary_zone, default: 0, assumption: "The whole domain is used, with its boundary zone."}
control: {type: experiment, role: reference}
time: {type: moment}
every: {type: every}
level: {type: level}
treatment: {type: treatment, many: true}
mark: {type: mark}
length: {type: length}
