"""The commands that WRF adds, and its part of `earthmake doctor`."""
