"""An experiment's own tables, and the Vtables that it may use."""

import re
from pathlib import Path, PurePosixPath

from ...config import yamlfile
from ...runtime.core.errors import Declined, unknown
from ..runtime.simulation.installation import Installation
from .schema import Experiment

MOST_TABLE_BYTES = 5_000_000
_OWN_TABLE = re.compile(r"Vtable|[A-Z_]+\.TBL|tslist")  # in a case's folder
_PLAIN_PATH = re.compile(r"(?!(?:wrf|rules|scripts|envs|profiles|results|work|logs|history)/)(\w[\w.+-]*/)*\w[\w.+-]*")
_BUNDLE_FILES = ("Snakefile", "README.md", "plan.yaml", "config.yaml", "manifest.json", "emitted.sha256", "job.json")


def own_tables(experiment: Experiment, case: Path | None, folder: Path | None) -> tuple[dict[str, str], dict[str, str]]:
    """The text of each own table by its name in a job, and that of those beside the plan by their path there."""
    found = {path.name: path for path in sorted(case.glob("*")) if _OWN_TABLE.fullmatch(path.name)} if case else {}
    texts = {name: yamlfile.read_text(path, MOST_TABLE_BYTES) for name, path in found.items() if path.is_file()}
    beside_plan: dict[str, str] = {}
    wanted = [(PurePosixPath(path).name, path) for path in experiment.tables]
    if experiment.vtable:
        texts.pop("Vtable", None)
        wanted.append(("Vtable", experiment.vtable))
    for name, path in wanted:
        if not _PLAIN_PATH.fullmatch(path) or name in _BUNDLE_FILES or name.startswith("namelist."):
            raise Declined(
                f"{path!r} cannot be a table. Give a plain path in or below the plan's or the case's folder."
            )
        place = next((root for root in (folder, case) if root and (root / path).is_file()), None)
        if place:
            texts[name] = yamlfile.read_text(place / path, MOST_TABLE_BYTES)
            beside_plan |= {path: texts[name]} if place == folder else {}
        elif name != "Vtable":  # which may be one of WPS's
            raise Declined(f"There is no table {path} beside the plan or in the case's folder.")
    return texts, beside_plan


def vtable_choices(wanted: str | None, own: dict[str, str], installation: Installation | None) -> dict[str, str]:
    """The Vtables to choose among, by name."""
    if "Vtable" in own:
        return {"the own Vtable": own["Vtable"]}
    paths = sorted(installation.wps_dir.glob("ungrib/Variable_Tables/Vtable.*")) if installation else []
    every = {path.name: path.read_text("utf-8", "replace") for path in paths}
    if wanted and every:
        name = wanted if wanted in every else f"Vtable.{wanted}"
        if name not in every:
            raise Declined(unknown("Vtable", wanted, every))
        return {name: every[name]}
    return every
