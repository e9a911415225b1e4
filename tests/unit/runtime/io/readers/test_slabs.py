"""Reading in chunks and on several cores gives what the NetCDF library gives."""

import os
import signal
from pathlib import Path
from unittest import mock

import netCDF4
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.workers import side_by_side
from earthmake.runtime.io.readers import netcdf, slabs
from earthmake.runtime.io.readers.deflated import inflate

SHAPE = (24, 4, 6, 8)


def write(dtype="f4", steps=SHAPE[0], **storage):
    values = np.random.default_rng(1).uniform(1, 30, SHAPE).astype(dtype)
    with netCDF4.Dataset("ocean.nc", "w") as file:
        axes = {
            "time": (15 + 30 * np.arange(24), "days since 2000-01-01"),
            "lev": ([5, 15, 25, 35], "m"),
            "lat": (np.arange(75, -90, -30), "degrees_north"),
            "lon": (np.arange(0, 360, 45), "degrees_east"),
        }
        for name, (centres, units) in axes.items():
            file.createDimension(name, len(centres))
            file.createVariable(name, "f8", (name,))[:] = centres
            file[name].units = units
        file["time"].calendar = "360_day"
        endian = "big" if dtype.startswith(">") else "native"
        file.createVariable("thetao", dtype, tuple(axes), "zlib", endian=endian, **storage)[:steps] = values[:steps]
        file["thetao"].units = "degC"
    return values


def along(size):
    ends = st.tuples(st.integers(0, size), st.integers(0, size)).map(lambda pair: slice(*sorted(pair)))
    return st.one_of(ends, st.integers(0, size - 1), st.just(slice(None)))


@given(
    st.sampled_from(["f4", "f8", ">f4", "i2", "u1"]),
    st.booleans(),
    st.tuples(*(st.integers(2, size) for size in SHAPE)),
    st.tuples(*map(along, SHAPE)),
)
def test_any_block_of_any_chunking_is_what_was_written(dtype, shuffle, chunks, key):
    values = write(dtype, shuffle=shuffle, chunksizes=chunks)
    np.testing.assert_array_equal(inflate("ocean.nc", "thetao", SHAPE, key), values[key], strict=False)


@pytest.mark.parametrize("storage", [{}, {"fletcher32": True}, {"steps": 20}])
def test_lazy_and_whole_reading_agree(storage):
    write(chunksizes=(1, 4, 6, 8), **storage)
    lazy, whole = (netcdf.load(["ocean.nc"], lazy, "thetao") for lazy in (True, False))
    assert np.isfinite(whole.values).sum() == storage.get("steps", 24) * 4 * 6 * 8
    np.testing.assert_array_equal(lazy.values, whole.values)


def test_a_damaged_chunk_is_declined_under_the_files_name():
    write(chunksizes=(1, 4, 6, 8))
    data, content = netcdf.load(["ocean.nc"], True, "thetao"), bytearray(Path("ocean.nc").read_bytes())
    content[-300:-280] = bytes(20)
    Path("ocean.nc").write_bytes(content)
    with pytest.raises(Declined, match=r"^ocean.nc cannot be read: NetCDF"):
        data.compute()


@pytest.mark.parametrize("chunks", [(1, 4, 6, 8), (1, 1, 6, 8), (5, 2, 3, 4)])
def test_each_chunk_of_a_file_is_inflated_once(chunks, monkeypatch):
    from isal import isal_zlib

    write(chunksizes=chunks)
    monkeypatch.setattr(slabs, "CHUNK_BYTES", 8 * 2 * 4 * 6 * 8)
    data = netcdf.load(["ocean.nc"], True, "thetao")
    with mock.patch.object(isal_zlib, "decompress", wraps=isal_zlib.decompress) as spy:
        data.compute(scheduler="synchronous")
    assert data.data.npartitions > 3
    assert spy.call_count == np.prod(np.ceil(np.divide(SHAPE, chunks)))


@pytest.mark.filterwarnings("ignore:.*fork.*")
@pytest.mark.parametrize("workers", [1, 2])
def test_workers_keep_the_order_and_name_all_that_is_declined(workers):
    def halve(number):
        if number % 2:
            raise Declined(f"{number} is odd.")
        return number // 2

    assert side_by_side(halve, [8, 2, 4], workers) == [4, 1, 2]
    with pytest.raises(Declined, match=r"^1 is odd.\n3 is odd.$"):
        side_by_side(halve, [1, 2, 3], workers)


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_killed_worker_is_named():
    parent = os.getpid()
    with pytest.raises(Declined, match="was killed"):
        side_by_side(lambda _: os.getpid() == parent or os.kill(os.getpid(), signal.SIGKILL), [1, 2], 2)
