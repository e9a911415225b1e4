"""ESMValTool and CDO, each with its default settings."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np

from earthmake.config import yamlfile

from .measure import CORES, Cost, kept, timed

NAMES = "{short_name}_{mip}_{dataset}_{exp}_{ensemble}_{grid}*.nc"


def program(name: str) -> Path:
    prefix, definition = kept("rivals"), Path(__file__).with_name("rivals.yaml")
    if not (prefix / "bin" / "esmvaltool").exists():
        print("  Installing ESMValTool's command and CDO, once.")
        shutil.rmtree(prefix, ignore_errors=True)
        prefix.parent.mkdir(parents=True, exist_ok=True)
        timed(["conda", "env", "create", "--prefix", prefix, "--file", definition], prefix.parent)
        timed([prefix / "bin" / "python", "-c", "import esmvalcore._recipe.recipe"], prefix.parent)
    return prefix / "bin" / name


def esmvaltool(
    folder: Path, files: Iterable[Path], variable: str, period: str, preprocessor: dict[str, Any]
) -> tuple[Cost, dict[str, np.ndarray]]:
    """A recipe with one preprocessor and no diagnostic script, on links to these files. Gives each model's series."""
    shutil.rmtree(folder, ignore_errors=True)
    for name in ("data", "config"):
        (folder / name).mkdir(parents=True)
    runs = set()
    for path in files:
        (folder / "data" / path.name).symlink_to(path)
        runs.add(tuple(path.name.split("_")[2:6]))
    source = {"rootpath": str(folder / "data"), "dirname_template": "", "filename_template": NAMES}
    config = {
        "projects": {"CMIP6": {"data": {"local": {"type": "esmvalcore.io.local.LocalDataSource", **source}}}},
        "output_dir": str(folder / "output"),
        "remove_preproc_dir": False,
    }
    facets = {"project": "CMIP6", "mip": "Amon", "timerange": period, "preprocessor": "series"}
    recipe = {
        "documentation": {"title": "Benchmark", "description": "Benchmark", "authors": ["unmaintained"]},
        "datasets": [dict(zip(("dataset", "exp", "ensemble", "grid"), run, strict=True)) for run in sorted(runs)],
        "preprocessors": {"series": preprocessor},
        "diagnostics": {"series": {"variables": {variable: facets}, "scripts": None}},
    }
    (folder / "config" / "config.yml").write_text(yamlfile.dump(config))
    (folder / "recipe.yml").write_text(yamlfile.dump(recipe))
    cost = timed([program("esmvaltool"), "run", "recipe.yml"], folder, ESMVALTOOL_CONFIG_DIR=str(folder / "config"))
    made = folder.glob(f"output/*/preproc/series/{variable}/*.nc")
    return cost, {path.name.split("_")[1]: series(path, variable) for path in made}


def cdo(folder: Path, files: list[Path], operators: str, variable: str) -> tuple[Cost, dict[str, np.ndarray]]:
    """One process a file, as many at a time as there are cores."""
    folder.mkdir()
    (folder / "files").write_text("".join(f"{path}\0{path.name}\0" for path in files))
    each = ["xargs", "-0", "-a", "files", "-n", 2, "-P", CORES]
    cost = timed([*each, program("cdo"), "-s", *operators.split()], folder)
    return cost, {path.name.split("_")[2]: series(folder / path.name, variable) for path in files}


def series(path: Path, variable: str) -> np.ndarray:
    with netCDF4.Dataset(path) as file:
        return np.ma.filled(file[variable][:].astype(float), np.nan).ravel()
