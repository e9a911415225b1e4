"""Readers turn files into items. Each module named in a manifest has `load(paths, lazy, **options)`."""
