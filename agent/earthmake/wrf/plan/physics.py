"""WRF's physics schemes by name, and which go together. From its Registry, module_physics_init and check_a_mundo."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...runtime.core.errors import Declined, unknown
from .schema import per_domain

ENTRIES = {
    "microphysics": "mp_physics",
    "cumulus": "cu_physics",
    "longwave": "ra_lw_physics",
    "shortwave": "ra_sw_physics",
    "boundary_layer": "bl_pbl_physics",
    "surface_layer": "sf_sfclay_physics",
    "land_surface": "sf_surface_physics",
}
_NAMED = {
    "microphysics": "Kessler=1 Lin=2 WSM3=3 WSM5=4 Ferrier=5 WSM6=6 Goddard=7 Thompson=8 Milbrandt=9 Morrison=10 "
    "CAM=11 SBU-YLin=13 WDM5=14 WDM6=16 NSSL=18 WSM7=24 WDM7=26 Thompson-aerosol=28 Thompson-hail=38 P3=50 "
    "ISHMAEL=55 NTU=56",
    "cumulus": "Kain-Fritsch=1 BMJ=2 Grell-Freitas=3 Grell-3D=5 Tiedtke=6 Zhang-McFarlane=7 KF-CuP=10 MSKF=11 KSAS=14 "
    "New-Tiedtke=16 Grell-Devenyi=93 NSAS=96",
    "longwave": "RRTM=1 CAM=3 RRTMG=4 Goddard=5 FLG=7 RRTMG-K=14 RRTMG-fast=24 GFDL=99",
    "shortwave": "Dudhia=1 Old-Goddard=2 CAM=3 RRTMG=4 Goddard=5 FLG=7 RRTMG-K=14 RRTMG-fast=24 GFDL=99",
    "boundary_layer": "YSU=1 MYJ=2 GFS=3 QNSE=4 MYNN=5 ACM2=7 BouLac=8 UW=9 TEMF=10 Shin-Hong=11 GBM=12 EEPS=16 MRF=99",
    "surface_layer": "Revised-MM5=1 MYJ=2 GFS=3 QNSE=4 MYNN=5 Pleim-Xiu=7 TEMF=10 MM5=91",
    "land_surface": "Slab=1 Noah=2 RUC=3 Noah-MP=4 CLM=5 Pleim-Xiu=7 SSiB=8",
}


def _numbered(names: str) -> dict[str, int]:
    return {"none": 0} | {name: int(number) for name, number in re.findall(r"(\S+)=(\d+)", names)}


SCHEMES = {kind: _numbered(names) for kind, names in _NAMED.items()}
SUITES = {
    "conus": dict(zip(ENTRIES, (8, 6, 4, 4, 2, 2, 2), strict=True)),
    "tropical": dict(zip(ENTRIES, (6, 16, 4, 4, 1, 91, 2), strict=True)),
}
_MM5, _MYJ = {1, 91}, {2, 3}
# The surface layers that each boundary layer scheme accepts.
_SURFACE_LAYERS = {1: _MM5, 2: _MYJ, 3: _MYJ, 4: {4}, 5: _MM5 | _MYJ | {5}, 7: _MM5 | {7}, 8: _MM5 | _MYJ, 10: {10}}
_SURFACE_LAYERS |= {11: _MM5, 12: _MM5, 16: _MM5 | _MYJ | {5}, 99: _MM5}
# How the names start of the files that a scheme reads from WRF's run folder.
_TABLES = {
    "microphysics": {5: "ETAMPNEW_DATA", 28: "CCN_ACTIVATE.BIN", 55: "ishmael-gamma-tab.bin"}
    | dict.fromkeys((50, 51, 52, 53), "p3_lookupTable_1.dat"),
    "longwave": {1: "RRTM_DATA", 3: "CAM_ABS_DATA", 4: "RRTMG_LW_DATA", 24: "RRTMG_LW_DATA"},
    "shortwave": {3: "CAM_ABS_DATA", 4: "RRTMG_SW_DATA", 24: "RRTMG_SW_DATA"},
    "land_surface": {2: "VEGPARM.TBL", 3: "VEGPARM.TBL", 4: "MPTABLE.TBL"},
}
THOMPSON_HAIL = 38
COMPUTES_TABLES = (8, 28, THOMPSON_HAIL)  # Thompson microphysics
# A suite is made for grids of tens of kilometres. At these spacings in metres and below, the grid resolves what a
# scheme stands for: deep convection (Prein et al. 2015), and the boundary layer's large eddies (Wyngaard 2004).
RESOLVED_AT = {"cumulus": 4000, "boundary_layer": 200}
GREY_ZONE = 500  # m. WRF's guide advises a boundary layer scheme above this.
SCALE_AWARE = {"cumulus": (3, 11, 14), "boundary_layer": (11,)}  # these fade out as the grid gets finer
# The entries of &stoch that switch on a scheme with a random pattern. `nens` seeds all of them.
STOCHASTIC = (
    *("skebs", "stoch_force_opt", "sppt", "spp", "spp_conv", "spp_pbl", "spp_lsm"),
    *("rand_perturb", "multi_perturb", "perturb_bdy", "perturb_chem_bdy"),
)
Schemes = dict[str, list[int]]


def number(kind: str, scheme: int | str) -> int:
    """Give WRF's number for a scheme, whatever the case and the hyphens of its name."""
    if isinstance(scheme, int):
        return scheme
    for known, value in SCHEMES[kind].items():
        if _letters(known) == _letters(scheme):
            return value
    raise Declined(unknown(f"{kind.replace('_', ' ')} scheme", scheme, SCHEMES[kind]))


def _letters(scheme: str) -> str:
    return re.sub(r"\W|_", "", scheme.lower())


def name(kind: str, value: int) -> str | int:
    """Name a scheme. One that has no name here keeps its number."""
    names = {number: name for name, number in SCHEMES[kind].items()}
    return names.get(value, value)


def label(kind: str, scheme: int | str) -> str:
    """Name a suite or a scheme as a part of an experiment's name."""
    if kind == "suite":
        return str(scheme).lower()
    known = name(kind, number(kind, scheme))
    if isinstance(known, int):
        return f"{ENTRIES[kind]}{known}"
    return f"no-{kind}" if known == "none" else known


def as_read(group: Mapping[str, Any], domains: int) -> Schemes:
    """Give each scheme on each domain as WRF reads &physics, where -1 or no value stands for the suite's."""
    suite = str(group.get("physics_suite", "none")).lower()
    if suite not in (*SUITES, "none"):
        raise Declined(unknown("physics suite", suite, SUITES))
    schemes = {}
    for kind in ENTRIES:
        of_suite = SUITES.get(suite, {}).get(kind, -1)
        schemes[kind] = [of_suite if value == -1 else value for value in named(group, kind, domains)]
    return schemes


def named(group: Mapping[str, Any], kind: str, domains: int) -> list[int]:
    """Give the scheme that &physics names for each domain, or -1."""
    return per_domain(group.get(ENTRIES[kind]), domains, -1)


def switched_off(group: Mapping[str, Any], metres: list[float]) -> list[tuple[str, int]]:
    """List the suite's schemes that a domain is too fine for, with that domain's index. Named schemes stay."""
    if str(group.get("physics_suite")).lower() not in SUITES:
        return []
    found = []
    for kind, spacing in RESOLVED_AT.items():
        for domain, value in enumerate(named(group, kind, len(metres))):
            if value == -1 and round(metres[domain]) <= spacing:
                found.append((kind, domain))
    return found


def conflicts(schemes: Schemes) -> Iterator[str]:
    """Name the choices that WRF would stop at."""
    for kind, values in schemes.items():
        words = kind.replace("_", " ")
        may_be_off = {0} if kind in RESOLVED_AT else set()
        if min(values) < 0:
            yield f"No {words} scheme is chosen for d{values.index(min(values)) + 1:02}. Name one, or a suite."
        elif len(set(values) - may_be_off) > 1:
            yield f"The {words} scheme must be the same on all domains, not {', '.join(map(str, values))}."
    for boundary, surface in dict.fromkeys(zip(schemes["boundary_layer"], schemes["surface_layer"], strict=True)):
        yield from _surface_conflicts(boundary, surface)
    if 4 in schemes["cumulus"]:
        yield "The cumulus scheme 4 is not for WRF-ARW."


def needed_surface_layer(schemes: Schemes) -> str | int | None:
    """Name the surface layer that the boundary layer scheme needs, if the run has another."""
    fitting = _SURFACE_LAYERS.get(max(schemes["boundary_layer"]))
    if not fitting or schemes["surface_layer"][0] in fitting:
        return None
    return name("surface_layer", min(fitting))


def _surface_conflicts(boundary: int, surface: int) -> Iterator[str]:
    fitting = _SURFACE_LAYERS.get(boundary, {surface})
    if surface >= 0 and surface not in fitting:
        choices = " or ".join(str(name("surface_layer", value)) for value in sorted(fitting))
        yield (
            f"The boundary layer scheme {name('boundary_layer', boundary)} does not go with the surface layer "
            f"{name('surface_layer', surface)}. Use {choices}."
        )
    elif surface == 10 and boundary != 10:
        yield "The surface layer TEMF goes only with the boundary layer scheme TEMF."


def doubts(schemes: Schemes, metres: list[float], closures: list[int]) -> Iterator[str]:
    """Name the choices that WRF runs, but that do not suit a domain's spacing. `closures` holds each km_opt."""
    for index, dx in enumerate(metres):
        domain, spacing = f"d{index + 1:02}", f"{dx / 1000:.3g} km"
        cumulus, boundary = schemes["cumulus"][index], schemes["boundary_layer"][index]
        if cumulus == 0 and dx > 10_000:
            yield f"{domain} has no cumulus scheme, and at {spacing} it cannot resolve convection."
        elif cumulus not in (0, *SCALE_AWARE["cumulus"]) and dx < RESOLVED_AT["cumulus"]:
            yield f"{domain} has a cumulus scheme, though at {spacing} it resolves convection itself."
        if boundary == 0 and closures[index] == 4:
            yield f"{domain} has no boundary layer scheme and km_opt is 4, so nothing mixes its air vertically."
        elif boundary not in (0, *SCALE_AWARE["boundary_layer"]) and dx < GREY_ZONE:
            yield (
                f"{domain} has a boundary layer scheme, though at {spacing} it resolves some of the eddies itself. "
                "Shin-Hong adapts to that, and `none` with km_opt 2 is a large-eddy simulation."
            )


def tables_read(schemes: Schemes) -> dict[str, str]:
    """Give the start of each table's name, and the scheme that reads it."""
    readers = {}
    for kind, tables in _TABLES.items():
        for value in schemes[kind]:
            if value in tables:
                readers[tables[value]] = f"The {kind.replace('_', ' ')} scheme {name(kind, value)}"
    return readers
