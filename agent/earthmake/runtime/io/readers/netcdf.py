"""CF NetCDF and GRIB files as items: each time step once, on a standard layout, read in chunks when large."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ...core import notes, variables
from ...core.errors import Declined
from .cf_space import Layout, read_layout, use_cell_measure
from .cf_time import read_time
from .joining import Piece, assemble, picked
from .opening import opened
from .quantities import describe
from .reader import Reader
from .slabs import Slab
from .steps import with_dates

KEPT_ATTRIBUTES = ("branch_time_in_parent", "branch_time_in_child", "parent_time_units", "parent_experiment_id")
# Places far from any sea: the Sahara, the Congo, Xinjiang, Siberia, the Great Plains, Mato Grosso, central Australia.
INLAND = ((22, 10), (0, 24), (42, 88), (60, 100), (42, 257), (-12, 302), (-24, 133))


class NetCDF(Reader):
    name = "netcdf"
    patterns = ("*.nc", "*.nc4", "*.cdf")
    signatures = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")
    reference = "netcdf"

    def recognises(self, path: Path, start: bytes) -> bool:
        return start.startswith(self.signatures) or self.matches(path.name)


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
    sign: int = 1,
    accumulated: str = "",
    dates: str = "",
    missing: Sequence[float] = (),
    pick: Mapping[str, str] | None = None,
    entry: Mapping[str, Any] | None = None,
    header_only: bool = False,
) -> xr.DataArray:
    """One variable of one run, from its files. With `header_only`, every value is NaN and none is read.

    `entry` stands in for the variable's entry in the table. The plan's keys under `data` explain the rest.
    """
    name, entry = stored_as or variable, entry or variables.table().get(variable, {})
    layout: Layout | None = None
    pieces, attrs = [], {}
    for path in paths:
        with opened(path) as file:
            if name not in file.variables:
                raise Declined(f"It has no variable {name}.")
            stored = file[name]
            time = read_time(file, stored, frequency)
            time = with_dates(time, dates, frequency) if time and dates else time
            own = read_layout(file, stored, time.dim if time else None)
            if levels:
                own.keep_levels(levels)
            slab = Slab.of(str(path), stored, time, own)
            slab = replace(slab, decode=replace(slab.decode, fills=(*slab.decode.fills, *missing)))
            sample = partial(np.empty, 0) if header_only else partial(slab.sample, file)
            described = " ".join(str(getattr(stored, key, "")) for key in ("name", "long_name", "standard_name"))
            quantity = describe(
                variable,
                entry,
                given_units or str(getattr(stored, "units", "")),
                "" if variable in variables.table() else str(getattr(stored, "long_name", "")).strip(),
                anomaly or "anom" in described.lower(),
                sign,
                bool(time and (time.frequency == "mon" or time.form == "climatology")),
                sample,
            )
            if layout is None:
                layout, attrs = own, {key: str(file.getncattr(key)) for key in KEPT_ATTRIBUTES if key in file.ncattrs()}
                if "branch_time_in_child" in attrs and time and time.dim in file.variables:
                    attrs["time_units"] = str(getattr(file[time.dim], "units", ""))
                _weigh(layout, file, areas)
                if entry.get("ocean") and not header_only:
                    _check_land(layout, slab, file)
            elif not _same_grid(layout, own):
                raise Declined(f"Its grid or levels differ from those of {paths[0]}.")
            slab = replace(slab, decode=slab.decode.to(quantity))
            if header_only:
                values = np.broadcast_to(np.float32(np.nan), slab.shape)
            else:
                values = slab.chunked() if lazy else slab.read(file)
            pieces.append(Piece(str(path), time, values, quantity._replace(amount=False) if header_only else quantity))
    assert layout is not None
    return picked(assemble(pieces, list(layout.dims.values()), layout.coords, period, accumulated), pick).assign_attrs(
        attrs
    )


def _weigh(layout: Layout, file: Any, areas: Sequence[str]) -> None:
    if "area" not in layout.coords:
        return

    def take_from(source: Any) -> bool:
        name = next((name for name in ("areacello", "areacella", "cell_area") if name in source.variables), None)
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


def _check_land(layout: Layout, slab: Slab, file: Any) -> None:
    """Warn of a field of the ocean that has values in the middle of continents."""
    if "lon" not in layout.coords:
        return
    lat, lon = layout.coords["lat"][1], layout.coords["lon"][1]
    lat, lon = np.meshgrid(lat, lon, indexing="ij") if "west" in layout.coords else (lat, lon)
    field = slab.read(file, (slice(0, 1),) * (len(slab.shape) - lat.ndim)).ravel()
    distances = (np.hypot(lat - north, (lon - east + 180) % 360 - 180).ravel() for north, east in INLAND)
    inland = [field[np.nanargmin(distance)] for distance in distances if np.nanmin(distance) < 4]
    if inland and np.isfinite(inland).mean() > 0.5:
        notes.warn(
            "This field of the ocean has values over land, which were filled in. They count in every mean, unless "
            "land is masked or only the cells shared with another dataset are used."
        )


def _same_grid(one: Layout, other: Layout) -> bool:
    return list(one.dims.values()) == list(other.dims.values()) and all(
        one.coords[name][1].shape == other.coords[name][1].shape
        and np.allclose(one.coords[name][1], other.coords[name][1], atol=0.01, equal_nan=True)
        for name in ("lat", "lon", "level")
        if name in one.coords
    )
