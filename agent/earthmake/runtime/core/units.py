"""Units through UDUNITS, with the spellings of climate files and a rule for temperature differences."""

import re
from functools import cache

from cf_units import Unit, suppress_errors

from .errors import Declined
from .wording import UNKNOWN as UNKNOWN

WATER_DENSITY = "1000 kg m-3"
_CELSIUS = r"°\s?C|\bdeg(?:rees?)?[ _.]?C(?:elsius)?\b|\bcelsius\b|^C$"
# UDUNITS reads Sv as sievert, mb as millibarn and C as coulomb.
_SPELLINGS = {
    r"\bSv\b": "(1e6 m3 s-1)",
    r"\bmb\b": "hPa",
    r"\bmph\b": "(mile hour-1)",
    r"\bkph\b": "(km hour-1)",
    rf"\b{UNKNOWN}\b": "candela",  # it converts only to itself, as no quantity of the climate is in candela
    r"\bdecade-1\b": "(0.1 year-1)",
    r"\bdecade\b": "(10 year)",
    r"\bcentury\b": "(100 year)",
    r"\bdeg(?:rees?)?[ _]?K\b": "K",
    r"(?i)^(?:deg(?:rees?)?(?:[ _]?(?:true|T))?|°)$": "degree",
    r"(?i)^dbze?$": "dBZ",
    r"^dB$": "0.1 lg(re 1)",
    r"\*\*": "^",
    r"^(?:\(0 ?- ?1\)|fraction|dimensionless)$": "1",
}
_SCALED = re.compile(r"\s*(\d*\.?\d+(?:e-?\d+)?)\s+([^\s\d]+)\s*")
_QUANTITY = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(.*?)\s*")


def for_udunits(units: str) -> str:
    """Spell units so that UDUNITS, and with it any reader of CF files, takes them as they are meant."""
    text = re.sub(_CELSIUS, "degC", units.strip(), flags=re.IGNORECASE)
    for pattern, meaning in _SPELLINGS.items():
        text = re.sub(pattern, meaning, text)
    return text or "1"


@cache
def parse(units: str) -> Unit:
    """Read units, or decline them."""
    try:
        with suppress_errors():
            unit = Unit(for_udunits(units))
    except ValueError:
        unit = Unit("unknown")
    if unit.is_unknown() or unit.is_no_unit() or unit.is_time_reference():
        raise Declined(f"{units!r} are not known units. Write them as in K, degC, mm/day, hPa or W m-2.")
    return unit


def is_temperature(units: str) -> bool:
    # UDUNITS would also convert a rate per kelvin, as the reciprocal.
    return bool(parse(units).is_convertible("K") and (parse(units) / Unit("K")).is_dimensionless())


@cache
def conversion(source: str, target: str, difference: bool = False) -> tuple[float, float]:
    """Find the scale and offset with target = scale * source + offset.

    A difference has no offset: 2 K of warming is 2 degC. A mass of water per area converts to its depth.
    """
    if source == target:
        parse(source)
        return 1.0, 0.0
    scaled = _SCALED.fullmatch(source)
    if scaled and is_temperature(scaled[2]):  # UDUNITS drops the zero of 0.1 degC
        scale, offset = conversion(scaled[2], target, difference)
        return scale * float(scaled[1]), offset
    old, new = parse(source), parse(target)
    if old == new:  # also for decibels, which cannot be divided
        return 1.0, 0.0
    if "lg(" in f"{old.definition} {new.definition}":
        raise Declined(f"{source} cannot be converted to {target}, as decibels are logarithms.")
    water = parse(WATER_DENSITY)
    for unit in (old, old / water, old * water):
        # UDUNITS also calls reciprocal units convertible, so the ratio is tested instead.
        if (unit / new).is_dimensionless() and unit.is_convertible(new):
            offset = float(unit.convert(0.0, new))
            scale = float((unit / new).convert(1.0, Unit("1")))
            return scale, 0.0 if difference else offset
    remedy = ""
    if UNKNOWN in source or UNKNOWN in target:
        remedy = " The units are not stated: give them with --units NAME=UNITS, or as `units` in the plan."
    raise Declined(f"{source} cannot be converted to {target}.{remedy}")


def quantity(text: str | float) -> tuple[float, str]:
    """Split '925 hPa' into its number and units. A bare number has the units '1'."""
    match = _QUANTITY.fullmatch(str(text))
    if not match:
        raise Declined(f"{text!r} is not a quantity. Write a number and its units, as in '925 hPa' or '2 K'.")
    units = match[2] or "1"
    parse(units)
    return float(match[1]), units


def magnitude(text: str | float, units: str, difference: bool = False) -> float:
    """Give the number that a quantity such as '92500 Pa' comes to in the given units."""
    number, given = quantity(text)
    if given == "1" and UNKNOWN in units:  # a bare threshold is in the file's own units
        return number
    scale, offset = conversion(given, units, difference)
    return number * scale + offset


def product(left: str, right: str) -> str:
    """Write the units of a product."""
    if left == "1":
        return right
    if right == "1":
        return left
    return f"{_grouped(left)} {_grouped(right)}"


def quotient(left: str, right: str) -> str:
    """Write the units of a quotient."""
    if right == "1":
        return left
    if left == right:
        return "1"
    return f"{left}/{_grouped(right)}"


def _grouped(units: str) -> str:
    return units if re.fullmatch(r"[A-Za-z%]+\d?", units) else f"({units})"
