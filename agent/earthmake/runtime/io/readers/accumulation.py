"""Over what time a file's amounts add up: 3 mm in a monthly file may be the month's rain, a day's or an hour's."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import xarray as xr

from ...core.errors import Declined
from ...core.stating import how_to_state
from .opening import attribute
from .processing import OWN_STEP, Processing, read_processing
from .quantities import Quantity
from .steps import TimeAxis

ECMWF_PRODUCTS = ("era5", "era5-land", "ecmwf")  # the last stands for any other of theirs
_SPANS = ("hour", "day", "mon", "seas", "year")  # as `Processing` names them, from the shortest

_OWN_SPANS = {"hour": "hour", "day": "day", "instant": "day", "mon": "mon", "season": "seas", "yr": "year"}
_PER_STEP = re.compile(r"\b(mon|month|mo)\b")  # in units
_TOTAL = re.compile(r"(month|year|annual|season)\w*[ _](total|sum|accum)|(total|sum)[ _](month|year|annual|season)")
_FINER = {"day": re.compile(r"daily|(each|per|a)[ _]day\b"), "hour": re.compile(r"hourly|(each|per|an)[ _]hour\b")}
_NATIVE_UNITS = re.compile(r"m( of water.*)?|J m\W*2|N m\W*2 s")
# The least that the largest of a sample of monthly rates comes to, outside deserts and the polar night.
_LEAST_MAXIMUM = {"pr": 1 / 86400, "rlut": 30, "rlds": 30, "rsds": 30, "rsdt": 30}


def span_of_amounts(
    file: xr.Dataset,
    variable: xr.DataArray,
    time: TimeAxis | None,
    product: str,
    quantity: Quantity,
    sample: Callable[[], np.ndarray],
) -> str:
    """Find the span for `amounts.as_rates`, or decline a file that can be read in several ways.

    `product` is one of the ECMWF_PRODUCTS, or "". `sample` reads some of the numbers.
    """
    if time is None or time.form == "undated" or _PER_STEP.search(attribute(variable, "units")):
        return "step"
    processing = read_processing(file, variable)
    own = _OWN_SPANS.get(time.frequency, "mon")
    is_native = bool(_NATIVE_UNITS.fullmatch(attribute(variable, "units")))
    if product and (is_native or own != "day"):  # daily millimetres are the day's, whoever made them
        span = _in_ecmwf_file(variable, time, own, product, processing)
        if span == "day" and _may_be_resampled(variable, processing) and _too_small_for_days(quantity, sample):
            span = ""
    else:
        span = _summed(processing, own) or _described(variable, own, processing)
    if span:
        return span
    choices = ("day", "hour") if own in ("hour", "day") else ("day", "step", "hour")
    raise Declined(
        f"It holds amounts in {attribute(variable, 'units')}, and does not say over what they add up: one `day`, the "
        "whole time `step`, or one `hour`, as means of hourly values do. "
        + how_to_state("accumulated", str(variable.name), *choices)
    )


def _summed(processing: Processing, own: str) -> str:
    """Find the longest span over which the values were summed, if the file tells of one."""
    sums = processing.spans("sum")
    # A tool that averaged may have kept the `cell_methods` of its input.
    if OWN_STEP in sums and ("mean", own) not in processing.logged:
        return "step"
    longest = max(sums & set(_SPANS), key=_SPANS.index, default="")
    if longest == own:
        return "step"
    return {"hour": "hour", "day": "day", "mon": "month"}.get(longest, "")


def _described(variable: xr.DataArray, own: str, processing: Processing) -> str:
    """Find the span of amounts that no tool is known to have summed."""
    averaged = bool(processing.spans("mean"))
    if averaged and processing.interval:
        return processing.interval
    if own in ("hour", "day"):  # `time: mean` says little here: E-OBS has it for the mean of its ensemble
        return "step"
    words = attribute(variable, "long_name").lower()
    finer = [span for span, pattern in _FINER.items() if pattern.search(words)]
    if finer and not re.search(r"(total|sum)s? of", words):
        # "Daily precipitation" in a monthly file is a day's amount only if something says that it was averaged.
        if averaged or re.search(r"mean|average", words):
            return finer[0]
        return ""
    if averaged and not _TOTAL.search(words):
        return ""
    return "step"


def _in_ecmwf_file(variable: xr.DataArray, time: TimeAxis, own: str, product: str, processing: Processing) -> str:
    """Apply ECMWF's conventions to a download, and follow what was done to it since."""
    if own == "hour":  # other products add up from the start of each forecast
        return "" if product == "ecmwf" else product
    if processing.edited or not _NATIVE_UNITS.fullmatch(attribute(variable, "units")):
        return _declared_after_arithmetic(variable, own, processing)
    if processing.step_type == "avgad":  # a monthly mean of daily amounts
        return "" if processing.spans("sum") else "day"
    if product == "ecmwf":
        return ""
    if processing.as_downloaded:
        return _as_downloaded(time, product, processing.step_type)
    return _after_processing(variable, own, product, processing)


def _declared_after_arithmetic(variable: xr.DataArray, own: str, processing: Processing) -> str:
    """Trust only the attributes of values that someone scaled: they may be multiplied by the hours or days too."""
    if span := _summed(replace(processing, logged=()), own) or processing.interval:
        return span
    return "step" if _TOTAL.search(attribute(variable, "long_name").lower()) else ""


def _as_downloaded(time: TimeAxis, product: str, step_type: str) -> str:
    if time.frequency == "day":
        if product == "era5-land":
            return "running" if time.stamps[0].hour == 0 else ""
        return "hour" if time.hours else ""
    if time.hours or time.folded > 1:  # monthly means by hour of day
        return "hour" if product == "era5" else ""
    # A monthly mean of hourly steps keeps their `accum`, and most tools move its stamp from the first of the month.
    on_the_first = time.frequency == "mon" and time.first_stamp is not None and time.first_stamp.day == 1
    return "day" if on_the_first and step_type != "accum" else ""


def _after_processing(variable: xr.DataArray, own: str, product: str, processing: Processing) -> str:
    if product == "era5-land" and processing.logged:  # a sum or a mean of its running totals means nothing
        return ""
    over_months = {span for _, span in processing.logged} & {"seas", "year", "ymon"}
    from_hours = processing.step_type == "accum" or processing.spans("sum") & {"day", "mon"}
    if over_months and not from_hours:  # its input may have been hourly or monthly
        return ""
    if span := _summed(processing, own):
        is_sum_of_daily_means = own != "day" and ("mean", "day") in processing.logged
        return "" if is_sum_of_daily_means else span
    if processing.spans("mean"):
        return _span_of_mean(variable, own, product, processing)
    return ""


def _span_of_mean(variable: xr.DataArray, own: str, product: str, processing: Processing) -> str:
    """Find what a mean of ECMWF's amounts was taken of: what the file says, or else ERA5's hourly steps."""
    described = _described(variable, "mon", processing)
    if described in ("hour", "day"):
        return described
    if product == "era5" and (own == "day" or processing.logged or processing.step_type == "accum"):
        return "hour"
    return ""


def _may_be_resampled(variable: xr.DataArray, processing: Processing) -> bool:
    """Tell whether nothing proves a file to be a download: the CDS either packs its values or names their statistic."""
    return processing.as_downloaded and not processing.step_type and "scale_factor" not in variable.attrs


def _too_small_for_days(quantity: Quantity, sample: Callable[[], np.ndarray]) -> bool:
    """Tell whether monthly values that pass for a day's amounts look like means of hourly ones."""
    least = _LEAST_MAXIMUM.get(quantity.attrs["variable"])
    if least is None or quantity.attrs["difference"]:
        return False
    return bool(np.fmax.reduce(sample() * quantity.scale / 86400, axis=None) < least)
