"""An export of each format, as it was made then, still opens and gives its recorded numbers."""

from pathlib import Path

import pytest

from earthmake import FORMAT
from support.real import earthmake

BUNDLES = Path(__file__).with_name("bundles")


@pytest.mark.slow
@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_it_verifies_as_it_is_and_when_compiled_anew(version):
    said = earthmake("unpack", BUNDLES / f"format-{version}.zip", "--out", "bundle", "--data", BUNDLES / "data").stdout
    assert "All are here" in said
    assert earthmake("verify", "bundle").stdout.startswith("bundle: verified\n")
    assert earthmake("verify", "bundle", "--upgrade").stdout == "bundle: verified\n"
