"""What goes on around a run of WRF: its costs, its progress, and the causes and repairs of a failure."""
