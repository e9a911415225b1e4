"""The fields of a wrfout file: their table, how each is made, and interpolation to levels."""
