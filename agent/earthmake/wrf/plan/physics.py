"""WRF's physics schemes by name, and which go together. From its Registry, module_physics_init and check_a_mundo."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...runtime.core.errors import Declined, unknown
from .schema import values_of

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
SCHEMES = {
    kind: {"none": 0} | {name: int(number) for name, number in re.findall(r"(\S+)=(\d+)", names)}
    for kind, names in _NAMED.items()
}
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
COMPUTES_TABLES = (8, 28, 38)  # Thompson microphysics
Schemes = dict[str, list[int]]


def number(kind: str, scheme: int | str) -> int:
    by_letters = {re.sub(r"\W|_", "", name.lower()): value for name, value in SCHEMES[kind].items()}
    found = scheme if isinstance(scheme, int) else by_letters.get(re.sub(r"\W|_", "", scheme.lower()))
    if found is None:
        raise Declined(unknown(f"{kind.replace('_', ' ')} scheme", scheme, SCHEMES[kind]))
    return found


def name(kind: str, value: int) -> str | int:
    return next((known for known, its in SCHEMES[kind].items() if its == value), value)


def in_effect(group: Mapping[str, Any], domains: int) -> Schemes:
    """Each scheme on each domain, as WRF reads &physics: -1 or no value stands for the suite's."""
    suite = str(group.get("physics_suite", "none")).lower()
    if suite not in (*SUITES, "none"):
        raise Declined(unknown("physics suite", suite, SUITES))
    schemes = {}
    for kind, entry in ENTRIES.items():
        values = [*values_of(group.get(entry, [])), *[-1] * domains][:domains]
        schemes[kind] = [SUITES.get(suite, {}).get(kind, -1) if value in (-1, None) else value for value in values]
    return schemes


def conflicts(schemes: Schemes) -> Iterator[str]:
    for kind, values in schemes.items():
        words = kind.replace("_", " ")
        if min(values) < 0:
            yield f"No {words} scheme is chosen for d{values.index(min(values)) + 1:02}. Name one, or a suite."
        elif len(set(values) - ({0} if kind in ("cumulus", "boundary_layer") else set())) > 1:
            yield f"The {words} scheme must be the same on all domains, not {', '.join(map(str, values))}."
    for boundary, surface in dict.fromkeys(zip(schemes["boundary_layer"], schemes["surface_layer"], strict=True)):
        if surface >= 0 and surface not in (fitting := _SURFACE_LAYERS.get(boundary, {surface})):
            choices = " or ".join(str(name("surface_layer", value)) for value in sorted(fitting))
            yield (
                f"The boundary layer scheme {name('boundary_layer', boundary)} does not go with the surface layer "
                f"{name('surface_layer', surface)}. Use {choices}."
            )
        elif surface == 10 and boundary != 10:
            yield "The surface layer TEMF goes only with the boundary layer scheme TEMF."
    if 4 in schemes["cumulus"]:
        yield "The cumulus scheme 4 is not for WRF-ARW."


def doubts(schemes: Schemes, metres: list[float]) -> Iterator[str]:
    for domain, (cumulus, dx) in enumerate(zip(schemes["cumulus"], metres, strict=True), 1):
        if cumulus == 0 and dx > 10_000:
            yield f"d{domain:02} has no cumulus scheme, and at {dx / 1000:g} km it cannot resolve convection."
        elif cumulus not in (0, 3, 11, 14) and dx < 4000:  # those adapt to the grid
            yield f"d{domain:02} has a cumulus scheme, though at {dx / 1000:g} km it resolves convection itself."


def tables_read(schemes: Schemes) -> dict[str, str]:
    """The start of each table's name, and the scheme that reads it."""
    used = ((kind, value) for kind in _TABLES for value in schemes[kind] if value in _TABLES[kind])
    return {_TABLES[kind][value]: f"The {kind.replace('_', ' ')} scheme {name(kind, value)}" for kind, value in used}
