"""From a checked plan to the files of a standalone Snakemake workflow."""

from .emit import emit
from .folder import data_roots, read_manifest, write_bundle

__all__ = ["data_roots", "emit", "read_manifest", "write_bundle"]
