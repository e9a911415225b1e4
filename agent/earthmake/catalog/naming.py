"""Dataset and variable names for a file whose own name follows no standard."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from ..runtime.core.errors import Declined
from ..runtime.core.periods import YEAR, Period
from ..runtime.core.variables import Table, plain
from ..runtime.io.readers.quantities import form_of_units

Product = dict[str, Any]
_DERIVED = re.compile(r"\b(minus|diff|difference|bias|vs|versus|regridded|remapped|on|to)\b", re.IGNORECASE)
_ANOMALY = re.compile(r"(.+?)anom(?:aly|alies)?|(sst)a")


class Stored(NamedTuple):
    """A variable or a column, as its file describes it."""

    name: str
    units: str = ""
    standard_name: str = ""


class Named(NamedTuple):
    variable: str
    sign: int = 1
    anomaly: bool = False
    variant: str = ""  # tells apart several estimates of one variable, which become datasets of their own


def find_product(title: str, source: str, file_name: str) -> Product:
    """The known product that a file belongs to, or an empty one."""
    words = PurePath(file_name).stem.replace("_", " ")
    tries = ((re.search, title), (re.match, source), (re.search, "" if _DERIVED.search(words) else words))
    found = (p for find, text in tries for p in _products() if find(rf"\b(?:{p['matches']})", text, re.IGNORECASE))
    return next(found, {})


def dataset_from_name(file_name: str, period: Period | None) -> str:
    """The name without the file's own dates, so that a record split into years is one dataset."""
    stem = PurePath(file_name).stem
    if period:
        years = "|".join(f"{year:04}" for year in (period.start // YEAR, (period.stop - 1) // YEAR))
        return (
            re.sub(rf"[._ -]?(?<!\d)(?:{years})(?:[._-]?\d\d(?!\d\d[._-]|\d\d$)|\d\d){{0,2}}(?!\d)", "", stem) or "data"
        )
    return stem


def name_variables(stored: Sequence[Stored], product: Product, table: Table) -> dict[str, Named]:
    """Our name for each of a file's variables. One that the table does not know keeps its own."""
    named = {each.name: Named(each.name) for each in stored}
    claims: dict[str, list[tuple[tuple[int, int], str, Named]]] = defaultdict(list)
    for each in stored:
        if match := _match(each, product, table):
            claims[match[1].variable].append((match[0], each.name, match[1]))
    for variable, rivals in claims.items():
        best = min(rank for rank, _, _ in rivals)
        for rank, name, rival in rivals:
            if rank == best:
                named[name] = rival._replace(variant=name if sum(r == best for r, _, _ in rivals) > 1 else "")
            elif rival.anomaly:
                named[name] = Named(f"{variable}_anomaly", anomaly=True)
    return named


def _match(stored: Stored, product: Product, table: Table) -> tuple[tuple[int, int], Named] | None:
    """The known variable, and how good the evidence is: our name, then another name, then the standard name."""
    if stored.name in table:
        return (0, 0), Named(stored.name)
    name = plain(stored.name)
    anomaly = _ANOMALY.fullmatch(name)
    own = product.get("variables", {})
    matches = []
    for variable, entry in table.items():
        aliases = [variable, *entry.get("aliases", ()), *(entry.get("ecmwf", ()) if product.get("ecmwf") else ())]
        for place, alias in enumerate(aliases):
            sign = -1 if alias.startswith("-") else 1
            if plain(alias) == name:
                matches.append(((1, place), Named(variable, sign)))
            elif anomaly and plain(alias) == (anomaly[1] or anomaly[2]):
                matches.append(((2, place), Named(variable, sign, anomaly=True)))
        if stored.standard_name and (
            stored.standard_name == entry.get("standard_name") or own.get(stored.standard_name) == variable
        ):
            matches.append(((3, 0), Named(variable)))
    return min((match for match in matches if _fits(stored, table[match[1].variable])), default=None)


def _fits(stored: Stored, entry: dict[str, Any]) -> bool:
    """Short names mean different things in different files, so the units must agree too."""
    with suppress(Declined):
        return not stored.units or "units" not in entry or bool(form_of_units(stored.units, entry["units"]))
    return False


@cache
def _products() -> list[Product]:
    return tomllib.loads(Path(__file__).with_name("products.toml").read_text("utf-8"))["product"]
