"""What projections need beyond the core's operations: a run's forced response, its emergence, and lasting events."""

from typing import Annotated

import numpy as np
import xarray as xr

from ....runtime.core import notes, timeaxis, units
from ....runtime.core import series as records
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind, kind_of
from ....runtime.core.wording import period_in_words

LASTING_YEARS = 10  # for which a signal must be seen to stay


def _polynomial(kind: Kind, degree: int) -> Kind:
    if not 1 <= degree <= 6:
        raise Declined(f"`degree` is from 1 to 6, not {degree}.")
    records.require_yearly(kind)
    records.require_record(kind, "A polynomial fit", 5 * degree, 10 * degree)
    return kind


@operation(gives=_polynomial)
def polynomial_fit(data: xr.DataArray, degree: Annotated[int, "of the polynomial"] = 4) -> xr.DataArray:
    """Replace a yearly series by its least-squares polynomial in time, as an estimate of its forced response.

    Hawkins and Sutton (2009, Bull. Am. Meteorol. Soc. 90, 1095) take the fourth degree. Missing years stay missing.
    """
    years = timeaxis.years(data)
    series = data.assign_coords(time=years - years.mean())
    fitted = xr.polyval(series["time"], series.polyfit("time", degree)["polyfit_coefficients"])
    return data.copy(data=fitted.where(series.notnull()).transpose(*data.dims).data)


def _emergence(kind: Kind, level: str) -> Kind:
    records.require_yearly(kind)
    if not kind.difference:
        raise Declined("It needs a signal that departs from zero. Put `anomaly` before it.")
    units.magnitude(level, kind.units or units.quantity(level)[1], difference=True)
    name = "time of emergence"
    return kind.without("time").but(units="year", difference=False, name=name, period=None, baseline=kind.baseline)


@operation(gives=_emergence)
def emergence_year(
    data: xr.DataArray, level: Annotated[str, "the size to exceed: 2 for a ratio of signal to noise, or 0.5 K"] = "2"
) -> xr.DataArray:
    """Find the year from which a smooth signal stays beyond a level, with one sign, to the end of the record.

    For the time of emergence (Hawkins and Sutton 2012, Geophys. Res. Lett. 39, L01702), `divide` a running mean of
    anomalies by their `variability`. A signal must have stayed for ten years. A gap just before it hides its start.
    """
    years, limit = timeaxis.years(data), units.magnitude(level, data.attrs["units"], difference=True)

    def first_lasting(signal: np.ndarray) -> np.ndarray:
        valid, places = np.isfinite(signal), np.arange(len(years))
        last = np.where(valid, places, 0).max(-1)
        sign = np.sign(np.take_along_axis(signal, last[..., None], -1))
        last_inside = np.where(valid & (signal * sign <= limit), places, -1).max(-1)
        first = np.minimum(last_inside + 1, len(years) - 1)
        is_seen = (last_inside >= 0) & np.take_along_axis(valid, first[..., None], -1)[..., 0]
        return np.where(is_seen & (last - last_inside >= LASTING_YEARS), years[first], np.nan)

    reason = (
        f"The signal does not pass {level} and then stay beyond it, for {LASTING_YEARS} years or more, within the data."
    )
    return records.reduced(data, first_lasting).assign_attrs(reason=reason)


def _events(kind: Kind, above: str | None, below: str | None, least: int) -> Kind:
    records.require_series(kind, "The index")
    if kind.frequency not in records.STEPS_A_YEAR or least < 1:
        raise Declined("It needs monthly, seasonal or yearly values, and a `least` of 1 or more.")
    if (above is None) == (below is None):
        raise Declined("It needs either `above` or `below`.")
    if not kind.difference and kind.units and units.is_temperature(kind.units):
        raise Declined("Events are departures, and these are absolute temperatures. Put `anomaly` before it.")
    units.magnitude(str(above or below), kind.units or units.quantity(str(above or below))[1])
    return kind.without("time").but(dims=frozenset({"event"}), name=f"peak of {kind.name}")


@operation(gives=_events)
def list_events(
    data: xr.DataArray,
    above: Annotated[str | None, "the threshold of events above it: 0.5 K"] = None,
    below: Annotated[str | None, "that of events below it: -0.5 K"] = None,
    least: Annotated[int, "time steps in a row that make an event"] = 5,
) -> xr.DataArray:
    """List the runs of steps at or beyond a threshold, each by its first and last step, with its peak.

    NOAA's El Niño is five or more three-month means of the Niño 3.4 anomaly in a row at or above 0.5 K.
    """
    from scipy.ndimage import find_objects, label

    records.require_even(data)
    sign, limit = 1 if above else -1, str(above or below)
    values = sign * data.values
    runs, _ = label(values >= sign * units.magnitude(limit, data.attrs["units"], kind_of(data).difference))
    peaks, is_known = {}, np.pad(np.isfinite(values), 1)
    for (run,) in find_objects(runs):
        if run.stop - run.start < least:
            continue
        when = period_in_words(timeaxis.covered(data.isel(time=run)))
        peaks[when] = sign * values[run].max()
        if not (is_known[run.start] and is_known[run.stop + 1]):
            notes.warn(f"The event of {when} borders on a gap or an end of the record, and may be longer.")
    reason = f"The index is never {'above' if above else 'below'} {limit} for {least} steps in a row."
    peaks = peaks or {"none": np.nan}
    return xr.DataArray(list(peaks.values()), {"event": list(peaks)}, "event", attrs={"reason": reason})
