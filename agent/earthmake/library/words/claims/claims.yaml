# What words mean in a claim, where that is not what they mean in a question.
phrases:
  - {experiment: hist-aer, words: [aerosol, aerosols, anthropogenic aerosols, aerosol forcing, aerosol emissions]}
  - {experiment: hist-GHG, words: [greenhouse gases, greenhouse gas forcing, greenhouse gas emissions, GHG, GHGs]}
  - {experiment: hist-nat, words: [natural forcing, natural forcings]}
  - {direction: increase, variable: [tas, ta, tos, ts], words: [warm, warms, warmed, heats, heated]}
  - {direction: decrease, variable: [tas, ta, tos, ts], words: [cool, cools, cooled]}
  - {direction: increase, words: [increase, increases, increased, raise, raises, raised]}
  - {direction: decrease, words: [decrease, decreases, decreased, reduce, reduces, reduced, lower, lowers, lowered]}
  - {region: global, words: [climate]}
