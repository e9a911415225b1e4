import tracemalloc

import dask.array
import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core import chunks
from earthmake.runtime.core.errors import Declined


@pytest.fixture(autouse=True)
def all_on_disk(monkeypatch):
    monkeypatch.setattr(chunks, "MAX_REGROUPED_BYTES", 0)


def record(steps, reads):
    """Maps of 50 x 100 cells, ten in a chunk, that hold the number of their chunk."""

    def read(block_id):
        reads.append(block_id[0])
        return np.full((10, 50, 100), float(block_id[0]))

    values = dask.array.map_blocks(read, chunks=((10,) * (steps // 10), (50,), (100,)), meta=np.empty((0, 0, 0)))
    return xr.DataArray(values, dims=("time", "y", "x"))


def computed(lazy):
    """The values, and the most bytes that were in use for them."""
    chunks.whole(record(20, []), "time", size=10_000).compute()  # for the imports
    tracemalloc.start()
    values = lazy.compute(scheduler="synchronous")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return values, peak


def test_values_keep_their_places_in_uneven_tiles_and_back_in_maps(monkeypatch):
    monkeypatch.setattr(chunks, "MAPS_SIZE", 4 * 5 * 7)
    values = np.random.default_rng(0).random((3, 11, 5, 7), "f4")
    data = xr.DataArray(values, dims=("level", "time", "y", "x")).chunk(time=(2, 5, 4), level=2)
    tiled = chunks.whole(data, "time", size=11 * 15)
    assert tiled.data.chunksize == (1, 11, 2, 7)
    assert chunks.in_maps(tiled).data.chunksize == (1, 4, 5, 7)
    np.testing.assert_array_equal(tiled, values, strict=True)
    np.testing.assert_array_equal(chunks.in_maps(tiled), values, strict=True)


def test_a_record_is_read_once_for_all_tiles_and_never_held():
    reads = []
    data = record(500, reads)
    medians, peak = computed(chunks.whole(data, "time", size=100_000).median("time"))
    assert (medians == 24.5).all()
    assert reads == list(range(50))
    assert peak < data.nbytes / 2


def test_a_full_disk_is_declined_with_its_remedy(monkeypatch):
    class Full:
        nbytes = 4e9

        def __setitem__(self, place, block):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(chunks, "_temporary_array", lambda *_: Full())
    with pytest.raises(Declined, match=r"4 GB.*TMPDIR"):
        chunks.whole(record(20, []), "time", size=1000).compute()


def test_departures_from_a_mean_read_the_record_once_and_never_hold_it(monkeypatch):
    monkeypatch.setattr(chunks, "MAX_KEPT_BYTES", 0)
    reads = []
    data, mean = chunks.with_summary(record(500, reads), lambda data: data.mean("time"))
    highest, peak = computed((data - mean).max("time"))
    assert (highest == 24.5).all()
    assert reads == list(range(50))
    assert peak < data.nbytes / 2
