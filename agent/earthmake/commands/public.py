"""The Python API, which `earthmake` itself exports. Its names and arguments stay as they are between releases."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from ..bundle.audit.record import read_json
from ..runtime.core.errors import Declined, Failed
from . import ask as asking
from . import compile as compiling
from . import run as running

__all__ = ["Declined", "Failed", "ask", "compile", "findings", "run"]
Place = str | PathLike[str]


def ask(
    question: str,
    *,
    data: Place | Sequence[Place] = (),
    out: Place | None = None,
    model: str | None = None,
    profile: str | None = None,
    plan_only: bool = False,
    yes: bool = False,
) -> Path:
    """Plan, compile and run, and return the bundle's folder. `yes` agrees to downloads and other costs."""
    folder = None if out is None else Path(out)
    return asking.ask(question, _paths(data), folder, model, profile, plan_only, approve=lambda _: yes)


def compile(plan: Place, *, out: Place, data: Place | Sequence[Place] = ()) -> Path:
    """Check a plan file and write its bundle."""
    return compiling.compile_plan(Path(plan), Path(out), _paths(data))


def run(bundle: Place, *, profile: str | None = None, yes: bool = False) -> Path:
    """Run or resume a bundle."""
    return running.run(Path(bundle), profile, approve=lambda _: yes)


def findings(bundle: Place) -> Any:
    """The findings as a pandas DataFrame: a row each, and a column for each label."""
    import pandas

    path = Path(bundle, "results", "findings.json")
    if not path.is_file():
        raise Declined(f"{bundle} has no findings. Run it first.")
    return pandas.DataFrame([{"name": row["name"], **row.pop("labels"), **row} for row in read_json(path)])


def _paths(data: Place | Sequence[Place]) -> list[Path]:
    return [Path(data)] if isinstance(data, str | PathLike) else [Path(path) for path in data]
