"""Dataset and variable names for a file whose own name follows no standard."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from ..runtime.core.periods import YEAR, Period
from ..runtime.core.variables import Table, plain
from ..runtime.io.readers.quantities import form_of_units

Product = dict[str, Any]
Rank = tuple[int, int]  # the kind of evidence and the place among the aliases; the lowest is the best
_DERIVED = re.compile(r"\b(minus|diff|difference|bias|vs|versus|regridded|remapped|on|to)\b", re.IGNORECASE)
# A title may name the product that drove a model, or against which its output was adjusted.
_DRIVEN = re.compile(r"\b(driv(en|ing)|forc(ed|ing)|nudged|downscal\w+|bias.?(correct|adjust)\w*|CORDEX)\b", re.I)
_NEAR_SURFACE = re.compile(r"(?<![\d.])(2|10)[ -]?m|surface", re.IGNORECASE)
SCREEN_LEVEL = 10  # metres, up to which a variable is not one of those on levels
_ANOMALY = re.compile(r"(.+?)anom(?:aly|alies)?|(sst)a")


class Stored(NamedTuple):
    """A variable or a column, as its file describes it."""

    name: str
    units: str = ""
    standard_name: str = ""
    long_name: str = ""
    height: float | None = None  # metres above the ground, where the file tells; infinite on levels
    statistic: str = ""  # what was taken in place of the mean: "max" or "min" of each day, or such as "mon_max"


class Named(NamedTuple):
    variable: str
    sign: int = 1
    anomaly: bool = False
    variant: str = ""  # tells apart several estimates of one variable, which become datasets of their own
    by: str = ""  # the evidence, in words, where the file's name for it is not ours


def find_product(title: str, source: str, file_name: str) -> Product:
    """Find the known product that a file belongs to, or give an empty one."""
    words = PurePath(file_name).stem.removesuffix(".zarr").replace("_", " ")
    tries = [(re.search, title), (re.match, source)]
    if not _DERIVED.search(words):
        tries.append((re.search, words))
    is_driven = _DRIVEN.search(f"{title} {source} {words}")
    for find, text in tries:
        for product in _products():
            if find(rf"\b(?:{product['matches']})", text, re.IGNORECASE) and not (is_driven and product.get("ecmwf")):
                return product
    return {}


def dataset_from_name(file_name: str, period: Period | None) -> str:
    """Give the name without the file's own dates, so that a record split into years is one dataset."""
    stem = PurePath(file_name).stem.removesuffix(".zarr")
    if period is None:
        return stem
    year = f"(?:{period.start // YEAR:04}|{(period.stop - 1) // YEAR:04})"
    month_or_day = r"(?:[._-]?\d\d(?!\d\d[._-]|\d\d$)|\d\d)"  # and not the start of the next year, as in 1979-2014
    return re.sub(rf"[._ -]?(?<!\d){year}{month_or_day}{{0,2}}(?!\d)", "", stem) or "data"


def name_variables(stored: Sequence[Stored], product: Product, table: Table) -> dict[str, Named]:
    """Give our name for each of a file's variables. One that the table does not know keeps its own."""
    named = {each.name: Named(each.name) for each in stored}
    claims: dict[str, list[tuple[Rank, str, Named]]] = defaultdict(list)
    for each in stored:
        if matches := _matches(each, product, table):
            rank, match = min(matches)
            if not table[match.variable].get("index"):  # the overturning is itself a maximum
                match = match._replace(variable=with_statistic(match.variable, each.statistic))
            claims[match.variable].append((rank, each.name, match))
    for variable, rivals in claims.items():
        ranks = [rank for rank, _, _ in rivals]
        for rank, name, rival in rivals:
            if rank == min(ranks):
                named[name] = rival._replace(variant=name if ranks.count(rank) > 1 else "")
            elif rival.anomaly:
                named[name] = Named(f"{variable}_anomaly", anomaly=True)
    return named


def with_statistic(variable: str, statistic: str) -> str:
    """Name the maxima, minima or spread of a variable apart from the variable, whose name stands for its mean."""
    if not statistic or variable.endswith(("max", "min")):
        return variable
    if statistic in ("max", "min") and variable in ("tas", "sfcWind", "hurs"):  # CMIP6 has names for these
        return f"{variable}{statistic}"
    return f"{variable}_{statistic}"


def _matches(stored: Stored, product: Product, table: Table) -> list[tuple[Rank, Named]]:
    """List the known variables that fit, with the rank of the evidence: our name, an alias, the standard name."""
    if stored.name in table:
        return [((0, 0), Named(stored.name))]
    matches = []
    for variable, entry in table.items():
        for rank, named in _by_name(stored, variable, entry, product):
            meant = _at_height(stored, variable, entry)
            if meant and not _is_unlike(stored, table[meant]) and _units_fit(stored, table[meant]):
                matches.append((rank, named._replace(variable=meant)))
    return matches


def _by_name(stored: Stored, variable: str, entry: dict[str, Any], product: Product) -> Iterator[tuple[Rank, Named]]:
    name = plain(stored.name)
    anomaly = _ANOMALY.fullmatch(name)
    aliases = [variable, *entry.get("aliases", ())]
    if "standard_name" in entry:
        aliases.append(entry["standard_name"])
    has_standard_name = "_" in stored.standard_name and stored.standard_name in aliases
    # ECMWF gives its downward fluxes the standard names of upward ones, so its own names must decide the sign.
    if product.get("ecmwf") or has_standard_name:
        aliases += entry.get("ecmwf", ())
    in_product = product.get("variables", {})
    if in_product.get(stored.name) == variable:
        yield (1, 0), Named(variable, by="its name in this product")
    for place, alias in enumerate(aliases):
        sign = -1 if alias.startswith("-") else 1
        if plain(alias) == name:
            yield (1, place), Named(variable, sign, by="its name")
        elif anomaly and plain(alias) == (anomaly[1] or anomaly[2]):
            yield (2, place), Named(variable, sign, anomaly=True, by="its name")
    if has_standard_name or in_product.get(stored.standard_name) == variable:
        yield (3, 0), Named(variable, by=f"its standard_name {stored.standard_name}")


def _at_height(stored: Stored, variable: str, entry: dict[str, Any]) -> str:
    """Name the variable at the height at which a file has it, or give "" if there is none for that height."""
    if entry.get("levels") and stored.height and 0 < stored.height <= SCREEN_LEVEL:
        return ""
    # xarray gives each variable of a file the scalar levels of all the others, so its name counts for more.
    if "height" not in entry or re.search("2m|2t|10m|[uvi]10$|refht", plain(stored.name)):
        return variable
    if stored.height is None:
        is_aloft = entry.get("needs_height") and not _NEAR_SURFACE.search(stored.long_name)
    else:
        is_aloft = stored.height > entry["height"]
    return str(entry.get("aloft", "")) if is_aloft else variable


def _is_unlike(stored: Stored, entry: dict[str, Any]) -> bool:
    """Tell whether a file describes a usual name as something else: TG is the ground's temperature in CESM."""
    described = f"{stored.name} {stored.long_name} {stored.standard_name}".replace("_", " ").lower()
    if "anomal" in described:  # those of the globe blend the air over land with the sea's surface
        return False
    return "unlike" in entry and bool(re.search(entry["unlike"], described))


def _units_fit(stored: Stored, entry: dict[str, Any]) -> bool:
    """Check the units too, since short names mean different things in different files."""
    return not stored.units or "units" not in entry or bool(form_of_units(stored.units, entry["units"]))


@cache
def _products() -> list[Product]:
    return tomllib.loads(Path(__file__).with_name("products.toml").read_text("utf-8"))["product"]
