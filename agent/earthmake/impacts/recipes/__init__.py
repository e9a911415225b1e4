"""The recipes for extremes, attribution and local projections."""
