"""The entries that nudging and stochastic physics need besides their switches, from WRF's README.grid_fdda."""

import math
from collections.abc import Iterator
from typing import Any

from . import physics
from .namelists import Groups, Setup
from .schema import per_domain

ANALYSIS, SPECTRAL = 1, 2  # grid_fdda
NUDGED = {ANALYSIS: ("uv", "t", "q"), SPECTRAL: ("uv", "t", "ph")}
STRENGTH = 3e-4  # s-1, so about an hour. WRF's own default is zero, with which nudging does nothing.
SHORTEST_WAVE = 1e6  # m, that spectral nudging holds to the forcing (Gómez and Miguez-Macho 2017)
# Each of SPP's switches, with the only schemes that read its pattern.
SPP = {"spp_conv": ("cumulus", (3,)), "spp_pbl": ("boundary_layer", (5, 6)), "spp_lsm": ("land_surface", (3,))}


def switch(setup: Setup, group: str, name: str) -> list[int]:
    """Give a switch on each domain. It is off where the namelist has no value."""
    return per_domain(setup.groups.get(group, {}).get(name), setup.domain_count, 0)


def nudging(setup: Setup, interval: int) -> Groups:
    """Complete &fdda for a run that nudges. `interval` is the forcing's, in seconds. Entries that are given stay."""
    kinds = switch(setup, "fdda", "grid_fdda")
    if not any(kinds):
        return {}
    given = setup.groups["fdda"]
    count = setup.domain_count
    entries: dict[str, Any] = {"io_form_gfdda": 2}
    if not any(name.startswith("gfdda_interval") for name in given):
        entries["gfdda_interval_m"] = [interval // 60] * count
    if not any(name.startswith("gfdda_end") for name in given):
        entries["gfdda_end_h"] = [math.ceil(setup.seconds / 3600)] * count
    if not given.keys() & {"guv", "gt", "gq", "gph"}:
        for field in ("uv", "t", "q", "ph"):
            entries[f"g{field}"] = [STRENGTH if field in NUDGED.get(kind, ()) else 0.0 for kind in kinds]
            entries[f"if_no_pbl_nudging_{field}"] = [1] * count  # so that the surface can act on the air
    if SPECTRAL in kinds:  # the most waves across the domain that are nudged
        frames = setup.layout.frames
        entries["xwavenum"] = [max(round(frame.cells[0] * frame.dx / SHORTEST_WAVE), 1) for frame in frames]
        entries["ywavenum"] = [max(round(frame.cells[1] * frame.dy / SHORTEST_WAVE), 1) for frame in frames]
    return {"fdda": entries | given | {"gfdda_inname": "wrffdda_d<domain>"}}


def faults(setup: Setup, interval: int) -> Iterator[tuple[str, str]]:
    """Name the switches that would stop WRF or do nothing, each with its group."""
    kinds = switch(setup, "fdda", "grid_fdda")
    if not set(kinds) <= {0, *NUDGED}:
        yield "fdda", "grid_fdda is 0, 1 for analysis nudging, or 2 for spectral nudging."
    for is_on, minutes in zip(kinds, switch(setup, "fdda", "gfdda_interval_m"), strict=True):
        if is_on and minutes not in (0, interval // 60):
            yield "fdda", f"gfdda_interval_m is {minutes}, and the forcing comes every {interval // 60} min. Remove it."
            break
    for name in ("grid_sfdda", "obs_nudge_opt"):
        if any(switch(setup, "fdda", name)):
            yield "fdda", f"{name} needs files from OBSGRID, which no rule makes. Set it to 0."
    unread = []
    for name, (kind, readers) in SPP.items():
        if not set(readers) & set(setup.schemes[kind]):
            unread.append(f"the {kind.replace('_', ' ')} scheme {physics.name(kind, readers[0])}")
            if any(switch(setup, "stoch", name)):
                yield "stoch", f"{name} perturbs only {unread[-1]}, so it would do nothing here."
    if any(switch(setup, "stoch", "spp")) and len(unread) == len(SPP):
        yield "stoch", f"spp would do nothing here. It needs {' or '.join(unread)}. Use skebs or sppt."


def in_words(setup: Setup, domain: int) -> dict[str, str]:
    """Name a domain's nudging and its stochastic schemes, for the table of the set-up."""
    kind = switch(setup, "fdda", "grid_fdda")[domain]
    words = {"Nudging": {ANALYSIS: "analysis", SPECTRAL: "spectral"}.get(kind, "none")}
    if kind:
        entries = nudging(setup, 3600)["fdda"]
        rates = []
        for field, name in (("uv", "wind"), ("t", "temperature"), ("q", "vapour"), ("ph", "geopotential")):
            if rate := per_domain(entries.get(f"g{field}"), setup.domain_count, 0)[domain]:
                rates.append(f"{name} {rate:g}")
        words["Nudging"] += f" ({', '.join(rates)} s⁻¹)"
    schemes = [name.upper() for name in physics.STOCHASTIC if any(switch(setup, "stoch", name))]
    return words | {"Stochastic physics": ", ".join(schemes) or "none"}
