"""Snakemake on a bundle."""

import logging
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from ..bundle import data_roots, read_manifest
from ..bundle.folder import UNSAFE_IN_BUNDLE
from ..runtime.errors import Declined, Failed, listing
from ..site.folders import UNSAFE_IN_INPUT, check_carriable, home, locked
from . import conda, costs
from .failures import explain
from .processes import MARK, end_leftovers, sole_run

log = logging.getLogger(__name__)


def run_bundle(
    bundle: Path, profile: str | None = None, flags: Sequence[str] = (), approve: costs.Approve | None = None
) -> None:
    """Run or resume. `flags` go to Snakemake as they are."""
    bundle = bundle.resolve()
    check_carriable(bundle, "a bundle", UNSAFE_IN_BUNDLE)
    _check_inputs(bundle)
    chosen = _profile(bundle, profile or "local")
    with sole_run(bundle):
        costs.settle(bundle, approve)
        _build_environments(bundle)
        started = time.time()
        if snakemake(bundle, "--profile", chosen, "--keep-going", *flags):
            raise Failed(explain(bundle, started))


def snakemake(bundle: Path, *flags: str) -> int:
    command = [sys.executable, "-P", "-m", "snakemake", "--logger", "earthmake", "--rerun-incomplete"]
    command += ["--workflow-profile", "none", "--conda-prefix", str(conda.environments()), "--use-conda", *flags]
    variables = {**os.environ, **conda.conda_variables(), MARK: str(bundle), "XDG_CACHE_HOME": str(home() / "cache")}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # else every job compiles its libraries anew
    process = subprocess.Popen(command, cwd=bundle, env=variables, stdin=subprocess.DEVNULL, stdout=2)
    try:
        return process.wait()
    except KeyboardInterrupt:  # on a terminal Snakemake got the signal too, and is cancelling its jobs
        try:
            process.wait(timeout=20)
        except subprocess.TimeoutExpired:
            process.kill()
        raise
    finally:
        if process.returncode:
            end_leftovers(bundle)


def _build_environments(bundle: Path) -> None:
    """Under a lock, since Snakemake deletes an environment that another run is still building."""

    def missing() -> list[str]:
        return [file.stem for file in sorted((bundle / "envs").glob("*.yaml")) if not conda.built(file)]

    if not missing():
        return
    with locked(home() / "locks" / "envs", lambda: log.info("Waiting for another run to build its environments.")):
        if names := missing():
            conda.conda_variables()
            log.info("Building the conda environment %s, once for all bundles. It takes a few minutes.", listing(names))
            if snakemake(bundle, "--cores", "1", "--conda-create-envs-only", "--forceall"):
                raise Failed("The conda environments could not be built, for the reason above.")


def _check_inputs(bundle: Path) -> None:
    manifest, roots = read_manifest(bundle), data_roots(bundle)
    items = [item for source in manifest["sources"].values() for item in source["items"]]
    files = [(root, path) for item in items for listed in item["files"].values() for root, path in listed if root]
    if unset := {root for root, _ in files} - roots.keys():
        raise Declined(f"{bundle / 'config.yaml'} does not say where the data named {listing(sorted(unset))} are.")
    for root in roots.values():
        check_carriable(root, "the data", UNSAFE_IN_INPUT)
    if absent := [roots[root] / path for root, path in files if not (roots[root] / path).exists()]:
        raise Declined(f"Input files are missing: {listing(absent, 3)}. Set `data` in {bundle / 'config.yaml'}.")


def _profile(bundle: Path, name: str) -> str:
    """One of the bundle's profiles, a folder, or a name for Snakemake to look up."""
    return next((str(path.resolve()) for path in (bundle / "profiles" / name, Path(name)) if path.is_dir()), name)
