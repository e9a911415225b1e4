"""The operations on extremes and local projections, one module a topic."""
