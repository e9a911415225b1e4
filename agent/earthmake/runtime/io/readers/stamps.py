"""What time steps without bounds stand for. Their stamps alone can mislead in three ways.

One step a year may be one month, and not the year. One step a day or month may be one hour of the day. And a stamp at
the start of a month may close the month before, as in CESM.
"""

import re
from dataclasses import replace
from datetime import timedelta

import numpy as np
import xarray as xr

from ...core import notes, timeaxis
from ...core.periods import Period, period_in_name
from .dates import Clock
from .opening import attribute, file_name
from .processing import Processing, read_processing
from .steps import TimeAxis, dated, frequency_of, spacing_of, undated
from .years import is_stamp_of_year, says_yearly

_CESM_NAME = re.compile(r"\.(cam2?|eam|clm2|elm|pop|cice|mosart|rtm)\.h")
_CESM_MONTH = re.compile(_CESM_NAME.pattern + r"\w*\.\d{4}-\d\d\.")
_CESM_SOURCE = re.compile(r"(CAM|EAM|CLM|ELM)\d?\b|E3SM (Atmosphere|Land)|Community Land Model|CCSM POP")
_DATES_IN_NAME = re.compile(r"[._](\d{4,8}-\d{4,8}|\d{4}-\d\d)(?=[._])")
_START_OF_STEP = {"day": (0, 0), "mon": (0, 0, 1), "yr": (0, 0, 1, 1)}  # its minute, hour, day and month
_WHOLE_DAYS = ("avgad", "avgid")  # ECMWF's monthly means of daily means, some of which are stamped at 06 UTC


def from_stamps(file: xr.Dataset, variable: xr.DataArray, clock: Clock, stated: str) -> TimeAxis:
    """Make the axis of a time coordinate that has no bounds. `stated` is the frequency that the file claims."""
    stamps = clock.decode(clock.numbers)
    processing = read_processing(file, variable)
    if hours := _hours_of_each_month(stamps, processing):
        months = dated(clock.dim, stamps[:: len(hours)], "mon", None)
        return replace(months, hours=() if timeaxis.span_the_day(np.array(hours)) else hours, folded=len(hours))
    spacing = spacing_of(stamps)
    frequency = frequency_of(spacing) if spacing else stated
    if frequency == "instant" and (processing.step_type.startswith("avg") or _CESM_MONTH.search(file_name(file))):
        frequency = "mon"
    if 32 < spacing < 370 and _are_single_months(file, clock, stamps, frequency, processing):
        frequency = "mon"
    axis = dated(clock.dim, stamps, frequency, spacing or 1.0)
    axis = replace(axis, hours=_only_hour(file, stamps, frequency, processing), first_stamp=stamps[0])
    return _with_end_stamps_moved(file, clock, stamps, axis)


def _hours_of_each_month(stamps: np.ndarray, processing: Processing) -> tuple[int, ...]:
    """List the hours of ECMWF's monthly means by hour of day, which all fall on the first of their month."""
    if not processing.step_type.startswith("avg") or processing.step_type in _WHOLE_DAYS:
        return ()
    hours = tuple(sorted({stamp.hour for stamp in stamps}))
    if len(hours) < 2 or any(stamp.day != 1 for stamp in stamps):
        return ()
    months = len(stamps) // len(hours)
    is_complete = [stamp.hour for stamp in stamps] == list(hours) * months
    return hours if is_complete else ()


def _are_single_months(
    file: xr.Dataset, clock: Clock, stamps: np.ndarray, frequency: str, processing: Processing
) -> bool:
    """Tell whether steps that lie some months or a year apart are single months, picked from a monthly record."""
    days = [stamp.day for stamp in stamps]
    aggregated = {span for _, span in processing.logged} & {"seas", "year"}
    if clock.resolution == "yr" or aggregated or np.ptp(days) > 3:
        return False
    if frequency == "irregular" or re.search(r"\bselmon", attribute(file, "history")):
        return True
    if frequency == "yr":
        return not _are_years(file, clock, stamps[0].month, days[0], processing)
    return processing.as_downloaded and "expver" in file.variables


def _are_years(file: xr.Dataset, clock: Clock, month: int, day: int, processing: Processing) -> bool:
    """Tell whether steps on this day of each year stand for the year, by what tools and archives stamp years with."""
    if processing.as_downloaded and day == 1:
        # Resampling to years gives 1 January too, but it drops the version of each step, and the packing.
        is_packed = any("scale_factor" in variable.attrs for variable in file.variables.values())
        is_untouched = is_packed or "expver" in file.variables or "GRIB_edition" in file.attrs
        return month == 1 and not is_untouched
    if says_yearly(f"{file_name(file)} {attribute(file, 'frequency')} {attribute(file, 'title')}"):
        return True
    from_months = clock.resolution == "mon" or attribute(clock.variable, "avg_period").startswith("0000-01")
    return is_stamp_of_year(month, day) and not (from_months and month in (6, 7))


def _only_hour(file: xr.Dataset, stamps: np.ndarray, frequency: str, processing: Processing) -> tuple[int, ...]:
    """Give the hour of daily or monthly steps that stand for that hour of the day alone."""
    hour = stamps[0].hour
    if frequency not in ("day", "mon") or any(stamp.hour != hour for stamp in stamps):
        return ()
    if not processing.as_downloaded or stamps[0].minute:
        is_instant = frequency == "day" and processing.declared == (("point", "step"),) and not processing.logged
    elif frequency == "day":  # the CDS stamps its daily statistics at 00 UTC, and does not send them as GRIB
        is_instant = hour != 0 or "GRIB_edition" in file.attrs or bool(processing.declared)
    else:
        is_instant = stamps[0].day == 1 and _is_by_hour_of_day(file, hour, processing.step_type)
    return (hour,) if is_instant else ()


def _is_by_hour_of_day(file: xr.Dataset, hour: int, step_type: str) -> bool:
    """Tell ECMWF's monthly means of one hour, in its stream `mnth`, from those of whole days."""
    if step_type in _WHOLE_DAYS:
        return False
    if step_type == "avgas" or "mnth" in f"{file_name(file)} {attribute(file, 'GRIB_stream')}":
        return True
    return hour not in (0, 6) or (hour == 6 and step_type == "avgua")


def _with_end_stamps_moved(file: xr.Dataset, clock: Clock, stamps: np.ndarray, axis: TimeAxis) -> TimeAxis:
    """Move steps back by one on evidence that they are stamped at their end. On a mere suspicion, drop the dates."""
    if not _start_their_steps(stamps, axis.frequency):
        return axis
    named = _period_in(file_name(file))
    if axis.frequency != "mon" and named in (None, axis.period):  # only a name can speak against days or years
        return axis
    earlier = dated(axis.dim, stamps - timedelta(hours=12), axis.frequency, 1.0)
    is_cesm = bool(_CESM_NAME.search(file_name(file)) or _CESM_SOURCE.match(attribute(file, "source")))
    lost_bounds = bool(attribute(clock.variable, "bounds"))
    # Whole years of end stamps run from February to January.
    from_february = axis.frequency == "mon" and (stamps[0].month, stamps[-1].month) == (2, 1)
    if named == earlier.period and (is_cesm or len(stamps) > 1):
        evidence = "the dates in the file's name show"
    elif is_cesm and from_february:
        evidence = "CESM writes them, and from February to January"
    elif axis.frequency == "mon" and _is_suspect(is_cesm, lost_bounds, from_february, named == axis.period):
        return _in_doubt(axis, earlier)
    else:
        return axis
    notes.repaired(f"The steps have no bounds and are stamped at their end, as {evidence}. Each was moved back by one.")
    return earlier


def _is_suspect(is_cesm: bool, lost_bounds: bool, from_february: bool, fits_name: bool) -> bool:
    """Tell whether months may be stamped at their end. Whoever moves CESM's stamps drops the link to its bounds."""
    if is_cesm:
        return lost_bounds or not fits_name
    return lost_bounds and from_february and not fits_name


def _period_in(name: str) -> Period | None:
    match = _DATES_IN_NAME.search(name)
    if not match:
        return None
    is_one_month = len(match[1]) == len("2001-01")
    return period_in_name(match[1].replace("-", "") if is_one_month else match[1])


def _start_their_steps(stamps: np.ndarray, frequency: str) -> bool:
    """Tell whether each stamp lies where one day, month or year ends and the next begins."""
    start = _START_OF_STEP.get(frequency)
    if start is None:
        return False
    return all((stamp.minute, stamp.hour, stamp.day, stamp.month)[: len(start)] == start for stamp in stamps)


def _in_doubt(axis: TimeAxis, earlier: TimeAxis) -> TimeAxis:
    doubt = (
        "Its months are stamped on their first day and their bounds are lost, so each may be the month before, as CESM "
        "writes them. Subset the original again with its time bounds, or give the dates."
    )
    return replace(
        undated(str(axis.dim), len(axis.stamps)), doubt=doubt, readings=(str(earlier.period), str(axis.period))
    )
