"""The recipes for climate data, one in each file."""
