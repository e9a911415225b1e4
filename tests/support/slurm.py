"""Tests submit jobs to the cluster that `.ci/slurm` starts, and never to a real one."""

import ctypes.util
import shutil
import subprocess

import pytest

from .mpi_program import LIBRARY


def cluster_is_up():
    if not shutil.which("scontrol"):
        return False
    shown = subprocess.run(["scontrol", "show", "config"], capture_output=True, text=True, check=False)
    return "earthmake-test" in shown.stdout


needs_slurm = pytest.mark.skipif(not cluster_is_up(), reason="no test cluster is running (see .ci/slurm)")
needs_mpi = pytest.mark.skipif(
    not shutil.which("mpirun") or ctypes.util.find_library("mpi") != LIBRARY, reason="needs Open MPI (see .ci/slurm)"
)


def preempt(node):
    """Ask for over half of a node's memory, which displaces a job of the partition `preemptible` that holds as much."""
    subprocess.run(["sbatch", f"--nodelist={node}", "--mem=13000", "--output=/dev/null", "--wrap=true"], check=True)
