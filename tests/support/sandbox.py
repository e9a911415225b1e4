"""A real bubblewrap for tests that run sandboxed code in this Python."""

import os
from pathlib import Path

import pytest

from earthmake.runner.sandbox import bubblewrap
from earthmake.runtime.core.errors import Failed
from earthmake.runtime.job import sandbox


def use_bubblewrap(monkeypatch):
    try:
        program = bubblewrap()
    except Failed as cause:
        pytest.skip(str(cause))
    if cause := sandbox.obstacle(program):
        pytest.skip(f"this system allows no sandbox: {cause}")
    Path("bin").mkdir()
    Path("bin/bwrap").symlink_to(program)
    monkeypatch.setenv("PATH", f"{Path('bin').absolute()}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv(sandbox.AGREED, "")
