import numpy as np
import pytest

from earthmake.runtime.io.readers.codes import find_codes
from earthmake.runtime.io.readers.values import Decoding

INDEX = np.linspace(-3, 3, 50)


@pytest.mark.parametrize("codes", [[-999], [-7777], [32767], [-9.99, 9.99], [-9999, -99.9, 1e20]])
def test_tables_and_fields_know_the_same_codes(codes):
    values = np.append(INDEX, codes)
    assert find_codes(values, whole_record=True) == codes
    field = Decoding()(values.astype(np.float32))
    assert np.isnan(field).tolist() == [False] * len(INDEX) + [True] * len(codes)


def test_a_whole_record_needs_less_distance_than_a_chunk():
    values = np.append(np.linspace(10, 45, 50), 99.9)
    assert find_codes(values, whole_record=True) == [99.9]
    assert find_codes(values) == []
