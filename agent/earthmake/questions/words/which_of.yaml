# Words in "Which is warmer, Spain or Italy?", which compares cases and asks for no change. See common.yaml.
only_with:
  - '^\s*which (\w+ )?(is|was) (the )?(warm|hott|cool|cold|wett|dri)er\b.* or '
  - '^\s*which (\w+ )?(has|had|gets|got) (more|less) (rain|precip).* or '
  - '^\s*(is|was) .* or .* (warm|hott|cool|cold|wett|dri)er\b'
filler: or
idioms: [which country, which region, which city, which station, which place, which one]
phrases:
  - {variable: [tas, ta, tos, ts], terms: [comparison], words: [warmer, hotter, cooler, colder]}
  - {variable: [pr], terms: [comparison], words: [wetter, drier, more rain, less rain, more rainfall, less rainfall,
      more precipitation, less precipitation]}
