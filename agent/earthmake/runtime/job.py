"""What a rule's script works with: its inputs as values, its outputs and its log."""

import os
import sys

# Snakemake appends its own site-packages, from which an undeclared package would import unnoticed.
if hasattr(sys.modules["__main__"], "snakemake"):
    sys.path[:] = [path for path in sys.path if "-packages" not in path or path.startswith(sys.prefix)]

import importlib
import json
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import Any

import xarray as xr

from . import cache, notes, store
from .errors import Declined
from .value import Item, Value, describe

EAGER_BYTES = 48 * 2**20  # a job that reads less than this holds it in memory, which is quicker than Dask


class Job:
    def __init__(self, snakemake: Any) -> None:
        self.snakemake = snakemake
        self.notes = notes.start()
        self.cached: Path | None = None
        send_output_to(snakemake.log[0])

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return json.loads(Path("manifest.json").read_text("utf-8"))

    def load(self, source: str) -> Value[xr.DataArray]:
        """The raw data that the manifest lists for a source: all, or those of this job's dataset."""
        wanted = self.snakemake.wildcards.get("dataset")
        entries = [entry for entry in self.manifest["sources"][source]["items"] if wanted in (None, entry["job"])]
        lazy = sum(entry["bytes"] for entry in entries) > EAGER_BYTES
        items = []
        for entry in entries:
            reader = importlib.import_module(f".readers.{entry['reader']}", __package__)
            files = {role: [self.path(*file) for file in listed] for role, listed in entry["files"].items()}
            try:
                with notes.about(entry["keys"]):
                    items.append(Item(entry["keys"], reader.load(lazy=lazy, **files, **entry["options"])))
            except Declined as cause:
                raise Declined(f"{source} for {describe(entry['keys'])}: {cause}") from None
        return Value(items)

    def stop_if_cached(self) -> None:
        """End the job here if some bundle has computed the same from the same files, and copy its outputs."""
        snakemake = self.snakemake
        script = Path("scripts", f"{snakemake.rule}.py").read_text("utf-8")
        self.cached = cache.entry_for(script, snakemake.params.stamp, snakemake.input)
        if self.cached and cache.fetch(self.cached, snakemake.output):
            print("note: The outputs come from the cache, where an earlier job left the same result.")
            sys.exit(0)

    def path(self, root: str, path: str) -> str:
        """Where a manifest's file is. One with no root lies in the bundle."""
        return str(Path(self.snakemake.config["data"][root], path)) if root else path

    def read(self, name: str) -> Value[xr.DataArray]:
        """A value that an earlier job wrote."""
        paths = self.snakemake.input[name]
        value, earlier = store.read([paths] if isinstance(paths, str) else paths)
        self.notes.update(dict.fromkeys(earlier))
        return value

    def write(self, **values: Value[xr.DataArray]) -> None:
        store.write({self.snakemake.output[name]: value for name, value in values.items()}, self.notes)
        if self.cached:
            cache.keep(self.cached, self.snakemake.output)
        for note in self.notes:
            print(f"{note.level}: {note.dataset}: {note.text}")


def send_output_to(log: str) -> None:
    """All that this process and its libraries print goes to the log."""
    with Path(log).open("w") as file:
        os.dup2(file.fileno(), sys.stdout.fileno())
        os.dup2(file.fileno(), sys.stderr.fileno())
    sys.excepthook = _log_error


def _log_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """End the log with the cause, on lines that start with "Error:", which the runner quotes."""
    cause = str(error)
    if not isinstance(error, Declined):
        sys.__excepthook__(kind, error, trace)
        cause = " ".join([f"{kind.__name__}: {cause}", *(f"({note})" for note in getattr(error, "__notes__", ()))])
    print("".join(f"Error: {line}\n" for line in cause.splitlines()), end="", file=sys.stderr)
