"""Compile a climate or weather question into a Snakemake workflow, run it, and report the answer."""

__version__ = "0.1.0"
