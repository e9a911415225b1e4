"""Test whether WRF can be run on this machine, and say what to do if not."""

import os
import shutil
import subprocess
from pathlib import Path

from ...config.settings import Settings
from ...hooks import Verdict
from ...runtime.core.errors import listing
from ..plan.site import site_settings
from ..runtime.simulation.installation import PLACES, WPS_PROGRAMS, Installation


def examine_installation(given: Settings) -> Verdict:
    settings = site_settings(given)
    if not any(os.environ.get(name.upper()) or settings.get(name) for name in PLACES):
        return Verdict("absent", "For WRF experiments, set WRF_DIR, WPS_DIR and WPS_GEOG, here or in config.yaml.")
    wrf = Installation.find(settings)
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
