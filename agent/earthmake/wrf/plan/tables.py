"""An experiment's own tables, and the Vtables that it may use."""

import re
from pathlib import Path, PurePosixPath

from ...config import yamlfile
from ...runtime.core.errors import Declined, unknown
from ..runtime.simulation.installation import Installation
from .schema import Experiment

MAX_TABLE_BYTES = 5_000_000
TABLE_OF_PROGRAM = {"geogrid": "GEOGRID.TBL", "ungrib": "Vtable", "metgrid": "METGRID.TBL"}
WPS_TABLES = tuple(TABLE_OF_PROGRAM.values())
_TABLE_NAME = re.compile(r"Vtable|[A-Z_]+\.TBL|tslist")  # in a case's folder
_PLAIN_PATH = re.compile(r"(?!(?:wrf|rules|scripts|envs|profiles|results|work|logs|history)/)(\w[\w.+-]*/)*\w[\w.+-]*")
_BUNDLE_FILES = ("Snakefile", "README.md", "plan.yaml", "config.yaml", "manifest.json", "emitted.sha256", "job.json")


def user_tables(
    experiment: Experiment, case: Path | None, folder: Path | None
) -> tuple[dict[str, str], dict[str, str]]:
    """Read the tables that all experiments share: the case's, and over them the plan's."""
    of_case = _tables_of_case(case) if case else {}
    wanted = {PurePosixPath(path).name: path for path in experiment.tables}
    if experiment.vtable:
        of_case.pop("Vtable", None)
        wanted["Vtable"] = experiment.vtable
    texts, beside_plan = read_tables(wanted, case, folder)
    return of_case | texts, beside_plan


def read_tables(
    wanted: dict[str, str], case: Path | None, folder: Path | None
) -> tuple[dict[str, str], dict[str, str]]:
    """Read each table by its name in a job, and those beside the plan also by their path there."""
    texts: dict[str, str] = {}
    beside_plan: dict[str, str] = {}
    for name, path in wanted.items():
        _check_path(name, path)
        if folder and (folder / path).is_file():
            texts[name] = beside_plan[path] = yamlfile.read_text(folder / path, MAX_TABLE_BYTES)
        elif case and (case / path).is_file():
            texts[name] = yamlfile.read_text(case / path, MAX_TABLE_BYTES)
        elif name != "Vtable":  # which may be one of WPS's
            raise Declined(f"There is no table {path} beside the plan or in the case's folder.")
    return texts, beside_plan


def _tables_of_case(case: Path) -> dict[str, str]:
    paths = [path for path in sorted(case.glob("*")) if _TABLE_NAME.fullmatch(path.name) and path.is_file()]
    return {path.name: yamlfile.read_text(path, MAX_TABLE_BYTES) for path in paths}


def _check_path(name: str, path: str) -> None:
    if not _PLAIN_PATH.fullmatch(path) or name in _BUNDLE_FILES or name.startswith("namelist."):
        raise Declined(f"{path!r} cannot be a table. Give a plain path in or below the plan's or the case's folder.")


def vtable_choices(wanted: str | None, tables: dict[str, str], installation: Installation | None) -> dict[str, str]:
    """Read the Vtables to choose among, by name."""
    if "Vtable" in tables:
        return {"the own Vtable": tables["Vtable"]}
    if not installation:
        return {}
    paths = sorted(installation.wps_source.glob("ungrib/Variable_Tables/Vtable.*"))
    every = {path.name: path.read_text("utf-8", "replace") for path in paths}
    if wanted and every:
        name = wanted if wanted in every else f"Vtable.{wanted}"
        if name not in every:
            raise Declined(unknown("Vtable", wanted, every))
        return {name: every[name]}
    return every
