"""The user's WRF, WPS and static data: where they are, what they lack, and how their programs are started."""

import json
import mmap
import os
import re
import resource
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ....runtime.core.errors import Declined, listing

PLACES = ("wrf_dir", "wps_dir", "wps_geog")
WPS_PROGRAMS = ("geogrid", "ungrib", "metgrid")
# What runs leave in WRF's run folder. A link to one would be read as input, or written through.
_LEFT_BY_RUNS = re.compile(r"^(namelist|rsl\.|wrf|met_em|geo_em|aux|fort\.|tslist|core)|\.exe$|[._]d\d\d")
_LOAD_MODULES = 'module load "${@:2:$1}" || exit; shift $(($1 + 1)); exec "$@"'


@dataclass(frozen=True)
class Installation:
    wrf_dir: Path
    wps_dir: Path
    wps_geog: Path
    modules: tuple[str, ...] = ()

    @classmethod
    def find(cls, config: Mapping[str, Any]) -> "Installation":
        """Find it by WRF_DIR, WPS_DIR and WPS_GEOG, else by the same names in config.yaml, in either case."""
        found = {}
        for name in PLACES:
            found[name] = os.environ.get(name.upper()) or config.get(name) or config.get(name.upper())
        if unset := [name.upper() for name, path in found.items() if not path]:
            raise Declined(f"WRF was not found. Set {listing(unset)}, in the environment or in config.yaml.")
        wrf, wps, geog = (Path(str(path)).expanduser().absolute() for path in found.values())
        modules = config.get("wrf_modules") or ()
        if isinstance(modules, str):  # as `--config` gives them
            modules = modules.split()
        return cls(wrf, wps, geog, tuple(map(str, modules)))

    def program(self, name: str) -> Path:
        """Find a program in a source tree, in CMake's `install` folder within one, or in an installed tree."""
        root, variable = (self.wps_dir, "WPS_DIR") if name in WPS_PROGRAMS else (self.wrf_dir, "WRF_DIR")
        for folder in ("main", "run", "", "bin", "install/bin"):
            for path in (root / folder / f"{name}.exe", root / folder / name):
                if path.is_file() and os.access(path, os.X_OK):
                    return path
        raise Declined(f"There is no {name}.exe in {root}, which {variable} names.")

    @property
    def wps_source(self) -> Path:
        """Find the tree with WPS's tables. CMake installs none, so it may be the one around `wps_dir`."""
        if not (self.wps_dir / "ungrib").is_dir() and (self.wps_dir.parent / "ungrib").is_dir():
            return self.wps_dir.parent
        return self.wps_dir

    def wps_table(self, name: str) -> Path:
        """Find GEOGRID.TBL, METGRID.TBL or a Vtable."""
        folders = {"GEOGRID.TBL": "geogrid", "METGRID.TBL": "metgrid"}
        folder = self.wps_source / folders.get(name, "ungrib/Variable_Tables")
        for path in (folder / name, folder / f"{name}.ARW"):
            if path.is_file():
                return path
        raise Declined(f"There is no {name} in {folder}.")

    def wrf_tables(self) -> list[Path]:
        """List the files that real.exe and wrf.exe may read from the folder in which they run."""
        root = self.wrf_dir
        if self.program("wrf").is_relative_to(root / "install"):  # CMake completes the tables only there
            root /= "install"
        files = sorted(root.glob("run/*"))
        return [path for path in files if path.is_file() and not _LEFT_BY_RUNS.search(path.name)]

    def mentions(self, program: str, text: str) -> bool:
        """Tell whether a program's binary holds a text, in lower or in upper case."""
        with self.program(program).open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as code:
            return code.find(text.encode()) >= 0 or code.find(text.upper().encode()) >= 0

    def is_parallel(self) -> bool:
        """Tell an MPI build by its rsl logs. A launcher would start copies of any other, over the same files."""
        return self.mentions("wrf", "rsl.error")

    def start(self, command: Sequence[str], folder: Path, output: Path, threads: int = 1) -> int:
        """Run with the site's own libraries and the largest stack allowed, and return the exit status."""
        largest = resource.getrlimit(resource.RLIMIT_STACK)[1]
        resource.setrlimit(resource.RLIMIT_STACK, (largest, largest))
        variables = _site_variables() | {"OMP_NUM_THREADS": str(threads)}
        if len(command) == 1:  # with no launcher, MPI would take SLURM's variables as a sign of one, and abort
            variables = {name: value for name, value in variables.items() if not name.startswith(("SLURM_", "PMI"))}
        if self.modules:  # `module` is a function of a login shell
            command = ["bash", "-lc", _LOAD_MODULES, "bash", str(len(self.modules)), *self.modules, *command]
        with output.open("w") as log:
            try:
                return subprocess.call(
                    command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log
                )
            except OSError as error:
                raise Declined(f"{command[0]} could not be started: {error.strerror}.") from None


def _site_variables() -> dict[str, str]:
    """Give the variables without the job's conda environment, whose MPI and NetCDF are not those WRF was built with."""
    variables = {}
    # With no scheduler to keep runs apart, Open MPI would bind them all to the same cores.
    if "SLURM_JOB_ID" not in os.environ:
        variables["OMPI_MCA_hwloc_base_binding_policy"] = "none"
    site_path = os.environ.get("SITE_PATH", os.environ.get("PATH", ""))
    for name, value in (os.environ | {"PATH": site_path}).items():
        if kept := [part for part in value.split(os.pathsep) if not Path(part).is_relative_to(sys.prefix)]:
            variables[name] = os.pathsep.join(kept)
    allocation: dict[str, str] = json.loads(os.environ.get("SITE_SLURM", "{}"))  # kept by rules/wrf.smk
    return variables | allocation


def lacks(installation: Installation, needs: Mapping[str, Any]) -> list[str]:
    """List what is missing for an experiment: programs, tables and static data."""
    faults = []
    for name in (*WPS_PROGRAMS, "real", "wrf", *needs["wps_tables"]):
        find = installation.wps_table if name in needs["wps_tables"] else installation.program
        try:
            find(name)
        except Declined as cause:
            faults.append(str(cause))
    if faults:
        return faults
    tables = [path.name for path in installation.wrf_tables()]
    for start, scheme in needs["wrf_tables"].items():
        if not any(name.startswith(start) for name in tables):
            faults.append(f"{scheme} needs {start}, which is not in {installation.wrf_dir / 'run'}.")
    table = needs["geogrid_table"] or installation.wps_table("GEOGRID.TBL").read_text("utf-8", "replace")
    folders = static_folders(table, needs["resolutions"])
    if absent := [folder for folder in folders if not (installation.wps_geog / folder / "index").is_file()]:
        faults.append(f"These static data are missing from {installation.wps_geog} (WPS_GEOG): {listing(absent)}.")
    return faults


def static_folders(table: str, resolutions: Iterable[str]) -> list[str]:
    """List the folders that geogrid must open: for each entry, the first it has of those asked for, or its default."""
    folders = []
    for entry in re.split(r"(?m)^=====+", re.sub(r"#.*", "", table)):
        paths = dict(re.findall(r"(?:rel|abs)_path\s*=\s*([^:\s]+)\s*:\s*([^\s;]+)", entry))
        if re.search(r"optional\s*=\s*yes", entry):
            continue
        for wanted in resolutions:
            available = [name for name in (*wanted.split("+"), "default") if name in paths]
            if available:
                folders.append(paths[available[0]].rstrip("/"))
    return list(dict.fromkeys(folders))
