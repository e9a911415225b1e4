"""A run's files through ESMValCore's fixes and CMOR checks, into a folder that says what was done."""

import inspect
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...core import notes
from ...core.errors import Declined, listing
from ...core.workers import side_by_side
from ..folders import listed

STAGES = ("fix_file", "fix_metadata", "fix_data")


def fix_runs(runs: dict[str, tuple[list[str], dict[str, str]]], output: str, workers: int) -> None:
    """Fix each run, given by its files and facets, into a folder of its name."""
    import dask
    import esmvalcore.preprocessor  # noqa: F401  # once, and not in each worker

    with dask.config.set(scheduler="synchronous"):
        side_by_side(lambda name: fix_run(*runs[name], f"{output}/{name}"), list(runs), workers)


def fix_run(paths: Sequence[str], facets: dict[str, str], output: str) -> None:
    """Write fixed copies of files. `facets` are ESMValCore's: project, dataset, mip, short_name and frequency."""
    import esmvalcore.config  # which loads the CMOR tables
    import iris
    from esmvalcore.cmor.table import get_var_info

    if get_var_info(facets["project"], facets["mip"], facets["short_name"]) is None:
        raise Declined(f"The CMOR table {facets['mip']} has no {facets['short_name']}. Set `fixes: none`.")
    folder = Path(output)
    faults: dict[str, None] = {}
    folder.mkdir(parents=True, exist_ok=True)
    iris.FUTURE.save_split_attrs = True
    for number, path in enumerate(listed(paths)):
        try:
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                cube, found = _fixed(path, facets, Path(scratch))
                iris.save(_without_mesh(cube), folder / f"{number:04}_{path.name}")
        except Exception as error:  # a fix assumes the file as published, and may fail in any way on another
            raise Declined(
                f"ESMValCore could not fix {path}: {type(error).__name__}: {error} "
                "Set `fixes: none` to read it as it is, or `exclude` the model."
            ) from error
        faults |= dict.fromkeys(found)
    by = f"ESMValCore {esmvalcore.__version__}"
    report: list[tuple[notes.Level, str]] = [("repair", f"{by} applied its fix {fix}") for fix in _published(facets)]
    report.append(("note", f"{facets['short_name']} went through the generic fixes and the CMOR checks of {by}."))
    if faults:
        report.append(("warning", f"{facets['short_name']} fails CMOR checks: {listing(faults, 6)}."))
    (folder / notes.FILE).write_text(json.dumps(report), "utf-8")


def _fixed(path: Path, facets: dict[str, str], scratch: Path) -> tuple[Any, list[str]]:
    """Take the steps of ESMValCore's own loading, in its order. A failed check is reported and stops nothing."""
    from esmvalcore import preprocessor
    from esmvalcore.cmor._fixes.common import OceanFixGrid
    from esmvalcore.cmor.check import CMORCheckError
    from iris import NameConstraint

    faults: list[str] = []

    def check(step: Any, cube: Any) -> None:
        try:
            step(cube, facets["project"], facets["mip"], facets["short_name"], frequency=facets["frequency"])
        except CMORCheckError as error:
            lines = str(error).partition("in cube:")[0].splitlines()[1:]
            faults.extend(line.strip().rstrip(".") for line in lines if line.strip())

    source = preprocessor.fix_file(path, output_dir=scratch, **facets)
    (cube,) = preprocessor.fix_metadata(preprocessor.load(source), **facets)
    if any(isinstance(fix, OceanFixGrid) for fix in _fixes_of_model(facets)):
        _restore_corners(cube, preprocessor.load(source).extract_cube(NameConstraint(var_name=facets["short_name"])))
    check(preprocessor.cmor_check_metadata, cube)
    cube = preprocessor.fix_data(cube, **facets)
    check(preprocessor.cmor_check_data, cube)
    return cube, faults


def _restore_corners(cube: Any, original: Any) -> None:
    """Put back the file's own corners, which OceanFixGrid interpolates straight across the cut in longitude.

    The cells there would get huge areas, with which the global mean SST of FGOALS-f3-L is off by 2.3 K.
    """
    for name in ("latitude", "longitude"):
        if cube.coord(name).ndim == 2:
            stored = [coordinate for coordinate in original.coords(name) if coordinate.ndim == 2]
            cube.coord(name).bounds = stored[0].bounds if stored else None


def _fixes_of_model(facets: dict[str, str]) -> list[Any]:
    """List the model's fixes, without the generic one that comes last."""
    from esmvalcore.cmor.fix import Fix

    return list(Fix.get_fixes(facets["project"], facets["dataset"], facets["mip"], facets["short_name"]))[:-1]


def _published(facets: dict[str, str]) -> list[str]:
    """Name each of the model's fixes, with the first line of what it says it does."""
    from esmvalcore.cmor.fix import Fix

    described = []
    for fix in _fixes_of_model(facets):
        summaries = []
        for stage in STAGES:
            method = getattr(type(fix), stage)
            if method is not getattr(Fix, stage):
                docstring = inspect.getdoc(method) or ""
                summaries.append(docstring.partition("\n")[0].replace("`", ""))
        module = type(fix).__module__.rpartition(".")[2]
        described.append(f"{module}.{type(fix).__name__}: {' '.join(summaries)}")
    return described


def _without_mesh(cube: Any) -> Any:
    """Rewrite a UGRID mesh as plain coordinates with corners, which the reader knows."""
    from iris.coords import AuxCoord

    for coordinate in cube.coords(mesh_coords=True):
        dims = cube.coord_dims(coordinate)
        plain = AuxCoord(coordinate.points, coordinate.standard_name, units=coordinate.units, bounds=coordinate.bounds)
        cube.remove_coord(coordinate)
        cube.add_aux_coord(plain, dims)
    return cube
