# What words mean in a claim, where that is not what they mean in a question.
phrases:
  - {means: {experiment: hist-aer}, words: [aerosol, aerosols, anthropogenic aerosols, aerosol forcing, aerosol emissions]}
  - {means: {experiment: hist-GHG}, words: [greenhouse gases, greenhouse gas forcing, greenhouse gas emissions, GHG, GHGs]}
  - {means: {experiment: hist-nat}, words: [natural forcing, natural forcings]}
  - {means: {direction: increase, variable: [tas, ta, tos, ts]}, words: [warm, warms, warmed, heats, heated]}
  - {means: {direction: decrease, variable: [tas, ta, tos, ts]}, words: [cool, cools, cooled]}
  - {means: {direction: increase}, words: [increase, increases, increased, raise, raises, raised]}
  - {means: {direction: decrease}, words: [decrease, decreases, decreased, reduce, reduces, reduced, lower, lowers, lowered]}
  - {means: {region: global}, words: [climate]}
