"""What a model is told when it repairs a run of WRF."""
