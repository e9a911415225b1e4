# Settings, and the questions that `snakemake --use-conda` answers into results/NAME. See docs/reference/settings.md.

# model: anthropic/NAME        # any litellm name; without one, the library planner fills in a recipe
# data: [/path/to/CMIP6]       # used where neither --data nor a question gives any

questions:
  north-pole-winter:
    question: How fast did winter air at 925 hPa warm near the North Pole in 1979-2014?
    data: sample               # the demo's data
