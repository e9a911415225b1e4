"""The example pack, installed by pip, makes a bundle that reruns where neither it nor Earthmake is installed."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from earthmake.runner import conda
from support import real
from support.example_pack import PROJECT, QUESTION, SKEWNESS, write_station


def python_with_snakemake_alone():
    """Make a Python that has this one's packages, but for Earthmake."""
    venv.create("bare", symlinks=True)
    (site,) = Path("bare").glob("lib/*/site-packages")
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if "earthmake" not in package.name:
            (site / package.name).symlink_to(package)
    return str(Path("bare/bin/python").absolute())


def test_its_bundle_reruns_with_snakemake_and_conda_alone(monkeypatch):
    shutil.copytree(PROJECT, "project")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", "site", "./project"]
    subprocess.run(pip, check=True)
    write_station("data")
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path("site").absolute()))
        real.earthmake("ask", QUESTION, "--data", "data", "--out", "out")
        assert real.earthmake("review", "out").stdout.endswith("To read\n  plan.yaml\n")
    assert real.findings("out")[0]["value"] == pytest.approx(SKEWNESS)

    for folder in ("site", "project", "out/work", "out/results", "out/.snakemake"):
        shutil.rmtree(folder)
    python = python_with_snakemake_alone()
    for package in ("earthmake", "earthmake_stations"):
        assert subprocess.run([python, "-c", f"import {package}"], capture_output=True).returncode == 1
    command = [python, "-m", "snakemake", "--use-conda", "--cores", "2", "--conda-prefix", conda.environments()]
    done = subprocess.run(command, cwd="out", env=os.environ | conda.conda_variables(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert real.findings("out")[0]["value"] == pytest.approx(SKEWNESS)
    assert Path("out/results/report.html").exists()
