# Other wordings, model-written, of tasks in wrf.yaml.
tasks:
  - {id: sea-a, like: wrf/sea, question: "How much lower is the typhoon's minimum pressure with the warmer SST?"}
  - {id: rain-a, like: wrf/rain, question: "Where did the most rain fall, and how much?"}
