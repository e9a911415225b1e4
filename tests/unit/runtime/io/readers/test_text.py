"""Text comes back as it was typed, however it was saved."""

from pathlib import Path

import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io.readers.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["°C", "tas (°C)\na: 1\n", "±\n", "year,€\n" + "2000,1.5\n" * 80, "Zürich – Açores"])
def test_each_encoding_gives_the_same_text(text, encoding):
    Path("t").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(Path("t"), 10_000) == text


@pytest.mark.parametrize("content", [b"a\0b", b"\x81\x8d\xff"])
def test_other_bytes_are_declined(content):
    Path("t").write_bytes(content)
    with pytest.raises(Declined, match="not a text file"):
        read_text(Path("t"), 100)
