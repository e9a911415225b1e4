"""What a file's numbers stand for, and how they become the variable's own units and sign."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ...core import notes, units
from ...core.errors import Declined
from ...core.kinds import scale_of
from ...core.stating import how_to_state
from ...core.variables import plain, table
from .options import Options
from .steps import TimeAxis

GRAVITY = 9.80665
LONGEST_STEP = 366 * 86400
_SPELLINGS = {
    r" of water(?: equivalent)?": "",
    r"^(?:psu|pss|PSU|PSS-?78)$": "0.001",
    r"^(?:~|-|none|None|unitless|N/A)$": "1",
    r"^(?:gpm)$": "m",
    r"^(?:deg(?:rees?)?[ _.]?F(?:ahrenheit)?|°?\s?F)$": "degF",
    r"^Kg\b": "kg",
    r"^Wm-2$": "W m-2",
    r"^[Pp]ercent(?:age)?$": "%",
    r"^[Kk]elvin(?:s|_scale)?$": "K",
    r"^Celsius_scale$": "degC",
}
_USUAL_UNITS = (
    "degC",
    "degF",
    "K",
    "0.1 degC",
    "mm",
    "0.1 mm",
    "inch",
    "mm/day",
    "hPa",
    "0.1 hPa",
    "m/s",
    "km/h",
    "kt",
)
# Indices that are defined in standard deviations, and so are pure numbers.
_STANDARDISED = re.compile(r"(?:nao|ao|aao|pna|sam|soi|pdo|mei|spi|spei|pdsi)(?:index|\d*)")
# A month has no fixed length, whatever UDUNITS says. Monthly values in such units are amounts over their month.
_PER_MONTH = re.compile(r"\s*(?:/|\bper\b)\s*(?:month|mon|mo)$|\s+(?:month|mon|mo)\^?-1$")


def respelt(given: str) -> str:
    """Write units as UDUNITS knows them."""
    text = given.strip()
    for pattern, meaning in _SPELLINGS.items():
        text = re.sub(pattern, meaning, text)
    return text


def form_of_units(given: str, target: str) -> str:
    """Tell how units lead to the target: "plain", "amount" (by its rate), "geopotential" (by its height), or ""."""
    given = respelt(given)
    forms = {"plain": target, "amount": f"({target}) s", "geopotential": f"({target}) m s-2"}
    for form, meant in forms.items():
        with suppress(Declined):
            units.conversion(_PER_MONTH.sub("", given) if form == "amount" else given, meant)
            return form
    return ""


class Quantity(NamedTuple):
    """value = scale * stored + offset, and lies between `low` and `high`. An `amount` has yet to become a rate."""

    attrs: dict[str, Any]
    scale: float
    offset: float
    low: float
    high: float
    amount: bool


def describe(
    options: Options,
    stored_as: str,
    given: str,
    time: TimeAxis | None,
    sample: Callable[[], np.ndarray],
    long_name: str = "",
) -> Quantity:
    """Resolve a variable's units from those `given` by its file or the plan. `sample` reads some of its values."""
    variable, entry = options.variable, options.known
    anomaly = options.anomaly or _only_as_anomalies(entry, given, sample)
    difference = anomaly or entry.get("difference", False)
    given = respelt(given) or _units_when_none_given(stored_as, entry, anomaly, sample)
    target = entry.get("units", given)
    if given == "%" and not difference and _holds_fractions(entry, sample):
        notes.repaired(f"{variable} is labelled as percent but holds fractions, which were multiplied by 100.")
        given = "1"

    form = _form_at_steps(given, target, time)
    scale, offset = _conversion(given, target, form, difference)
    if (scale, offset) != (1, 0):
        notes.repaired(f"{variable} was converted from {given} to {target}.")
    if options.sign < 0:
        notes.repaired(f"The sign of {variable} was reversed, as its file counts it in the other direction.")

    name = _label(variable, entry, long_name, anomaly)
    attrs = {"variable": variable, "long_name": name, "units": target, "difference": int(difference)}
    low, high = _physical_range(variable, entry, anomaly, form)
    return Quantity(attrs, scale * options.sign, offset * options.sign, low, high, form == "amount")


def _form_at_steps(given: str, target: str, time: TimeAxis | None) -> str:
    """Give the `form_of_units`, except that monthly values in mm/month are amounts over their own month."""
    is_monthly = time and (time.frequency == "mon" or time.form == "climatology")
    if is_monthly and _PER_MONTH.search(given) and not _PER_MONTH.search(target):
        return "amount"
    return form_of_units(given, target)


def _holds_fractions(entry: Mapping[str, Any], sample: Callable[[], np.ndarray]) -> bool:
    return entry.get("units") == "%" and "range" in entry and 0.5 < _largest(sample()) <= 1.01


def _conversion(given: str, target: str, form: str, difference: bool) -> tuple[float, float]:
    if form == "amount":
        return units.conversion(_PER_MONTH.sub("", given), f"({target}) s", True)
    if form == "geopotential":
        return units.conversion(given, f"({target}) m s-2")[0] / GRAVITY, 0.0
    return units.conversion(given, target, difference)


def _name_at_level(variable: str) -> str:
    """Spell out a name such as zg500, which CORDEX and CMIP7 give to one pressure level, or ua100m."""
    match = re.fullmatch(r"(zg|ta|ua|va|hus)(\d+)(m?)", variable)
    if not match:
        return ""
    on_levels, level, metres = match.groups()
    return f"{table()[on_levels]['name']} at {level} {metres or 'hPa'}"


def _label(variable: str, entry: Mapping[str, Any], long_name: str, anomaly: bool) -> str:
    name = entry.get("name") or _name_at_level(variable) or long_name or variable
    if anomaly and "anom" not in name.lower():
        return f"{name} anomaly"
    return name


def _physical_range(variable: str, entry: Mapping[str, Any], anomaly: bool, form: str) -> tuple[float, float]:
    low, high = entry.get("range", (-np.inf, np.inf))
    if "range" not in entry and scale_of("1", variable) == "direction":  # 990 is a code for variable wind
        low, high = -360, 360
    if anomaly:
        low, high = low - high, high - low
    if form == "amount":  # its span is not known yet, so the longest must pass
        low, high = min(low, 0) * LONGEST_STEP / 12, high * LONGEST_STEP
    return low, high


def _units_when_none_given(name: str, entry: Mapping[str, Any], anomaly: bool, sample: Callable[[], np.ndarray]) -> str:
    """Give the units that an index always has, or `unknown` where none are needed. Decline to guess any others."""
    if "units" not in entry:
        if _STANDARDISED.fullmatch(plain(name)):
            return "1"
        notes.warn(f"The file gives no units for {name}. {how_to_state('units', name, 'UNITS')}")
        return units.UNKNOWN
    # The sea's temperature is published in K or degC, whose anomalies are the same.
    if entry.get("index") or (anomaly and entry.get("ocean") and units.is_temperature(entry["units"])):
        notes.repaired(f"The file gives no units for {name}. They were taken to be {entry['units']}.")
        return str(entry["units"])
    values = sample()
    values = values[np.isfinite(values)]
    possible = _possible_units(entry, values, anomaly)
    cause = f"It gives no units for {name}"
    if values.size:
        cause += f", whose values run from {values.min():.4g} to {values.max():.4g}"
    if len(possible) > 1:
        cause += ". Find out which they are, as the values allow several"
    raise Declined(f"{cause}. {how_to_state('units', name, *possible)}")


def _possible_units(entry: Mapping[str, Any], values: np.ndarray, anomaly: bool) -> list[str]:
    """List the usual units in which most of these values lie in the variable's physical range."""
    target = entry["units"]
    usual = [each for each in _USUAL_UNITS if form_of_units(each, target) in ("plain", "amount")]
    if not values.size or (values % 1).any():  # tenths are written to avoid decimals
        usual = [each for each in usual if not each.startswith("0.1 ")]
    else:
        usual.sort(key=lambda each: each not in ("degF", "0.1 degC", "0.1 mm"))
    if anomaly or not values.size or "range" not in entry:
        return usual or [target]
    possible = [each for each in dict.fromkeys([*usual, target]) if _are_possible(values, each, entry)]
    return possible or [target]


def _are_possible(values: np.ndarray, given: str, entry: Mapping[str, Any]) -> bool:
    if form_of_units(given, entry["units"]) != "plain":
        return True
    scale, offset = units.conversion(given, entry["units"])
    lowest, highest = np.percentile(values, [5, 95]) * scale + offset
    return bool(entry["range"][0] <= lowest and highest <= entry["range"][1])


def _only_as_anomalies(entry: Mapping[str, Any], given: str, sample: Callable[[], np.ndarray]) -> bool:
    """Tell whether an index lies about zero, where the index itself never could."""
    is_always_positive = entry.get("index") and entry.get("range", [0])[0] > 0
    if not is_always_positive or (given and form_of_units(given, entry["units"]) != "plain"):
        return False
    values = sample()
    if not (values < 0).any() or _largest(np.abs(values)) >= entry["range"][0]:
        return False
    notes.repaired("The values lie about zero, so they were read as anomalies.")
    return True


def _largest(values: np.ndarray) -> float:
    return float(np.fmax.reduce(values, axis=None, initial=-np.inf))
