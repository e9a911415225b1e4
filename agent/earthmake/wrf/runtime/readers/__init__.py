"""Readers of WRF output: files among the data, and the runs that a bundle made."""
