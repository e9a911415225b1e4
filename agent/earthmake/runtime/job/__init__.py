"""What a rule's script works with: its inputs as values, its outputs and its log.

The runner imports `cache` and `sandbox` too, and a run with nothing to do should not wait for xarray on their account.
"""

import json
import os
import sys
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

from ..core import notes
from ..core.errors import Declined
from ..core.value import Value

if TYPE_CHECKING:
    import xarray as xr


class Job:
    def __init__(self, snakemake: Any) -> None:
        self.snakemake = snakemake
        self.notes = notes.start()
        send_output_to(snakemake.log[0])

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return json.loads(Path("manifest.json").read_text("utf-8"))

    def read(self, name: str) -> "Value[xr.DataArray]":
        """Read a value that an earlier job wrote."""
        from ..io import store

        paths = self.snakemake.input[name]
        value, earlier = store.read([paths] if isinstance(paths, str) else paths)
        self.notes.update(dict.fromkeys(earlier))
        return value

    def write(self, **values: "Value[xr.DataArray]") -> None:
        """Write each value to the output of its name."""
        from ..io import store

        paths = self.snakemake.output
        histories = {paths[name]: history(self.manifest, name) for name in values}
        store.write({paths[name]: value for name, value in values.items()}, self.notes, histories)
        self.log_notes()

    def log_notes(self) -> None:
        for note in self.notes:
            print(f"{note.level}: {note.dataset}: {note.text}")


def history(manifest: dict[str, Any], name: str) -> str:
    """Say how a value or a figure was made, in a line for each source and step behind it."""
    needed = {name.partition("__")[0]}
    lines = []
    for step in reversed(manifest["steps"]):
        if step["name"] in needed:
            needed.update(step["source"].split(", "))
            for call in step["calls"]:  # a second input is a parameter that names a step
                needed.update(entry for entry in call["parameters"].values() if isinstance(entry, str))
            calls = ", ".join(call["text"] for call in step["calls"])
            lines.append(f"{step['name']}, from {step['source']}: {calls}")
    for source in sorted(needed & manifest["sources"].keys()):
        datasets = dict.fromkeys(item["keys"].get("dataset", source) for item in manifest["sources"][source]["items"])
        lines.append(f"{source}: read from {', '.join(datasets)}")
    return "\n".join([f"Earthmake {manifest['earthmake']}", *reversed(lines)])


def send_output_to(log: str) -> None:
    """Send all that this process and its libraries print to the log."""
    with Path(log).open("w") as file:
        os.dup2(file.fileno(), sys.stdout.fileno())
        os.dup2(file.fileno(), sys.stderr.fileno())
    sys.excepthook = _log_error


def _log_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """End the log with the cause, on lines that start with "Error:", which the runner quotes."""
    cause = str(error)
    if not isinstance(error, Declined):
        sys.__excepthook__(kind, error, trace)
        cause = f"{kind.__name__}: {cause}"
        for note in getattr(error, "__notes__", ()):
            cause += f" ({note})"
    for line in cause.splitlines():
        print(f"Error: {line}", file=sys.stderr)
