"""Words with numbers or names of their own: thresholds for days, the months of an SPI, and xclim's indicators."""

import re
from functools import partial
from typing import Any

from ...questions.lexicon import Meaning, Pattern
from ...questions.numbers import COUNT, NUMBER, count

HOTTEST_DAY = 55  # degC
_XCLIM = "xclim "  # starts the name of such a quantity
_DAYS = (
    r"(?:(?:how\s+many|number\s+of)\s+)?(?:(?:hot|cold|warm)\s+)?(day|night)s\s+(?:(?:a|per|each)\s+year\s+)?"
    r"(?:(?:are|were|was\s+it|is\s+it|will\s+be|had|have|with)\s+)?(?:there\s+)?"
)
_HOW_OFTEN = r"how\s+often\s+(?:does|did|is|was)\s+(it)\s+(?:get\s+)?"
_OF = r"(?:(?:a\s+|the\s+)?(?:(max|min)(?:imum|ima)?\s*(?:temperatures?)?|(?:tas|t)(max|min)|temperatures?)\s+)?"
_ABOVE = r"above|over|exceed(?:ed|ing|s)?|(?:hotter|warmer|more|greater)\s+than|>"
_BELOW = r"below|under|(?:colder|less)\s+than|<"
_AT_LEAST, _AT_MOST = r"at\s+or\s+above|(?:of\s+)?at\s+least|reach(?:ed|ing)?|≥|>=", r"at\s+or\s+below|at\s+most|≤|<="
_TEMPERATURE = rf"\s*(-?{NUMBER})\s*(?:(?:°|deg(?:rees?)?)?\s*([cf])(?:elsius|ahrenheit)?|°|degrees)"
_RAIN = r"(?:rain(?:fall)?|precipitation)"
_AMOUNT = rf"\s*({NUMBER})\s*(mm|inch)(?:es)?(?:\s*/\s*day)?(?:\s+of\s+{_RAIN})?"
_YEARS = r"([12]\d{3})\s*(?:-|to|/)\s*([12]\d{3})"
_DEGREE_DAYS = {"heating": "hddheat", "cooling": "cddcold", "growing": "gddgrow"}
_HEATWAVES = {"heatwaves": "hwn", "heatwavedays": "hwf"}


def _temperature(number: str, scale: str | None) -> str:
    """Take plain "degrees" for Celsius, unless no day is as hot. The answer's title says which."""
    if not scale:
        scale = "f" if float(number) > HOTTEST_DAY else "c"
    return f"{number} deg{scale.upper()}"


def _days(indices: dict[str, str], edge: str, m: re.Match[str]) -> list[Meaning]:
    """Read "days above 30 °C" as an index of extremes with a threshold of its own."""
    extreme = m[2] or m[3] or ("min" if m[1] == "night" else "max")
    return [("variable", (indices[extreme],)), ("daily_limit", (_temperature(m[4], m[5]), edge))]


def _rainy_days(edge: str, m: re.Match[str]) -> list[Meaning]:
    *_, amount, units = m.groups()
    return [("variable", ("rnnmm",)), ("daily_limit", (f"{amount} {units}", edge))]


def _with_temperature(indices: dict[str, str], m: re.Match[str]) -> list[Meaning]:
    index = indices[re.sub(r"\s", "", m[1])]
    return [("variable", (index,)), ("daily_limit", (_temperature(m[2], m[3]), "exclusive"))]


def _drought_index(name: str, months: str) -> list[Meaning]:
    return [("variable", (f"{name}{count(months)}",))]


def _likely(m: re.Match[str]) -> list[Meaning]:
    """Take the IPCC's words for 66% and 90% as percentiles of the models."""
    lower = 5 if m[1] else 17
    return [("term", "likely"), ("term", "median"), ("percentile", lower), ("percentile", 100 - lower)]


def climate_patterns() -> list[Pattern]:
    hot, cold = {"max": "summer_days", "min": "tropical_nights"}, {"max": "ice_days", "min": "frost_days"}
    return [
        Pattern(rf"{_DAYS}{_OF}(?:{_ABOVE}){_TEMPERATURE}", partial(_days, hot, "exclusive")),
        Pattern(rf"{_DAYS}{_OF}(?:{_AT_LEAST}){_TEMPERATURE}", partial(_days, hot, "inclusive")),
        Pattern(
            rf"{_DAYS}{_OF}(?:of\s+)?{_TEMPERATURE}\s+or\s+(?:more|above|higher|hotter)",
            partial(_days, hot, "inclusive"),
        ),
        Pattern(rf"{_HOW_OFTEN}{_OF}(?:{_ABOVE}){_TEMPERATURE}", partial(_days, hot, "exclusive")),
        Pattern(rf"{_HOW_OFTEN}{_OF}(?:{_AT_LEAST}){_TEMPERATURE}", partial(_days, hot, "inclusive")),
        Pattern(rf"{_DAYS}{_OF}(?:{_BELOW}){_TEMPERATURE}", partial(_days, cold, "exclusive")),
        Pattern(rf"{_DAYS}{_OF}(?:{_AT_MOST}){_TEMPERATURE}", partial(_days, cold, "inclusive")),
        Pattern(rf"{_DAYS}(?:{_RAIN}\s+)?(?:{_ABOVE}){_AMOUNT}", partial(_rainy_days, "exclusive")),
        Pattern(rf"{_DAYS}(?:{_RAIN}\s+)?(?:{_AT_LEAST}){_AMOUNT}", partial(_rainy_days, "inclusive")),
        Pattern(r"r(?![12]0mm)(\d+)(mm)", partial(_rainy_days, "inclusive")),
        Pattern(
            rf"(heating|cooling|growing)\s+degree[\s-]days,?\s+\(?(?:(?:with\s+)?(?:a\s+)?base(?:\s+temperature)?(?:\s+of)?"
            rf"|(?<=heating degree days )below|(?<!heating degree days )above){_TEMPERATURE}",
            partial(_with_temperature, _DEGREE_DAYS),
        ),
        Pattern(
            rf"(heat\s?waves|heat\s?wave\s+days)\s+(?:{_ABOVE}){_TEMPERATURE}", partial(_with_temperature, _HEATWAVES)
        ),
        Pattern(r"(spe?i)[\s-]?(\d\d?)", lambda m: _drought_index(m[1], m[2])),
        Pattern(rf"{COUNT}[\s-]month\s+(spe?i)", lambda m: _drought_index(m[2], m[1])),
        Pattern(r"xclim(?:'s)?\s+(?:indicator\s+)?([a-z]\w+)", lambda m: [("variable", (_XCLIM + m[1],))]),
        Pattern(
            rf"(?:(?:train|calibrat)(?:ed|ing|ion)?|fitted)(?:\s+(?:period|years))?(?:\s+(?:on|in|over|to|of))?\s+{_YEARS}",
            base_period="{1}/{2}",
        ),
        Pattern(r"(very[\s-]+)?likely\s+ranges?", _likely),
    ]


def derive(key: str) -> dict[str, Any]:
    """Describe a quantity whose name holds a parameter, as quantities/indices.yaml describes the others."""
    if key.startswith(_XCLIM):
        from ..runtime.ops.indicators import variables_of

        name = key.removeprefix(_XCLIM)
        call = {"xclim_indicator": {"name": name, "over": "variable"}}
        assumption = f"{name} has xclim's own thresholds. A plan can set others."
        return {
            "name": name,
            "inputs": [variables_of(name)],
            "frequency": "day",
            "first": call,
            "reaches_back": True,
            "assumption": assumption,
        }
    found = re.fullmatch(r"(spe?i)(\d+)", key)
    if not found:
        return {}
    name, months = found[1].upper(), int(found[2])
    entries = {"name": f"{name}-{months}", "inputs": [["pr"]], "calibrated": True, "monthly": True}
    entries["first"] = {"drought_index": {"name": name, "months": months}}
    entries["assumption"] = f"A month's {name}-{months} is of the {months} months that end with it. Below -1 is dry."
    if name == "SPEI":
        entries["inputs"] = [["pr", "evspsblpot"], ["pr", "tasmax", "tasmin"], ["pr", "tas"]]
        entries["combine"] = {"water_balance": {"over": "variable"}}
    return entries
