"""Set up a job's process. Each script imports this first, before any library."""

import atexit
import gc
import os
import sys
from collections.abc import Iterable
from pathlib import Path

SMALL_BYTES = 2 * 2**20  # a value of more may be read lazily

# Snakemake appends its own site-packages, from which an undeclared package would import unnoticed.
sys.path[:] = [path for path in sys.path if "-packages" not in Path(path).name or path.startswith(sys.prefix)]
# The bundle's own copies come before any that are installed.
sys.path.insert(0, str(Path("scripts", "packages").absolute()))

# A job's cores go to its workers. With one thread each, sums also do not depend on the machine's size.
os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

# Else much of the start and the exit goes into looking for garbage among the imported modules.
gc.set_threshold(50_000)
atexit.register(gc.freeze)


def skip_dask_if_small(inputs: Iterable[str]) -> None:
    """Work as if Dask were not installed. Else xarray imports it for the first array, in a third of a short job."""
    if sum(Path(path).stat().st_size for path in inputs) < SMALL_BYTES:
        sys.modules["dask"] = None  # type: ignore[assignment]
