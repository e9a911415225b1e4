"""The recipes that run WRF, and those that analyse its output."""
