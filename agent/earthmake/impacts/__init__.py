"""Impacts as a pack: indices, return periods, event attribution, bias adjustment and projections."""
