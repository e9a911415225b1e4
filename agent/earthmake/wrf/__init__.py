"""WRF as a pack: running experiments, and analysing their output."""
