# What words mean in a claim, where that is not what they mean in a question. Here a verb's direction counts.
topic: claims
synonyms:
  experiment:
    hist-aer: [aerosol emissions]
    hist-GHG: [greenhouse gas emissions]
  direction:
    increase: [increase, increases, increased, raise, raises, raised, strengthen, strengthens, strengthened]
    decrease: [decrease, decreases, decreased, reduce, reduces, reduced, lower, lowers, lowered, weaken, weakens,
      weakened]
  region:
    global: [climate]
phrases:
  - {direction: increase, variable: [tas, ta, tos, ts], words: [warm, warms, warmed, heats, heated]}
  - {direction: decrease, variable: [tas, ta, tos, ts], words: [cool, cools, cooled]}
