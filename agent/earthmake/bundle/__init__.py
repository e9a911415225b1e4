"""From a checked plan to the files of a standalone Snakemake workflow."""

from .folder import data_roots, read_manifest, write_bundle

__all__ = ["data_roots", "read_manifest", "write_bundle"]
