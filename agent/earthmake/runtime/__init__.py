"""All that a job executes. Bundles carry a copy, so imports inside this package are relative."""
