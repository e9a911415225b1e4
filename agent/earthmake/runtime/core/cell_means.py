"""Weighted means over cells, levels or runs, in which those that come and go make no signal."""

import calendar
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import xarray as xr

from . import notes, timeaxis
from .estimates import ROUNDING, additive_effects, linked, ratio
from .grids import space_dims
from .kinds import kind_of
from .masks import RECORD, Cells
from .streaming import summarise

LEAST_AREA = 0.1  # HadCRUT's sparsest months, in the 1860s, hold a little more of what its fullest do
# Cells that lack a calendar month in every year may make up this share of the area, or move the mean by this many
# standard deviations of the field, as gaps at random do.
SEASONAL_GAP_AREA, SEASONAL_GAP_SHIFT = 0.02, 0.05
BATCH = 2**18  # values that are summed at once, so that they stay in the processor's cache
DomainCheck = Callable[[np.ndarray], None]  # gets, for each cell, whether it ever has data


def weighted_mean(
    data: xr.DataArray,
    weights: xr.Variable,
    dims: list[str],
    coverage: float = LEAST_AREA,
    check_domain: DomainCheck | None = None,
    all_year: bool = False,
) -> xr.DataArray:
    """Average over these dimensions, with the weights renormalised over the cells that have data.

    Where those cells change over time, an absolute value is the climatology of all cells plus the mean anomaly of
    those present. Anomalies are comparable as they are, and under a moving mask the cells present are all there is.
    A mean is missing where they weigh under `coverage` of the fullest time step's. Of a quantity that exists
    `all_year`, it is also missing in a calendar month for which a distinct part of the area has no climatology.
    With `check_domain`, the mean keeps a record of its cells.
    """
    kind = kind_of(data)
    if kind.moving_mask or "time" in weights.dims or not set(weights.dims) <= set(data.dims):
        counted = (data.notnull() * weights).sum(dims)
        return (data.astype(float) * weights).sum(dims) / counted.where(counted > 0)

    weighted_dims = [dim for dim in weights.dims if dim not in dims] + dims
    cell_weights = weights.set_dims({dim: data.sizes[dim] for dim in weighted_dims}).values
    cell_weights = np.nan_to_num(cell_weights.astype(float))
    field = _time_first(data.variable, weighted_dims)
    months = None  # no climatology is fitted to anomalies, or to a weather model's output
    if "time" in data.dims and not kind.anomaly and kind.frequency != timeaxis.INSTANT:
        months = climate_months(data)
    record = notes.later()

    def start(_: int, shape: tuple[int, ...]) -> _CellSums:
        weights = np.broadcast_to(cell_weights, shape)
        return _CellSums(weights, len(dims), months, coverage, record, check_domain, all_year)

    # One pass gives three results as rows of one array: each step's mean, each step's coverage, and the area with data.
    steps = field.sizes["time"]
    summary = summarise(field.data, [slice(0, steps)], start, 2 * steps + 1, reduced_axes=len(dims))
    kept_dims = field.dims[: -len(dims)]
    attrs = {}
    if check_domain:
        summary, areas = _with_areas_kept(summary)
        attrs[RECORD] = Cells(_levels_first(areas, kept_dims[1:]), float(cell_weights.sum()), kind.levels)
    means = xr.Variable(kept_dims, summary[:steps])
    if "time" not in data.dims:
        return _labelled(means.isel(time=0), data).assign_attrs(attrs)
    shares = xr.Variable(kept_dims, summary[steps:-1])
    return with_coverage(_labelled(means, data), shares).assign_attrs(attrs)


def _levels_first(areas: np.ndarray, dims: tuple[Hashable, ...]) -> np.ndarray:
    """Lay areas out as `Cells` holds them. This must be a view, as a lazy mean fills them in later."""
    if "level" in dims:
        return np.moveaxis(areas, dims.index("level"), 0)
    return areas[None]


def _with_areas_kept(summary: Any) -> tuple[Any, np.ndarray]:
    """Give a summary and its last row, the areas with data. A lazy one fills them in as it is computed."""
    if isinstance(summary, np.ndarray):
        return summary, np.asarray(summary[-1])
    areas = np.full(summary.shape[1:], np.nan)

    def keep(block: np.ndarray, block_info: Any) -> np.ndarray:
        _, *location = block_info[0]["array-location"]
        areas[tuple(slice(*ends) for ends in location)] = block[-1]
        return block

    return summary.map_blocks(keep, meta=np.empty((0,) * summary.ndim), name=f"areas-{summary.name}"), areas


def with_coverage(series: xr.DataArray, shares: xr.Variable) -> xr.DataArray:
    """Give a series the share of its cells or runs that each step has, for the intervals of trends and changes."""
    if space_dims(series) or (shares.chunks is None and (shares.values == 1).all()):
        return series
    return series.assign_coords(coverage=shares.transpose(*series.dims))


def _time_first(field: xr.Variable, last_dims: list[Hashable]) -> xr.Variable:
    """Lay a field out with time first, of one step if it has none, and with these dimensions last and in one chunk."""
    if "time" not in field.dims:
        field = field.set_dims(("time", *field.dims))
    field = field.transpose("time", ..., *last_dims)
    if field.chunks is None:
        return field
    return field.chunk(dict.fromkeys(last_dims, -1))


def _labelled(means: xr.Variable, data: xr.DataArray) -> xr.DataArray:
    """Give means the coordinates that they still have of an item, and its order of dimensions."""
    coords = {name: coord.variable for name, coord in data.coords.items() if set(coord.dims) <= set(means.dims)}
    return xr.DataArray(means, coords).transpose(*data.dims, missing_dims="ignore")


def climate_months(data: xr.DataArray) -> np.ndarray:
    """Label the time steps that share a climatology: those of a calendar month, or all of a record under two years."""
    months = timeaxis.months(data)
    if np.ptp(timeaxis.years(data) * 12 + months) < 23:
        return np.zeros_like(months)
    return months


class _CellSums:
    """The sums from which a mean through changing coverage is made, so that the field itself need not be kept.

    Arrays are laid out as (time step, mean, cell), since one step may give several means, as of levels or latitudes.
    """

    def __init__(
        self,
        weights: np.ndarray,
        reduced_axes: int,
        months: np.ndarray | None,
        coverage: float,
        record: Callable[[Any, str], None],
        check_domain: DomainCheck | None,
        all_year: bool,
    ) -> None:
        self.all_year = all_year
        self.shape = weights.shape[:-reduced_axes]
        self.weights = weights.reshape(int(np.prod(self.shape)), -1)
        self.months = months
        self.coverage = coverage
        self.record = record
        self.check_domain = check_domain
        self.step_totals: list[np.ndarray] = []
        self.cell_totals: dict[int, np.ndarray] = {}  # by calendar month
        self.masks: dict[bytes, int] = {}  # each distinct pattern of missing cells, as bits, with its number
        self.mask_of_step: list[int] = []

    def add(self, block: np.ndarray, steps: slice) -> None:
        size = max(BATCH // self.weights.size, 1)
        for first in range(0, len(block), size):
            values = block[first : first + size].reshape(-1, *self.weights.shape)
            missing = np.isnan(values)
            for bits in np.packbits(missing.reshape(len(values), -1), axis=1):
                self.mask_of_step.append(self.masks.setdefault(bits.tobytes(), len(self.masks)))
            if missing.any():
                values = np.where(missing, 0, values)
            self.step_totals.append(np.einsum("tmc,mc->tm", values, self.weights, dtype=float))
            if self.months is not None:
                self._add_to_climatology(values, self.months[steps][first : first + size])

    def _add_to_climatology(self, values: np.ndarray, months: np.ndarray) -> None:
        for month in set(months.tolist()):
            if month not in self.cell_totals:
                self.cell_totals[month] = np.zeros(self.weights.shape)
            steps = np.flatnonzero(months == month)
            if len(steps) == 1:  # a large grid comes in a few steps at a time, and one needs no copy
                self.cell_totals[month] += values[steps[0]]
            else:
                self.cell_totals[month] += values[steps].sum(0, dtype=float)

    def result(self) -> np.ndarray:
        """Give each step's mean, then each step's share of the fullest step's area, then the area with data."""
        totals = np.concatenate(self.step_totals)
        mask_of_step = np.array(self.mask_of_step)
        mask_areas = []
        domain = np.zeros(self.weights.shape, bool)  # the cells that ever have data
        for bits in self.masks:
            present = self._present(bits)
            mask_areas.append((present * self.weights).sum(-1))
            domain |= present
        if self.check_domain:
            self.check_domain(np.asarray(domain.any(0)))
        areas = np.array(mask_areas)[mask_of_step]
        means = ratio(totals, areas)
        shares = ratio(areas, areas.max(0), otherwise=1)
        if len(self.masks) > 1:  # with one mask throughout, the plain weighted means stand
            for month in self.cell_totals:
                steps = self.months == month
                means[steps] += self._corrections(month, totals[steps], mask_of_step[steps])
            if self.all_year and len(self.cell_totals) > 1:
                self._drop_unobserved_months(means, mask_of_step)
            means[shares < self.coverage - ROUNDING] = np.nan
            self._report(shares[shares > 0])
        return np.concatenate([means, shares, [(domain * self.weights).sum(-1)]]).reshape(-1, *self.shape)

    def _present(self, bits: bytes) -> np.ndarray:
        """Tell which cells have data and weight, from a mask as `add` packs it."""
        missing = np.unpackbits(np.frombuffer(bits, np.uint8), count=self.weights.size)
        return np.asarray((missing.reshape(self.weights.shape) == 0) & (self.weights > 0))

    def _corrections(self, month: int, totals: np.ndarray, mask_of_step: np.ndarray) -> np.ndarray:
        """Give, for the steps of one calendar month, the climatology of all cells less that of the cells present."""
        numbers, row_of_step, repeats = np.unique(mask_of_step, return_inverse=True, return_counts=True)
        if len(numbers) == 1:
            return np.zeros_like(totals)
        # Steps with one mask get one correction, so they make one row of the table.
        masks = list(self.masks)
        weights = np.stack([self._present(masks[number]) for number in numbers], 1) * self.weights[:, None, :]
        row_totals = np.zeros((len(numbers), len(self.weights)))
        np.add.at(row_totals, row_of_step, totals)
        _, climate = additive_effects(weights * repeats[:, None], row_totals.T, self.cell_totals[month] * self.weights)
        # Cells that never overlap in time with the rest have no known level against them, and are left out.
        rows, cells = linked(weights)
        whole = ratio((climate * self.weights * cells).sum(-1), (self.weights * cells).sum(-1))
        present = ratio(np.einsum("mrc,mc->mr", weights, climate), weights.sum(-1))
        return np.where(rows, whole[:, None] - present, np.nan).T[row_of_step]

    def _drop_unobserved_months(self, means: np.ndarray, mask_of_step: np.ndarray) -> None:
        """Blank the calendar months in which a distinct part never has data, as the poles in their night."""
        counts = {month: self._count_of_values(mask_of_step[self.months == month]) for month in self.cell_totals}
        count = np.sum(list(counts.values()), axis=0)
        climate = ratio(sum(self.cell_totals.values()), count, otherwise=0)
        weights = self.weights * (count > 0)
        departures = climate - ratio((climate * weights).sum(-1), weights.sum(-1), otherwise=0)[:, None]
        spread = np.sqrt(ratio((departures**2 * weights).sum(-1), weights.sum(-1)))
        dropped = []
        for month, count_of_month in counts.items():
            observed = weights * (count_of_month > 0)
            is_partial = observed.sum(-1) < (1 - SEASONAL_GAP_AREA) * weights.sum(-1)
            # How far the all-year mean would move, if it were over this month's cells alone.
            shift = ratio((departures * observed).sum(-1), observed.sum(-1))
            is_biased = is_partial & (np.abs(shift) > SEASONAL_GAP_SHIFT * spread + ROUNDING)
            if is_biased.any():
                means[np.outer(self.months == month, is_biased)] = np.nan
                dropped.append(calendar.month_abbr[month])
        if dropped:
            self.record(
                "warning",
                f"Part of the area has no data in any {', '.join(dropped)}, so those months have no mean. Name a "
                "season or a region with data, or put `anomaly` before `area_mean`. To average over the cells "
                "present, write `area_mean: {moving_mask: true}`.",
            )

    def _count_of_values(self, mask_of_step: np.ndarray) -> np.ndarray:
        """Count for each cell the steps, among those with these masks, at which it has data."""
        masks = list(self.masks)
        count = np.zeros(self.weights.shape, int)
        for number, repeats in zip(*np.unique(mask_of_step, return_counts=True), strict=True):
            count += self._present(masks[number]) * repeats
        return count

    def _report(self, shares: np.ndarray) -> None:
        if shares.min(initial=1) >= 0.99:
            return
        method = "over the cells present"
        if self.months is not None:
            method = "the climatology of all cells plus the mean anomaly of those present"
        self.record(
            "warning",
            f"The cells with data change over time: coverage is {shares.min():.0%} to 100% of the fullest step's. "
            f"Each mean is {method}, and is missing under {self.coverage:.0%}.",
        )
