"""How a file's values were made from finer ones, as far as its `cell_methods`, history and name tell."""

import re
from dataclasses import dataclass

import xarray as xr

from .opening import attribute, file_name

OWN_STEP = "step"  # the span of a method that says no more than `time: mean`
_ECMWF = re.compile(r"grib_to_netcdf|^ecmf$|^European Centre for Medium", re.IGNORECASE)
_CELL_METHOD = re.compile(
    r"time: *(?:\w+: +)*(\w+)(?: +where +\w+)?(?: +(within|over) +(hour|day|month|year)s?)?"
    r"(?: *\((?:interval: *)?1(?:\.0*)? *(h|d)[a-z]*\b)?"
)
_CDO = re.compile(r"(?<![\w./])(day|mon|seas|year|ymon)(sum|mean|avg|max|min)(?![\w.])")
_CDS = re.compile(r"daily_reduce\(.*?how=(sum|mean|max|min)|daily[-_](sum|mean|max|min)")
_ARITHMETIC = re.compile(r"\b(mulc|divc|muldpm|divdpm|a?expr|deltat|ncap2)\b")
_WITHIN = {"hour": "hour", "day": "day", "month": "mon", "year": OWN_STEP}
_METHODS = {"avg": "mean", "max": "maximum", "min": "minimum", "accumulation": "sum"}


@dataclass(frozen=True)
class Processing:
    declared: tuple[tuple[str, str], ...]  # each of the `cell_methods` in time with its span, as ("sum", "day")
    logged: tuple[tuple[str, str], ...]  # the same from the history, in no order
    interval: str  # "hour" or "day", where `cell_methods` gives the spacing of what its last method took in
    edited: bool  # whether the history shows arithmetic on the values
    ecmwf: bool
    step_type: str  # ecCodes' word for an ECMWF field's statistic, such as "accum" or "avgad"

    def spans(self, method: str) -> set[str]:
        """Collect the spans over which a method was applied."""
        return {span for name, span in (*self.declared, *self.logged) if name == method}

    @property
    def as_downloaded(self) -> bool:
        """Whether these are ECMWF's own time steps, for all that the file says."""
        return self.ecmwf and not self.logged and all(method == "point" for method, _ in self.declared)


def read_processing(file: xr.Dataset, variable: xr.DataArray) -> Processing:
    history = attribute(file, "history")
    ecmwf = is_ecmwf(file) or "GRIB_stepType" in variable.attrs
    logged = []
    for span, method in _CDO.findall(history):  # such as monsum or daymax
        logged.append((_METHODS.get(method, method), span))
    if ecmwf:  # the CDS's daily statistics
        for match in _CDS.finditer(f"{history}\n{file_name(file)}"):
            method = match[1] or match[2]
            logged.append((_METHODS.get(method, method), "day"))
    declared, interval = _cell_methods(attribute(variable, "cell_methods"))
    edited = bool(_ARITHMETIC.search(history))
    return Processing(declared, tuple(logged), interval, edited, ecmwf, attribute(variable, "GRIB_stepType"))


def is_ecmwf(file: xr.Dataset) -> bool:
    return any(_ECMWF.search(attribute(file, name)) for name in ("history", "GRIB_centre", "institution"))


def _cell_methods(text: str) -> tuple[tuple[tuple[str, str], ...], str]:
    """List the methods in time with their spans, and give the spacing of what the last one took in."""
    methods: list[tuple[str, str]] = []
    interval = ""
    for method, relation, unit, spacing in _CELL_METHOD.findall(text):
        if (relation, unit) == ("over", "year"):  # a climatology of what came before
            continue
        # Of two methods with no span of their own, only the later is over the file's step.
        for place, (earlier, span) in enumerate(methods):
            if span == OWN_STEP:
                methods[place] = (earlier, "")
        span = _WITHIN[unit] if relation == "within" else OWN_STEP
        methods.append((_METHODS.get(method, method), span))
        if relation == "over":
            spacing = unit[0]
        interval = {"h": "hour", "d": "day"}.get(spacing, "")
    return tuple(methods), interval
