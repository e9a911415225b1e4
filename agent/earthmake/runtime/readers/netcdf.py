"""CF NetCDF files as items: each time step once, on a standard layout, read in chunks when large."""

import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import xarray as xr

from .. import notes, timeaxis, units, variables
from ..errors import Declined, listing
from ..periods import MONTH, YEAR, Period, gaps_between
from .cf_space import Layout, read_layout, use_cell_measure
from .cf_time import TimeAxis, read_time
from .values import Decoding

CHUNK_BYTES = 16 * 2**20
KEPT_ATTRIBUTES = ("branch_time_in_parent", "branch_time_in_child", "parent_time_units", "parent_experiment_id")
LOCK = threading.RLock()  # the NetCDF and HDF5 libraries are not thread-safe


@contextmanager
def opened(path: str | Path) -> Iterator[Any]:
    """The open file. Whatever goes wrong while it is read is declined under its name."""
    try:
        with LOCK, netCDF4.Dataset(path) as file:
            yield file
    except (OSError, RuntimeError) as error:
        raise Declined(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from None
    except Declined as cause:
        raise Declined(f"{path}: {cause}") from None


@dataclass(frozen=True)
class Slab:
    """One file's variable as an array in our layout, read when it is indexed with slices."""

    path: str
    name: str
    dims: dict[str, str]
    order: dict[str, np.ndarray]
    shape: tuple[int, ...]
    decode: Decoding

    @property
    def dtype(self) -> np.dtype:
        return np.dtype(self.decode.dtype)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __getitem__(self, key: tuple[slice, ...]) -> np.ndarray:
        with opened(self.path) as file:
            return self.read(file, key)

    def read(self, file: Any, key: tuple[slice, ...]) -> np.ndarray:
        variable = file[self.name]
        variable.set_auto_maskandscale(False)
        wanted, picks = {}, {}
        for axis, ((theirs, ours), part) in enumerate(zip(self.dims.items(), key, strict=True)):
            wanted[theirs] = part
            if ours in self.order and len(indices := self.order[ours][part]):
                wanted[theirs], picks[axis] = slice(indices.min(), indices.max() + 1), indices - indices.min()
        stored = np.asarray(variable[tuple(wanted.get(dim, 0) for dim in variable.dimensions)])
        kept = [dim for dim in variable.dimensions if dim in self.dims]
        values = self.decode(stored.reshape(-1)).reshape(stored.shape).transpose([kept.index(d) for d in self.dims])
        for axis, indices in picks.items():
            values = values.take(indices, axis)
        return values


def load(
    paths: Sequence[str],
    lazy: bool,
    variable: str,
    stored_as: str = "",
    frequency: str = "",
    areas: Sequence[str] = (),
    period: str = "",
    levels: Sequence[float] = (),
    given_units: str = "",
    anomaly: bool = False,
    header_only: bool = False,
) -> xr.DataArray:
    """One variable of one run, from its files. With `header_only`, every value is NaN and none is read."""
    name = stored_as or variable
    layout: Layout | None = None
    pieces: list[tuple[TimeAxis | None, Any]] = []
    for path in paths:
        with opened(path) as file:
            if name not in file.variables:
                raise Declined(f"It has no variable {name}.")
            stored = file[name]
            time = read_time(file, stored, frequency)
            own = read_layout(file, stored, time.dim if time else None)
            if levels:
                own.keep_levels(levels)
            given = given_units or _units_of(stored)
            if layout is None:
                layout, attrs = own, _attributes(file, stored, variable, given, anomaly)
                _weigh(layout, file, areas)
            elif not _same_grid(layout, own):
                raise Declined(f"Its grid or levels differ from those of {paths[0]}.")
            limits = variables.table().get(variable, {}).get("range")
            decode = Decoding.of(stored, given, attrs["units"], limits, bool(attrs["difference"]))
            slab = _slab(str(path), stored, time, own, decode)
            if header_only:
                values = np.broadcast_to(np.float32(np.nan), slab.shape)
            else:
                values = _chunked(slab) if lazy else slab.read(file, (slice(None),) * slab.ndim)
            pieces.append((time, values))
    assert layout is not None
    data = _joined(pieces, layout, attrs)
    if period and "time" in data.dims:
        first, last = np.searchsorted(timeaxis.steps(data), [Period.parse(period).start, Period.parse(period).stop])
        if first == last:
            raise Declined(f"{listing(paths, 2)}: no time step lies in {period}.")
        data = data.isel(time=slice(first, last))
    return _with_gaps_filled(data) if "time" in data.dims else data


def _units_of(stored: Any) -> str:
    if not str(getattr(stored, "units", "")).strip():
        raise Declined(f"It gives no units for {stored.name}. Give them in the plan, as in `units: K`.")
    return str(stored.units).strip()


def _attributes(file: Any, stored: Any, variable: str, given: str, anomaly: bool) -> dict[str, Any]:
    known = variables.table().get(variable, {})
    described = " ".join(str(getattr(stored, name, "")) for name in ("name", "long_name", "standard_name"))
    difference = anomaly or "anom" in described.lower()
    target = known.get("units", given)
    if units.conversion(given, target, difference) != (1, 0):
        notes.repaired(f"{variable} was converted from {given} to {target}.")
    name = known.get("name") or str(getattr(stored, "long_name", variable))
    return {
        **{key: str(file.getncattr(key)) for key in KEPT_ATTRIBUTES if key in file.ncattrs()},
        "variable": variable,
        "long_name": f"{name} anomaly" if difference and "anom" not in name.lower() else name,
        "units": target,
        "difference": int(difference),
    }


def _weigh(layout: Layout, file: Any, areas: Sequence[str]) -> None:
    if "area" not in layout.coords:
        return

    def take_from(source: Any) -> bool:
        name = next((name for name in ("areacello", "areacella") if name in source.variables), None)
        if name:
            use_cell_measure(layout, source, name)
        return name is not None

    if not take_from(file):
        for path in areas:
            with opened(path) as other:
                take_from(other)
    if layout.area_source == "inferred bounds":
        notes.note("The file has no usable cell bounds. Cell areas come from bounds halfway between the centres.")
    elif layout.area_source == "equal weights":
        notes.warn("The file has neither cell areas nor corners. All its cells weigh the same.")


def _same_grid(one: Layout, other: Layout) -> bool:
    return list(one.dims.values()) == list(other.dims.values()) and all(
        one.coords[name][1].shape == other.coords[name][1].shape
        and np.allclose(one.coords[name][1], other.coords[name][1], atol=0.01, equal_nan=True)
        for name in ("lat", "lon", "level")
        if name in one.coords
    )


def _slab(path: str, stored: Any, time: TimeAxis | None, layout: Layout, decode: Decoding) -> Slab:
    dims = ({time.dim: "time"} if time and time.dim and time.form != "mean" else {}) | layout.dims
    sizes = dict(zip(stored.dimensions, stored.shape, strict=True))
    shape = tuple(len(layout.order[ours]) if ours in layout.order else sizes[theirs] for theirs, ours in dims.items())
    return Slab(path, stored.name, dims, layout.order, shape, decode)


def _chunked(slab: Slab) -> Any:
    """Chunks of whole maps, a level at a time, so that a selection reads only what it keeps."""
    import dask.array

    sizes = dict(zip(slab.dims.values(), slab.shape, strict=True))
    if "level" in sizes and np.prod(slab.shape) * 8 > CHUNK_BYTES:
        sizes["level"] = 1
    if "time" in sizes:
        steps = max(CHUNK_BYTES * sizes["time"] // (8 * int(np.prod(list(sizes.values())))), 1)
        sizes["time"] = steps // 12 * 12 or steps

    def read(block_info: dict[Any, Any]) -> np.ndarray:
        return slab[tuple(slice(*ends) for ends in block_info[None]["array-location"])]

    chunks = dask.array.core.normalize_chunks(tuple(sizes.values()), slab.shape)
    meta = np.empty((0,) * slab.ndim, slab.dtype)
    return dask.array.map_blocks(read, chunks=chunks, meta=meta, dtype=slab.dtype, name=f"read-{uuid.uuid4().hex}")


def _joined(pieces: list[tuple[TimeAxis | None, Any]], layout: Layout, attrs: dict[str, Any]) -> xr.DataArray:
    dims = list(layout.dims.values())
    dated = [(time, values) for time, values in pieces if time and time.form == "dated"]
    if len(dated) < len(pieces):
        if len(pieces) > 1:
            raise Declined("Several files hold this variable, and not all have dates. Give only one of them.")
        time, values = pieces[0]
        attrs["period"] = str(time.period) if time and time.period else ""
        if time is None or time.form == "mean":
            return xr.DataArray(values, dims=dims, coords=layout.coords, attrs=attrs)
        months = {"month": [stamp.month for stamp in time.stamps], "days": ("month", time.days)}
        cycle = xr.DataArray(values, dims=["month", *dims], coords=layout.coords | months, attrs=attrs)
        return cycle if cycle.indexes["month"].is_monotonic_increasing else cycle.sortby("month")
    if len({(time.frequency, time.stamps[0].calendar) for time, _ in dated}) > 1:
        raise Declined("The files of this run differ in their calendar or their time step.")
    stamps, days = (np.concatenate([getattr(time, part) for time, _ in dated]) for part in ("stamps", "days"))
    values = dated[0][1] if len(dated) == 1 else np.concatenate([values for _, values in dated])
    first = np.unique(stamps, return_index=True)[1]
    if len(first) < len(stamps):
        notes.repaired("Time steps that occur more than once were used once, the first of each.")
    if not np.array_equal(first, np.arange(len(stamps))):
        stamps, days, values = stamps[first], days[first], values[first]
    attrs |= {"frequency": dated[0][0].frequency, "season": dated[0][0].season}
    coords = layout.coords | {"time": stamps, "days": ("time", days)}
    return xr.DataArray(values, dims=["time", *dims], coords=coords, attrs=attrs)


def _with_gaps_filled(data: xr.DataArray) -> xr.DataArray:
    """Absent months or years as missing values, so that a record's steps are evenly spaced."""
    unit = {"yr": YEAR, "mon": MONTH}.get(data.attrs["frequency"])
    if unit is None:
        return data
    indices = timeaxis.steps(data) // unit
    if indices[-1] - indices[0] + 1 == len(indices):
        return data
    gaps = gaps_between([Period(int(index) * unit, int(index + 1) * unit) for index in indices])
    notes.warn(f"The record has a gap in {listing(gaps)}.")
    every = np.arange(indices[0], indices[-1] + 1)
    axis = timeaxis.regular_axis(data["time"].values[0], every, data.attrs["frequency"])
    filled = data.drop_vars("days").reindex(time=axis["time"]).assign_coords(days=axis["days"])
    return filled.assign_attrs(gaps=" ".join(map(str, gaps)))
