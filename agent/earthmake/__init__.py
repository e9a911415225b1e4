"""Compile a climate or weather question into a Snakemake workflow, run it, and report the answer."""

import importlib

from .runtime.core.errors import Declined, Failed

__version__ = "0.2.0"
FORMAT = 1  # of plans and bundles
__all__ = ["Declined", "Failed", "ask", "compile", "findings", "load", "robustness", "run", "save"]


def __getattr__(name: str) -> object:
    """The public names are imported on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'earthmake' has no attribute {name!r}")
    return getattr(importlib.import_module("earthmake.commands.public"), name)
