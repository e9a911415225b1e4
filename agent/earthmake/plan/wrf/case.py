"""What an experiment takes from outside its plan: a case's namelists, own tables, and the installation of WRF."""

import json
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from ...catalog.cases import Cases
from ...catalog.grib import read_grib
from ...runtime.errors import Declined, listing, unknown
from ...runtime.simulation.installation import Installation
from ...site import yamlfile
from ...site.settings import load_settings
from .importing import import_namelists
from .schema import Experiment

MOST_TABLE_BYTES = 5_000_000
_OWN_TABLE = re.compile(r"Vtable|[A-Z_]+\.TBL|tslist")  # in a case's folder
_PLAIN_PATH = re.compile(r"(?!(?:wrf|rules|scripts|envs|profiles|results|work|logs|history)/)(\w[\w.+-]*/)*\w[\w.+-]*")
_BUNDLE_FILES = ("Snakefile", "README.md", "plan.yaml", "config.yaml", "manifest.json", "emitted.sha256", "job.json")


def case_name(wanted: str | None, cases: Cases) -> str | None:
    if wanted is None or wanted in cases.folders:
        return wanted
    if not cases.folders:
        raise Declined(
            "The data hold no WRF case: a folder with namelist.wps and namelist.input. Give one with --data."
        )
    if wanted != ".":
        raise Declined(unknown("case", wanted, cases.folders))
    if len(cases.folders) > 1:
        raise Declined(
            f"The data hold several WRF cases. Name one of {listing(cases.folders)}, or give only its folder."
        )
    return next(iter(cases.folders))


def merged(imported: dict[str, Any], given: Experiment) -> dict[str, Any]:
    """A case's entries under the plan's own. A suite in the plan replaces all of the case's schemes."""
    own = given.model_dump(exclude_unset=True, exclude={key for key, value in given if value is None})
    namelist = {group: dict(entries) for group, entries in imported["namelist"].items()}
    if "domains" in own:  # what the case says of each of its domains, or of where they lie, does not carry over
        imported = {key: value for key, value in imported.items() if key not in ("projection", "time_step")}
        for group, name in (("geogrid", "ref_x"), ("geogrid", "ref_y"), ("domains", "parent_time_step_ratio")):
            namelist[group].pop(name, None)
        for group, name in (("domains", "grid_id"), ("time_control", "input_from_file"), ("geogrid", "geog_data_res")):
            if len(own["domains"]) > len(imported["domains"]):
                namelist[group].pop(name, None)
    for group, entries in given.namelist.items():
        namelist.setdefault(group.lower(), {}).update({name.lower(): value for name, value in entries.items()})
    chosen = own.get("physics", {})
    return (
        imported
        | own
        | {"namelist": namelist, "physics": chosen if chosen.get("suite") else imported["physics"] | chosen}
    )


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


def vtables(wanted: str | None, own: dict[str, str], installation: Installation | None) -> dict[str, str]:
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


def find_installation(folder: Path | None) -> Installation | None:
    """From the environment or the settings, or, for a plan in a bundle, from that bundle's config.yaml."""
    config = site_settings(folder)
    with suppress(Declined):
        return Installation.find(config)
    return None


def site_settings(folder: Path | None) -> dict[str, Any]:
    config = load_settings().model_dump(mode="json", exclude_defaults=True)
    if folder and (folder / "manifest.json").is_file() and (folder / "config.yaml").is_file():
        config |= yamlfile.load(folder / "config.yaml")
    return {name: value for name, value in config.items() if name.lower().startswith(("wrf_", "wps_"))}


def describe_cases(cases: Cases) -> list[str]:
    """A line for each case with what its namelists say, or else one for the GRIB files, for whoever writes a plan."""
    lines = []
    for name, folder in cases.folders.items():
        with suppress(Declined):
            entries = import_namelists(folder).entries
            shown = {key: entries[key] for key in ("period", "domains", "output_every", "physics")}
            lines.append(f"WRF case, to run with `wrf: {{case: {json.dumps(name)}}}`: {json.dumps(shown)}")
    if not lines and (paths := list(cases.grib.values())):
        with suppress(Declined):
            ends = [read_grib(path) for path in (paths[0], paths[-1])]  # reading all could take minutes
            times, (south, north, west, width) = [time for grib in ends for time in grib.times], ends[0].boxes[0]
            lines.append(
                f"{len(paths)} GRIB files that may force a `wrf` source. The first and the last cover {min(times)} to "
                f"{max(times)} UTC, {south:g} to {north:g} N and {west:g} to {west + width:g} E."
            )
    return lines
