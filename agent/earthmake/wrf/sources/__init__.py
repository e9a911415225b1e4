"""The two ways to name WRF under a plan's `data`: an experiment to run, and output that exists."""
