"""A WRF experiment: from a plan's entries or a pair of namelists, through the checks, to the jobs of a bundle."""
