from functools import partial

import pytest

from support.records import record


@pytest.fixture(params=[False, True], ids=["eager", "lazy"])
def field(request):
    """`record`, once in memory and once through Dask."""
    return partial(record, lazy=request.param)
