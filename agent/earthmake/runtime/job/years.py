"""One large dataset in a job for every few years.

Where cells or steps come and go, a mean rests on the climatology of the whole record. So each piece notes which cells
are missing. The join lays out the result of the whole record lazily, which gives its coordinates, attributes and notes.
It takes the numbers from the pieces if the same cells were missing throughout, and else computes them itself.
"""

import hashlib
from collections import defaultdict
from typing import Any

import numpy as np
import xarray as xr

from ..core import notes, timeaxis
from ..core.errors import Declined
from ..core.masks import RECORD
from ..core.periods import YEAR, Period
from ..core.value import Item, Value, describe
from ..io import store
from ..io.readers.loaders import final_checks
from ..io.readers.screening import Sample
from . import Job
from .pieces import NAME, Function, Values, by_keys, concatenated, read_facts, selected, write_piece
from .progress import Progress

Masks = dict[str, set[str]]  # for each item and each chunk of its levels, the checksums of its missing cells
ONE_PASS = "note: Cells or steps come and go, or a piece was declined. The whole record is computed in one pass."


def by_years(job: Job, select: Function, compute: Function, year_before: bool = False) -> None:
    """Compute the years that the wildcard names, or else join them. With `year_before`, a piece reads that too."""
    if years := job.snakemake.wildcards.get("years"):
        first, last = map(int, years.split("-"))
        try:
            _compute_years(job, select, compute, range(first, last + 1), year_before)
        except Declined as cause:  # whether the whole record is, only the join can tell
            print(f"note: These years cannot be computed on their own: {cause}")
            write_piece(job.snakemake.output[0], {}, ())
    else:
        _join(job, select, compute)


def _compute_years(job: Job, select: Function, compute: Function, years: range, year_before: bool) -> None:
    masks: Masks = defaultdict(set)
    with final_checks() as samples:
        inputs = {}
        for name, value in selected(job, select).items():
            items = []
            for item in _with_steps_in(value, years):
                data = _with_masks_noted(_cut(item.data, years, year_before), f"{name} {describe(item.keys)}", masks)
                items.append(Item(item.keys, data, item.trail))
            inputs[name] = Value(items)
        results = {name: _cropped(value, years) for name, value in compute(**inputs).items()}
        # The notes so far are about a part of the record. The join makes those about the whole.
        job.notes.clear()

        def facts() -> dict[str, Any]:
            if any(coverage.warning() for coverage in notes.coverages()):  # steps are absent, and not just empty
                return {}
            read = [(np.flatnonzero(each.is_read).tolist(), each.values[each.is_read].tolist()) for each in samples]
            return {"masks": {place: sorted(found) for place, found in masks.items()}, "samples": read}

        with Progress().watch():
            write_piece(job.snakemake.output[0], results, job.notes, facts)
        samples.clear()  # a month is judged against its like in all the years, by the join


def _with_steps_in(value: Value[xr.DataArray], years: range) -> list[Item[xr.DataArray]]:
    return [item for item in value if np.isin(timeaxis.years(item.data), years).any()]


def _cut(data: xr.DataArray, years: range, year_before: bool) -> xr.DataArray:
    """Keep these years. At an end of the record keep three, among which one year and one winter are complete."""
    year_of_step = timeaxis.years(data)
    first = min(years[0] - year_before, int(year_of_step[-1]) - 2)
    last = max(years[-1], int(year_of_step[0]) + 2)
    start, stop = np.searchsorted(year_of_step, [first, last + 1])
    piece = data.isel(time=slice(start, stop))
    if whole := data.attrs.get("period"):  # the steps of a season do not tell the years that they were selected from
        piece = piece.assign_attrs(period=str(Period(first * YEAR, (last + 1) * YEAR).shared_with(Period.parse(whole))))
    return piece


def _cropped(value: Value[xr.DataArray], years: range) -> Value[xr.DataArray]:
    items = []
    for item in _with_steps_in(value, years):
        start, stop = np.searchsorted(timeaxis.years(item.data), [years.start, years.stop])
        items.append(Item(item.keys, item.data.isel(time=slice(start, stop)), item.trail))
    return Value(items)


def _with_masks_noted(data: xr.DataArray, name: str, masks: Masks) -> xr.DataArray:
    """Have each step's missing cells noted as it is read."""
    time_axis = data.dims.index("time")

    def note(block: np.ndarray, block_id: tuple[int, ...]) -> np.ndarray:
        place = f"{name} {np.delete(block_id, time_axis)}"
        for missing in np.moveaxis(np.isnan(block), time_axis, 0):
            masks[place].add(hashlib.sha256(np.packbits(missing).tobytes()).hexdigest())
        return block

    values = data.chunk().data
    return data.copy(data=values.map_blocks(note, meta=values._meta))


def _join(job: Job, select: Function, compute: Function) -> None:
    paths = list(job.snakemake.input["pieces_"])
    facts = [read_facts(path) for path in paths]
    pieces, reading_notes = store.read(paths)
    with final_checks() as samples:
        results = compute(**selected(job, select))
        filled = _filled(results, pieces, reading_notes) if _have_one_mask(facts) else None
        if filled is None:
            print(ONE_PASS, flush=True)
        else:
            results = filled
            job.notes.update(dict.fromkeys(reading_notes))
            _restore_samples(samples, facts)
        with Progress().watch():
            job.write(**results)


def _have_one_mask(facts: list[dict[str, Any]]) -> bool:
    masks: Masks = defaultdict(set)
    for piece in facts:
        if not piece:  # it was declined, or lacks steps
            return False
        for place, found in piece["masks"].items():
            masks[place].update(found)
    return all(len(found) == 1 for found in masks.values())


def _restore_samples(samples: list[Sample], facts: list[dict[str, Any]]) -> None:
    """Give the reader's checks of the whole record what the pieces have sampled of it."""
    for piece in facts:
        for sample, (steps, values) in zip(samples, piece["samples"], strict=True):
            if steps:
                sample.values[steps] = values
                sample.is_read[steps] = True


def _filled(results: Values, pieces: Value[xr.DataArray], reading_notes: list[notes.Note]) -> Values | None:
    """Put the pieces' numbers into the lazy results, unless they do not make up the same time steps."""
    available = by_keys(pieces)
    filled = {}
    for name, value in results.items():
        items = []
        for item in value:
            own = available.get(frozenset({**item.keys, NAME: name}.items()))
            if not own:
                return None
            numbers = concatenated(own, "time")
            if not np.array_equal(timeaxis.steps(numbers), timeaxis.steps(item.data)):
                return None
            warnings = notes.Trail(earlier=[piece.trail for piece in own]).warnings()
            trail = notes.Trail([warning for warning in warnings if warning in reading_notes], [item.trail])
            items.append(Item(item.keys, _with_numbers(item.data, numbers), trail))
        filled[name] = Value(items)
    return filled


def _with_numbers(result: xr.DataArray, numbers: xr.DataArray) -> xr.DataArray:
    """Replace all that is lazy: the values, coordinates such as `coverage`, and the record of an area mean's cells."""
    if result.chunks is None:
        return result
    filled = result.copy(data=numbers.data)
    for name, coordinate in result.coords.items():
        if coordinate.chunks:
            filled.coords[name] = coordinate.variable.copy(data=numbers[name].data)
    if RECORD in result.attrs:
        filled.attrs[RECORD] = numbers.attrs[RECORD]
    return filled
