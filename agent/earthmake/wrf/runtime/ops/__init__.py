"""The operations on WRF output, one module a topic."""
