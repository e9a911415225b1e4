"""The words of questions about WRF: one topic for experiments to run, and one for output that exists."""
