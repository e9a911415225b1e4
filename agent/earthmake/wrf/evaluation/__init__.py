"""Questions about WRF with known answers. A file that is named like a set of the core adds to that set."""
