"""The set-up of a job's process. Importing it does nothing anywhere else."""

import atexit
import gc
import os
import sys
from typing import Any


class _DaskOnceImported:
    """xarray imports dask.array, a third of a small job's time, to ask whether each new array is one."""

    def __init__(self, compat: Any) -> None:
        self.compat = compat

    def __getattr__(self, name: str) -> Any:
        if name == "type" and "dask.array" not in sys.modules:
            return ()
        real = self.compat._cached_duck_array_modules["dask"] = self.compat.DuckArrayModule("dask")
        return getattr(real, name)


def _set_up() -> None:
    # Snakemake appends its own site-packages, from which an undeclared package would import unnoticed.
    sys.path[:] = [path for path in sys.path if "-packages" not in path or path.startswith(sys.prefix)]
    # A job's cores go to its workers. With one thread each, sums also do not depend on the machine's size.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    # Else much of the start and the exit goes into looking for garbage among the imported modules.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    from xarray.namedarray import pycompat

    getattr(pycompat, "_cached_duck_array_modules", {}).setdefault("dask", _DaskOnceImported(pycompat))


if hasattr(sys.modules["__main__"], "snakemake"):
    _set_up()
