"""What would make WPS or WRF stop, or run something other than was meant, found from the namelists alone."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from ...runtime.core.errors import Declined, nearest
from ..runtime.simulation.installation import Installation
from . import companions, physics
from .forcing import Forcing, uncovered
from .namelists import WPS_GROUPS, Setup, dynamics_of
from .schema import values_of

SCALE_HEIGHT = 287.0 * 290.0 / 9.81  # m, of the isothermal column in which real.exe places its levels
WPS_ENTRIES = {
    "share": "wrf_core max_dom start_date end_date interval_seconds io_form_geogrid opt_output_from_geogrid_path "
    "debug_level active_grid nocolons subgrid_ratio_x subgrid_ratio_y",
    "geogrid": "parent_id parent_grid_ratio i_parent_start j_parent_start s_we e_we s_sn e_sn map_proj ref_x ref_y "
    "ref_lat ref_lon pole_lat pole_lon truelat1 truelat2 stand_lon dx dy geog_data_res geog_data_path "
    "opt_geogrid_tbl_path",
    "ungrib": "out_format ordered_by_date prefix add_lvls new_plvl interp_type ec_rec_len pmin",
    "metgrid": "io_form_metgrid fg_name constants_name process_only_bdy opt_output_from_metgrid_path "
    "opt_metgrid_tbl_path",
}
OUTSIDE_REGISTRY = ("namelist_quilt", "logging")
_WITHOUT_SCHEME = {
    "cumulus": "resolves convection",
    "boundary_layer": "is a large-eddy simulation (diff_opt 2, 3-D mixing)",
}
Fault = tuple[tuple[str, ...], str]  # the keys under which the plan has the cause, and the message


class Declared(NamedTuple):
    group: str
    type: str
    size: str  # "", "max_domains" or another dimension


def faults(setup: Setup, forcing: Forcing | None, installation: Installation | None) -> Iterator[Fault]:
    """List what keeps a set-up from running. The forcing and the installation are checked where they are known."""
    of_entries = list(_entry_faults(setup, installation))
    yield from of_entries
    for text in setup.layout.faults():
        yield ("domains",), text
    if forcing:
        yield from _forcing_faults(setup, forcing)
    if of_entries:  # the checks below compute with those entries
        return
    try:
        for text in physics.conflicts(setup.schemes):
            yield ("physics",), text
        yield from _time_faults(setup)
        yield from _level_faults(setup.groups["domains"], forcing)
        yield from _setting_faults(setup)
        if forcing:
            for group, text in companions.faults(setup, forcing.interval):
                yield ("namelist", group), text
    except Declined as cause:
        yield ("physics",), str(cause)
    except (TypeError, ValueError, ArithmeticError) as error:
        yield ("namelist",), f"An entry of the namelists has a value that cannot be used: {error}."


def _forcing_faults(setup: Setup, forcing: Forcing) -> Iterator[Fault]:
    for text in uncovered(forcing, setup.layout):
        yield ("domains",), text
    sources = values_of(setup.groups.get("metgrid", {}).get("fg_name"))
    if forcing.unread and len(sources) > 1:
        text = f"fg_name joins several sources, but all go through one Vtable, which cannot read {forcing.unread[0]}."
        yield ("vtable",), text


def doubts(setup: Setup, installation: Installation | None) -> Iterator[str]:
    """Name what the user should know of a set-up before it runs."""
    for kind, domain in setup.switched_off:
        yield (
            f"The suite's {kind.replace('_', ' ')} scheme is off on d{domain + 1:02}, which at "
            f"{setup.metres[domain] / 1000:.3g} km {_WITHOUT_SCHEME[kind]}. To keep it, name it as `{kind}` under "
            "`physics`."
        )
    closures = dynamics_of(setup.fitted_groups(), "km_opt", setup.domain_count)
    yield from physics.doubts(setup.schemes, setup.metres, closures)
    if short := _short_entries(setup, _registry(installation)):
        yield f"These entries have fewer values than there are domains, so the rest keep WRF's own: {', '.join(short)}."
    if setup.groups["domains"].get("use_adaptive_time_step"):
        yield "With an adaptive time step each run takes its own steps, which adds to the differences between them."


def _short_entries(setup: Setup, known: dict[str, Declared]) -> list[str]:
    """List the entries that take a value for each domain, and have fewer."""
    short = []
    for group, entries in setup.groups.items():
        for name, value in entries.items():
            # WRF sets the boundaries of nests itself.
            if group in WPS_GROUPS or name not in known or name in ("specified", "nested"):
                continue
            if known[name].size == "max_domains" and len(values_of(value)) < setup.domain_count:
                short.append(name)
    return short


@cache
def _registry(installation: Installation | None) -> dict[str, Declared]:
    """Read the entries of namelist.input that this build of WRF reads, from the code that its Registry generated."""
    if installation is None:
        return {}
    folder = installation.wrf_dir / "inc"
    try:
        statements = (folder / "namelist_statements.inc").read_text("utf-8", "replace").lower()
        defines = (folder / "namelist_defines.inc").read_text("utf-8", "replace").lower()
    except OSError:  # an installed tree has no source
        return {}
    groups = {name: group for group, name in re.findall(r"namelist\s*/(\w+)/\s*(\w+)", statements)}
    declared = re.findall(r"(?m)^([a-z]+).*?(?:dimension\((.*)\))?\s*::\s*(\w+)", defines)
    return {name: Declared(groups[name], kind, size) for kind, size, name in declared if name in groups}


def _entry_faults(setup: Setup, installation: Installation | None) -> Iterator[Fault]:
    for group, entries in setup.groups.items():
        for name, value in entries.items():
            text = _wps_fault(group, name) if group in WPS_GROUPS else _wrf_fault(group, name, value, installation)
            if text:
                yield ("namelist", group, name), text


def _wps_fault(group: str, name: str) -> str:
    valid = WPS_ENTRIES.get(group, name).split()
    if name in valid:
        return ""
    return f"This WPS has no entry {name} in &{group}.{_suggestion(name, valid)}"


def _wrf_fault(group: str, name: str, value: Any, installation: Installation | None) -> str:
    known = _registry(installation)
    valid = [entry for entry in known if known[entry].group == group]
    if known and group not in OUTSIDE_REGISTRY:
        if name in valid:
            return _type_fault(name, values_of(value), known[name])
    elif installation is None or installation.mentions("wrf", name):
        return ""  # an installed WRF has no source, but its program holds the name of every entry
    if name in known:
        return f"This WRF has no entry {name} in &{group}. It belongs in &{known[name].group}."
    return f"This WRF has no entry {name} in &{group}.{_suggestion(name, valid or physics.ENTRIES.values())}"


def _suggestion(name: str, valid: Iterable[str]) -> str:
    close = nearest(name, valid)
    return f" Did you mean {' or '.join(close[:2])}?" if close else ""


def _type_fault(name: str, values: list[Any], declared: Declared) -> str:
    types = {"integer": (int,), "real": (int, float), "logical": (bool,), "character": (str,)}.get(declared.type)
    if types and any(value is not None and type(value) not in types for value in values):
        words = {"integer": "whole numbers", "real": "numbers", "logical": "true or false", "character": "text"}
        return f"{name} takes {words[declared.type]}, not {', '.join(map(repr, values))}."
    if len(values) > 1 and not declared.size:
        return f"{name} takes one value for all domains, not {len(values)}."
    return ""


def _time_faults(setup: Setup) -> Iterator[Fault]:
    group = setup.groups["domains"]
    limit = group.get("reasonable_time_step_ratio", 6)
    for number, (frame, step) in enumerate(zip(setup.layout.frames, setup.steps, strict=True), 1):
        km = min(frame.dx, frame.dy) / 1000
        # WRF itself holds only the outer domain to its limit, and users give nests somewhat more.
        if step / km > limit * (1 if number == 1 else 2) + 1e-9 and not group.get("use_adaptive_time_step"):
            yield (
                ("time_step",),
                f"The time step of {float(step):g} s is too long for the {km:g} km of d{number:02}. "
                f"The limit is {limit:g} s a kilometre, which is {limit * km:g} s.",
            )
    if 0 in setup.output:
        text = f"d{setup.output.index(0) + 1:02} writes no output, by which each run is verified. Set `output_every`."
        yield ("output_every",), text
    if max(setup.output) > setup.seconds:
        yield ("output_every",), "The run ends before its first output after the start."


def _level_faults(group: Mapping[str, Any], forcing: Forcing | None) -> Iterator[Fault]:
    top = group["p_top_requested"]
    count = group["e_vert"][0]
    eta = values_of(group.get("eta_levels", -1))
    if not 0 < top < 80_000:
        yield ("top",), f"A model top of {top / 100:g} hPa cannot be run."
    elif forcing and top < forcing.top:
        yield ("top",), f"The model top of {top / 100:g} hPa is above the forcing's, {forcing.top / 100:g} hPa."
    elif eta != [-1]:
        if len(eta) != count or (eta[0], eta[-1]) != (1, 0) or sorted(set(eta), reverse=True) != eta:
            yield ("levels",), f"eta_levels must fall from 1 to 0 in {count} values, one a level. It has {len(eta)}."
    elif group.get("auto_levels_opt", 2) == 2 and not _levels_reach(count, group):
        enough = next((more for more in range(count, 1000) if _levels_reach(more, group)), "more")
        yield (
            ("levels",),
            f"{count} levels do not reach {top / 100:g} hPa. Use {enough}, or stretch them (dzstretch_u).",
        )


def _levels_reach(count: int, group: Mapping[str, Any]) -> bool:
    """Tell whether real.exe can place the levels: it stretches them until even steps reach the top."""
    limit = group.get("max_dz", 1000)
    low = group.get("dzstretch_s", 1.3)  # the ratio of one layer to the next near the ground, and `high` aloft
    high = group.get("dzstretch_u", 1.1)
    top = SCALE_HEIGHT * math.log(1e5 / group["p_top_requested"])
    height = thickness = group.get("dzbot", 50)
    for left in range(count - 2, 0, -1):
        thickness *= high + (low - high) * max(1 - 2 * thickness / limit, 0)
        if (top - height) / left < thickness:
            return bool((top - height) / left <= 1.5 * limit)
        height += thickness
    return False


def _setting_faults(setup: Setup) -> Iterator[Fault]:
    groups = setup.groups
    count = setup.domain_count
    numbers = values_of(groups["domains"].get("grid_id", list(range(1, count + 1))))[:count]
    if count > 1 and numbers != list(range(1, count + 1)):
        yield ("namelist", "domains"), f"grid_id must count the domains from 1 to {count}, and is {numbers}."
    for name in ("diff_opt", "km_opt"):
        if values_of(groups["dynamics"].get(name, -1))[0] == -1:
            yield ("namelist", "dynamics"), f"WRF needs a value for {name}."
    for group, name in (("bdy_control", "specified"), ("time_control", "input_from_file")):
        if not values_of(groups[group].get(name))[0]:
            yield ("namelist", group), f"{name} must be true on the outer domain, or the forcing does not drive it."
    if constants := groups.get("metgrid", {}).get("constants_name"):
        yield ("namelist", "metgrid"), f"constants_name asks for {constants}, which no rule makes. Set it to null."
    if groups["time_control"].get("restart"):
        text = "namelist.input continues a run (restart = .true.). To run its period from the forcing, set it to false."
        yield ("namelist", "time_control"), text
