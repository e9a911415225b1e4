"""Running a bundle: conda, Snakemake, and what to say when a job fails."""

from .run import run_bundle

__all__ = ["run_bundle"]
