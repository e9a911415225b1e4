"""A case among the data: which one a plan means, and its namelists under the plan's own entries."""

import json
from contextlib import suppress
from copy import deepcopy
from typing import Any

from ...runtime.core.errors import Declined, listing, unknown
from ..data.cases import Cases
from ..data.grib import read_grib
from .importing import import_namelists
from .namelists import Setup, derive
from .schema import Experiment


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


def setup_of(wanted: str, cases: Cases) -> Setup:
    """Give the set-up of a case as its namelists have it."""
    folder = cases.folders[case_name(wanted, cases) or ""]
    return derive(Experiment.model_validate(import_namelists(folder).entries))


def merged(imported: dict[str, Any], given: Experiment) -> dict[str, Any]:
    """Lay a case's entries under the plan's own. A suite in the plan replaces all of the case's schemes."""
    of_plan = given.model_dump(exclude_unset=True, exclude={key for key, value in given if value is None})
    of_case = deepcopy(imported)
    if given.domains:
        _forget_domains(of_case, has_more=len(given.domains) > len(of_case["domains"]))
    namelist = of_case["namelist"]
    for group, entries in given.namelist.items():
        for name, value in entries.items():
            namelist.setdefault(group.lower(), {})[name.lower()] = value
    schemes = of_plan.get("physics", {})
    if not schemes.get("suite"):
        schemes = of_case["physics"] | schemes
    return of_case | of_plan | {"namelist": namelist, "physics": schemes}


def _forget_domains(of_case: dict[str, Any], has_more: bool) -> None:
    """Remove what a case says of where its domains lie, for a plan that has others, and perhaps more of them."""
    del of_case["projection"], of_case["time_step"]
    entries = [("geogrid", "ref_x"), ("geogrid", "ref_y"), ("domains", "parent_time_step_ratio")]
    if has_more:  # these would be too short
        entries += [("domains", "grid_id"), ("time_control", "input_from_file"), ("geogrid", "geog_data_res")]
    for group, name in entries:
        of_case["namelist"][group].pop(name, None)


def describe_cases(cases: Cases) -> list[str]:
    """Describe each case's namelists, or else the GRIB files, for whoever writes a plan."""
    lines = []
    for name, folder in cases.folders.items():
        with suppress(Declined):
            entries = import_namelists(folder).entries
            shown = {key: entries[key] for key in ("period", "domains", "output_every", "physics")}
            lines.append(f"WRF case, to run with `wrf: {{case: {json.dumps(name)}}}`: {json.dumps(shown)}")
    if not lines and (paths := list(cases.grib.values())):
        with suppress(Declined):
            first, last = read_grib(paths[0]), read_grib(paths[-1])  # reading all could take minutes
            times = [*first.times, *last.times]
            south, north, west, width = first.boxes[0]
            lines.append(
                f"{len(paths)} GRIB files that may force a `wrf` source. The first and the last cover {min(times)} to "
                f"{max(times)} UTC, {south:g} to {north:g} N and {west:g} to {west + width:g} E."
            )
    return lines
