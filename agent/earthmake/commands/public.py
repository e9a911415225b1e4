"""The Python API, which `earthmake` itself exports. Its names and arguments stay as they are between releases."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from ..bundle import read_manifest
from ..bundle.audit.record import read_json
from ..config.settings import load_settings
from ..runtime.core.errors import Declined, Failed
from ..runtime.core.labelled import Labelled, labelled
from ..runtime.io import store
from ..runtime.job import history
from . import ask as asking
from . import compile as compiling
from . import robustness as varying
from . import run as running
from .load import step_value

__all__ = ["Declined", "Failed", "ask", "compile", "findings", "load", "robustness", "run", "save"]
Place = str | PathLike[str]
Stated = str | float | Sequence[str | float] | Mapping[str, str | float]


def ask(
    question: str,
    *,
    data: Place | Sequence[Place] = (),
    out: Place | None = None,
    model: str | None = None,
    profile: str | None = None,
    plan_only: bool = False,
    yes: bool = False,
    variable: Stated = (),
    units: Stated = (),
    dates: Stated = (),
    frequency: Stated = (),
    missing: Stated = (),
    anomaly: str | Sequence[str] = (),
    accumulated: Stated = (),
) -> Path:
    """Plan, compile and run, and return the bundle's folder. `yes` agrees to downloads and other costs.

    The rest say what the files do not, as the flags of the same names do: `units="TMAX=degF"`, or a list of such,
    or `units={"TMAX": "degF"}`.
    """
    folder = None if out is None else Path(out)
    stated = {
        "variable": _as_flags(variable),
        "units": _as_flags(units),
        "dates": _as_flags(dates),
        "frequency": _as_flags(frequency),
        "missing": _as_flags(missing),
        "anomaly": _as_flags(anomaly),
        "accumulated": _as_flags(accumulated),
    }
    return asking.ask(question, _paths(data), folder, model, profile, plan_only, approve=lambda _: yes, stated=stated)


def compile(plan: Place, *, out: Place, data: Place | Sequence[Place] = ()) -> Path:
    """Check a plan file and write its bundle."""
    return compiling.compile_plan(Path(plan), Path(out), _paths(data))


def run(bundle: Place, *, profile: str | None = None, yes: bool = False) -> Path:
    """Run or resume a bundle."""
    return running.run(Path(bundle), profile, approve=lambda _: yes)


def robustness(bundle: Place, *, profile: str | None = None, yes: bool = False) -> list[dict[str, Any]]:
    """Run a bundle's plan under other choices, and return what results/robustness.json then holds."""
    varying.robustness(Path(bundle), load_settings(), profile, approve=lambda _: yes)
    return list(read_json(Path(bundle, "results", "robustness.json")))


def findings(bundle: Place) -> Any:
    """Read the findings as a pandas DataFrame: a row each, and a column for each label."""
    import pandas

    path = Path(bundle, "results", "findings.json")
    if not path.is_file():
        raise Declined(f"{bundle} has no findings. Run it first.")
    rows = []
    for finding in read_json(path):
        labels = finding.pop("labels")
        rows.append({"name": finding["name"], **labels, **finding})
    return pandas.DataFrame(rows)


def load(bundle: Place, step: str) -> Labelled:
    """Load a step's value as one xarray object, whose keys are dimensions. Items on different grids make a DataTree."""
    return labelled(step_value(Path(bundle), step), step)


def save(bundle: Place, step: str, path: Place) -> Path:
    """Write a step's value as CF-NetCDF. Items that differ in grid or time axis also get a file each, beside it."""
    target = Path(path)
    for taken in (target, target.with_suffix(".items")):
        if taken.exists():
            raise Declined(f"{taken} exists, and is left alone. Choose another name.")
    store.write_for_others(target, step_value(Path(bundle), step), history(read_manifest(Path(bundle)), step))
    return target


def _paths(data: Place | Sequence[Place]) -> list[Path]:
    if isinstance(data, str | PathLike):
        return [Path(data)]
    return [Path(path) for path in data]


def _as_flags(stated: Stated) -> list[str]:
    if isinstance(stated, Mapping):
        return [f"{name}={value}" for name, value in stated.items()]
    if isinstance(stated, str | int | float):
        return [str(stated)]
    return [str(each) for each in stated]
