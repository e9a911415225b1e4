"""What the words and values of a question about extremes say of its variable and its tail."""

import re
from itertools import product

from ...questions.quantities import quantity
from ...recipes import PlanBuilder, Query
from ...runtime.core import units
from ...runtime.core.errors import Declined, listing
from ...runtime.core.variables import plain

TEMPERATURES = ("tas", "ta", "ts", "tos")
# What tables call a variable that Earthmake does not know by that name.
_CALLED = {
    "pr": r"prec|rain|rx\d",
    "tasmax": r"(max)?tmax|txx|tx\d",
    "tasmin": r"(min)?tmin|tnn|tn\d",
    "drought": r"spe?i(\d|$)",
    "sea_level": r"sealevel|waterlevel|surge",
}
# For each word or unit, the variables that it may stand for, the likeliest first.
_MEANT_BY = {
    "heat": ("tasmax", "tas"),
    "cold": ("tasmin", "tas"),
    "dry": ("drought", "pr"),
    "sea_level": ("sea_level",),
    "wet": ("pr",),
    "warm_period": ("tasmax", "tas"),
    "cold_period": ("tasmin", "tas"),
    "total": ("pr",),
}
_MEASURED_IN = {"degC": "heat", "degF": "heat", "mm": "wet", "mm/day": "wet", "inch": "wet", "m": "sea_level"}
_KNOWN_FOR = {"summer": "heat", "winter": "cold"}
FREEZING, TROPICAL_NIGHT = 0, 20  # degC. A temperature between them is cold in one climate and hot in another.
LARGEST_ANOMALY = 100  # K
_NAMES_OF_DAILY_EXTREMES = ("minimum", "min", "low", "maximum", "max", "high")


def is_called(name: str, meaning: str) -> bool:
    return name == meaning or (meaning in _CALLED and bool(re.match(_CALLED[meaning], plain(name))))


def stated_values(query: Query) -> list[str]:
    """List the values by which the question states its event, each with its units."""
    return [*query.every("size"), *query.every("above"), *query.every("below")]


def in_celsius(query: Query) -> float | None:
    """Give the temperature by which the question states its event, if it does."""
    for said in stated_values(query):
        number, _, unit = said.partition(" ")
        if unit in ("degC", "degF") or (unit == "K" and float(number) > LARGEST_ANOMALY):
            scale, offset = units.conversion(unit, "degC")
            return float(number) * scale + offset
    return None


def is_bare_season(query: Query) -> bool:
    """Tell "the summer of 2003", where the season is the event, from "the heat of summer 2003"."""
    return bool(query.season) and not query.has("variable", "size", "above", "below", "duration", *_MEANT_BY)


def implied_end(query: Query) -> str | None:
    """Give "heat" or "cold" where no word says which, but a season or a temperature does."""
    if is_bare_season(query):
        for season, end in _KNOWN_FOR.items():
            if season in query.typed.get("season", "").lower():
                return end
    celsius = in_celsius(query)
    if celsius is None or FREEZING < celsius < TROPICAL_NIGHT:
        return None
    return "cold" if celsius <= FREEZING else "heat"


def names_tail(query: Query) -> bool:
    """Tell whether a word says which tail is meant. "Minimum" and "high" may only say which temperature of the day."""
    for term in ("lowest", "highest"):
        if query.has(term) and query.typed.get(term, "").lower() not in _NAMES_OF_DAILY_EXTREMES:
            return True
    return query.has("cold", "cold_period", "heat", "warm_period")


def choose_variable(plan: PlanBuilder, asked: str | None, present: list[str]) -> str:
    """Take the variable that is named, or else the one that the question's words stand for, or the only one."""
    if asked and quantity(asked).inputs_among(present):
        return asked
    plan.query.use(*_MEANT_BY)
    meanings = _variables_hinted(plan.asked, has_choice=len(present) > 1)
    if asked in TEMPERATURES:
        meanings = list(_MEANT_BY["cold" if _is_about_cold(plan.asked) else "heat"])
    elif asked:
        meanings = [asked]
    fitting = [name for meaning, name in product(meanings, present) if is_called(name, meaning)]
    # A word may stand for the only variable, unless that is known to be something else.
    if not fitting and len(present) == 1 and not asked and (not meanings or quantity(present[0]).name == present[0]):
        fitting = present
    if not fitting:
        cause = f"The data have no local record of {quantity(asked).name}" if asked else "Name the variable"
        raise Declined(f"{cause}. The data have: {listing(present, 30)}.")
    plan.assume(f"The variable is {fitting[0]}.")
    return fitting[0]


def _variables_hinted(query: Query, has_choice: bool) -> list[str]:
    """List the variables that the question's words, season and units may stand for, the likeliest first."""
    hints = list(filter(query.says, _MEANT_BY))
    implied = implied_end(query)
    if implied and has_choice:
        hints.append(implied)
    for value in stated_values(query):
        unit = value.partition(" ")[2]
        if unit in _MEASURED_IN:
            hints.append(_MEASURED_IN[unit])
    variables: list[str] = []
    for hint in hints:
        variables += _MEANT_BY[hint]
    return variables


def _is_about_cold(query: Query) -> bool:
    if query.says("cold", "cold_period", "lowest"):
        return True
    return implied_end(query) == "cold" and not query.says("heat", "highest")
