"""Tests submit jobs to the cluster that `.ci/slurm` starts, and never to a real one."""

import shutil
import subprocess

import pytest


def cluster_is_up():
    if not shutil.which("scontrol"):
        return False
    shown = subprocess.run(["scontrol", "show", "config"], capture_output=True, text=True, check=False)
    return "earthmake-test" in shown.stdout


needs_slurm = pytest.mark.skipif(not cluster_is_up(), reason="no test cluster is running (see .ci/slurm)")
