"""WRF's entries in config.yaml."""

from pathlib import Path

from pydantic import Field

from ..config.settings import PackSettings


class WrfSettings(PackSettings):
    name = "wrf"

    wrf_dir: Path | None = Field(None, description="WRF's folder, unless WRF_DIR is set.")
    wps_dir: Path | None = Field(None, description="WPS's folder, unless WPS_DIR is set.")
    wps_geog: Path | None = Field(None, description="WPS's static data, unless WPS_GEOG is set.")
    wrf_modules: list[str] = Field([], description="The site's modules, loaded before each program of WPS and WRF.")
    wrf_launcher: str | None = Field(None, description="What starts MPI ranks, unless the profile says: mpirun.")
    wrf_ranks: int | None = Field(None, ge=1, description="MPI ranks of wrf.exe, unless the plan or profile says.")
