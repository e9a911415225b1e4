"""Running a bundle: conda, Snakemake, and what to say when a job fails."""

from .run import prepare_bundle, run_bundle, submit_bundle

__all__ = ["prepare_bundle", "run_bundle", "submit_bundle"]
