"""Programs and outlines from the built geo environment, for tests that run in this process."""

import os
import shutil

import pytest

from earthmake.packs import workflow_files
from earthmake.runner import conda
from earthmake.runtime.geo import outlines


def built(name):
    return conda.built(workflow_files()[f"envs/{name}.yaml"])


@pytest.fixture
def cdo(monkeypatch, tmp_path):
    """A cdo on PATH: the one that jobs use, where its environment is built."""
    if prefix := built("geo"):
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin" / "cdo").symlink_to(prefix / "bin" / "cdo")
        monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    elif not shutil.which("cdo"):
        pytest.skip("cdo is not on PATH, and the geo environment is not built")


@pytest.fixture
def shapes(monkeypatch):
    """The outlines that the geo environment holds."""
    if not (prefix := built("geo")):
        pytest.skip("the geo environment is not built; any system test that draws a map builds it")
    monkeypatch.setattr(outlines, "PREFIX", prefix)
