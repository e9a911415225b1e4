"""Tests of what Earthmake needs from this machine, each with how to mend it."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from ..agents.journal import Journal
from ..agents.model import Model
from ..config.folders import home
from ..config.settings import Settings, load_settings
from ..runner import conda
from ..runtime.core.errors import Declined, Failed, listing
from ..wrf.runtime.simulation.installation import PLACES, WPS_PROGRAMS, Installation

LEAST_FREE_BYTES = 5 * 10**9


class Verdict(NamedTuple):
    """`absent` is for what only some work needs."""

    state: Literal["ok", "absent", "problem"]
    text: str


def examine(model: str | None = None) -> Iterator[tuple[str, Verdict]]:
    settings = load_settings()
    tests: dict[str, Callable[[], Verdict]] = {
        "conda": _conda,
        "SLURM": _slurm,
        "WRF": lambda: _wrf(settings),
        "disk": _disk,
        "model": lambda: _model(model or settings.model),
    }
    for name, test in tests.items():
        try:
            yield name, test()
        except (Declined, Failed, OSError, subprocess.TimeoutExpired) as cause:
            yield name, Verdict("problem", str(cause))


def _conda() -> Verdict:
    if not conda.is_present():
        return Verdict("absent", f"No conda yet. The first run, or `earthmake prepare`, installs one under {home()}.")
    variables = os.environ | conda.conda_variables()
    done = subprocess.run(["conda", "--version"], env=variables, capture_output=True, text=True, check=False)
    if done.returncode:
        return Verdict(
            "problem", f"conda does not start. Delete {home() / 'conda'}, and the next run installs it anew."
        )
    return Verdict("ok", f"{done.stdout.strip()}, with environments in {conda.environments()}.")


def _slurm() -> Verdict:
    if not shutil.which("sinfo"):
        return Verdict("absent", "No SLURM on the PATH. Only `--profile slurm` needs it, on a cluster's login node.")
    done = subprocess.run(["sinfo", "-h", "-o", "%P %a"], capture_output=True, text=True, check=False, timeout=30)
    up = [line.split()[0] for line in done.stdout.splitlines() if line.endswith(" up")]
    if not up:
        return Verdict("problem", f"SLURM has no partition that is up. Ask your site's support. {done.stderr.strip()}")
    return Verdict("ok", f"Partitions: {listing(up)}. Name yours, and your account, in profiles/slurm/config.yaml.")


def _wrf(settings: Settings) -> Verdict:
    if not any(os.environ.get(name.upper()) or getattr(settings, name) for name in PLACES):
        return Verdict("absent", "For WRF experiments, set WRF_DIR, WPS_DIR and WPS_GEOG, here or in config.yaml.")
    wrf = Installation.find(settings.model_dump())
    for program in map(wrf.program, (*WPS_PROGRAMS, "real", "wrf")):
        if not wrf.modules and (lacking := _missing_libraries(program)):
            return Verdict("problem", f"{program} cannot find {listing(lacking)}. List its modules in `wrf_modules`.")
    if not any(wrf.wps_geog.glob("*/index")):
        return Verdict("problem", f"{wrf.wps_geog} holds no static data. Point WPS_GEOG at the unpacked download.")
    if wrf.is_parallel() and not (wrf.modules or shutil.which("mpirun") or shutil.which("srun")):
        return Verdict("problem", "wrf.exe needs MPI, and there is no mpirun or srun. List it in `wrf_modules`.")
    return Verdict("ok", f"WRF in {wrf.wrf_dir}, WPS in {wrf.wps_dir}.")


def _missing_libraries(program: Path) -> list[str]:
    if not shutil.which("ldd"):
        return []
    listed = subprocess.run(["ldd", program], capture_output=True, text=True, check=False).stdout
    return [line.split()[0] for line in listed.splitlines() if "not found" in line]


def _disk() -> Verdict:
    kept = next(folder for folder in (home(), *home().parents) if folder.exists())
    advice = {kept: "Set EARTHMAKE_HOME to a folder on a large shared file system.", Path.cwd(): "Use --out elsewhere."}
    for folder, mend in advice.items():
        if not os.access(folder, os.W_OK):
            return Verdict("problem", f"{folder} is not writable. {mend}")
        if (free := shutil.disk_usage(folder).free) < LEAST_FREE_BYTES:
            return Verdict("problem", f"{folder} has only {free / 1e9:.1f} GB free. {mend}")
    return Verdict("ok", f"{shutil.disk_usage(kept).free / 1e9:.0f} GB free for {home()}. A quota may allow less.")


def _model(name: str | None) -> Verdict:
    if not name:
        return Verdict("absent", "None is named, so questions go to the library planner. Set EARTHMAKE_MODEL for more.")
    Model(name, load_settings().agents, Journal("doctor")).probe()
    return Verdict("ok", f"{name} answers.")
