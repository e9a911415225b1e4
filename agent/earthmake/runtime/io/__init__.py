"""Read data, fetch it, and keep values on disk."""
