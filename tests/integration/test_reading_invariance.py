"""A result does not depend on how its data were laid out, split, scaled or read."""

import tempfile
from itertools import pairwise
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earthmake.runtime.io.readers import slabs
from support import ops
from support.files import months, read, write

LAT, LON = np.arange(-75.0, 90, 30), np.arange(22.5, 360, 45)
DAYS = np.tile([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31], 2)
SCALES = {
    "tas": {"K": (1, 0), "degC": (1, -273.15), "degF": (1.8, -459.67)},
    "pr": {"kg m-2 s-1": (1, 0), "mm/day": (86400, 0)},
}


@given(
    seed=st.integers(0, 1000),
    west=st.sampled_from([0, -180, -280, 20]),
    descending=st.booleans(),
    order=st.permutations(["time", "lat", "lon"]),
    units=st.sampled_from([(variable, name) for variable, each in SCALES.items() for name in each]),
    cuts=st.sets(st.integers(1, 11), max_size=3),
    lazy=st.booleans(),
    box=st.tuples(st.integers(-4, 7), st.integers(1, 7)),
)
def test_a_regional_mean_equals_the_plain_calculation(seed, west, descending, order, units, cuts, lazy, box):
    variable, units = units
    random = np.random.default_rng(seed)
    truth = random.uniform(*((250, 310) if variable == "tas" else (0, 1e-4)), (24, len(LAT), len(LON)))
    truth[:, random.integers(6), random.integers(8)] = np.nan
    scale, offset = SCALES[variable][units]
    lon = (LON - west) % 360 + west
    rows, columns = slice(None, None, -1 if descending else 1), np.argsort(lon)
    folder, (_, stamps, described) = tempfile.mkdtemp(dir="."), months(2000, 2001)
    for start, stop in pairwise([0, *(2 * cut for cut in sorted(cuts)), 24]):
        values = truth[start:stop, rows][..., columns] * scale + offset
        stored = values.transpose([["time", "lat", "lon"].index(dim) for dim in order])
        axes = {
            "time": ("time", stamps[start:stop], described),
            "lat": ("lat", LAT[rows], {}),
            "lon": ("lon", lon[columns], {}),
        }
        write(f"{folder}/{24 - start}/part.nc", axes | {variable: (" ".join(order), stored, {"units": units})})
    edge, width = 45 * box[0], 45 * box[1]
    with mock.patch.object(slabs, "CHUNK_BYTES", 2000):
        data, _ = read(folder, variable=variable, lazy=lazy)
        region = ops.select(
            data.chunk(time=5) if lazy else data, region={"lat": [-30, 90], "lon": [edge, (edge + width) % 360]}
        )
        found = ops.annual_mean(ops.area_mean(region)).values
    weights = np.outer(np.cos(np.radians(LAT)) * (LAT > -30), (LON - edge) % 360 < width) * np.isfinite(truth[0])
    monthly = np.nansum(truth * weights, axis=(1, 2)) / weights.sum()
    assert found == pytest.approx((monthly * DAYS).reshape(2, 12).sum(axis=1) / 365, rel=1e-9)
