import weakref

import dask
import numpy as np
import pytest

from support import ops
from support.records import blank, record


@pytest.mark.parametrize("step", ["mon", 24])
def test_means_through_gaps_read_each_chunk_once_and_keep_few(step):
    years = (2000, 2019) if step == "mon" else (2000, 2002)
    whole = record(lambda t, lat, lon: blank((t.age < 0.3) & (lat > 60), 280.0), years, step)
    reads, alive = [], []

    def read(block):
        copy = block.copy()
        reads.append(weakref.ref(copy))
        alive.append(sum(chunk() is not None for chunk in reads))
        return copy

    chunks = whole.chunk(time=whole.sizes["time"] // 40).data
    data = whole.copy(data=chunks.map_blocks(read, meta=np.empty((0, 0, 0))))
    means = [mean(data) for mean in (ops.area_mean, ops.annual_mean, ops.time_mean, ops.zonal_mean, ops.climatology)]
    assert not reads
    computed = dask.compute(*(mean.data for mean in means), scheduler="synchronous")
    assert len(reads) == chunks.npartitions
    assert max(alive) <= 6
    assert [np.nanmean(mean) for mean in computed] == pytest.approx([280] * 5)
