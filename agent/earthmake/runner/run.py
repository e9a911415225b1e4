"""Snakemake on a bundle."""

import logging
import os
import re
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..bundle import data_roots, read_manifest
from ..bundle.folder import UNSAFE_IN_BUNDLE
from ..bundle.staleness import missing_inputs, note_remote_states
from ..config.folders import UNSAFE_IN_INPUT, check_carriable, home
from ..runtime.core.errors import Declined, Failed, listing
from ..runtime.core.files import locked
from ..runtime.job import cache
from . import conda, costs, quick_conda, remains, slurm
from .failures import explain, full_disks
from .launcher import launch
from .processes import BUILD_MARK, MARK, end_leftovers, sole_run, stop
from .profiles import find_profile, read_profile

log = logging.getLogger(__name__)


def run_bundle(
    bundle: Path,
    profile: str | None = None,
    flags: Sequence[str] = (),
    approve: costs.Approve | None = None,
    cached: bool = True,
) -> None:
    """Run or resume. `flags` go to Snakemake as they are."""
    with _ready(bundle, approve) as bundle:
        chosen = find_profile(bundle, profile or "local")
        if read_profile(chosen).get("executor") == "slurm" or {"slurm", "--executor=slurm"} & set(flags):
            slurm.mark_used(bundle)
        forced = any(flag.startswith(("--force", "-f", "-F", "-R")) for flag in flags)
        _must_finish(bundle, "--profile", chosen, "--keep-going", *flags, cached=cached and not forced)


def run_from_reduced(bundle: Path, approve: costs.Approve | None) -> None:
    """Make the findings from the reduced data in work/, with no rule that reads or makes raw data."""
    manifest = read_manifest(bundle)
    allowed, environments = ["all", "write_findings", "write_report"], {"core"}
    if manifest["hypothesis"]:
        allowed.append("write_verdict")
    for name, rule in manifest["rules"].items():
        if not rule["sources"]:
            allowed.append(name)
            environments.add(rule["env"])
    allowed += [f"test_{name}" for name, step in manifest["script_steps"].items() if step["test"]]

    costs.require_agreement(bundle, approve, only="scripts")
    build_environments(bundle, environments, ["--allowed-rules", *allowed])
    last = [name for name in last_rules_with_numbers(manifest) if name in allowed]
    _must_finish(bundle, "--cores", "all", "--until", *last, "--allowed-rules", *allowed)


def last_rules_with_numbers(manifest: dict[str, Any]) -> list[str]:
    """List the rules up to which all values are made, also those that only a figure needs.

    None of them leads to another, since `snakemake --until` starts no job after one that it was given.
    """
    computing = {name: rule for name, rule in manifest["rules"].items() if not rule["draws"]}
    used = {finding["name"] for finding in manifest["findings"]}
    for rule in computing.values():
        used.update(rule["reads"])
    return ["write_findings", *(name for name, rule in computing.items() if used.isdisjoint(rule["outputs"]))]


def prepare_scripts(bundle: Path, approve: costs.Approve | None) -> None:
    """Get the agreement and the environments that the script steps need, and run nothing."""
    costs.require_agreement(bundle, approve, only="scripts")
    build_environments(bundle.resolve())


def prepare_bundle(bundle: Path, approve: costs.Approve | None = None) -> None:
    """Do all that needs a network: conda, the environments, and the rules named fetch_*."""
    with _ready(bundle, approve) as bundle:
        conda.conda_variables()  # which installs conda if there is none
        fetching = []
        for path in sorted((bundle / "rules").glob("*.smk")):
            fetching += re.findall(r"(?m)^\s*rule (fetch\w*):", path.read_text("utf-8"))
        if fetching:
            _must_finish(bundle, "--cores", "2", "--keep-going", "--until", *fetching)


def submit_bundle(
    bundle: Path, profile: str | None, flags: Sequence[str], approve: costs.Approve | None, minutes: int
) -> str:
    """Prepare here, where there is a network, and queue the controller. Returns its job's id."""
    bundle = bundle.resolve()
    read_manifest(bundle)
    slurm.mark_used(bundle)
    prepare_bundle(bundle, approve)
    chosen = find_profile(bundle, profile or "slurm")
    return slurm.submit(bundle, ["--profile", chosen, *flags], read_profile(chosen), minutes)


@contextmanager
def _ready(bundle: Path, approve: costs.Approve | None) -> Iterator[Path]:
    """Give the bundle's full path, with nothing else running in it, its costs agreed and its environments built."""
    bundle = bundle.resolve()
    check_carriable(bundle, "a bundle", UNSAFE_IN_BUNDLE)
    _check_inputs(bundle)
    slurm.no_controller(bundle)
    with sole_run(bundle):
        slurm.drain_queue(bundle)
        remains.remove_drafts(bundle)
        remains.outdate_unrecorded(bundle)
        costs.require_agreement(bundle, approve)
        build_environments(bundle)
        yield bundle


def _must_finish(bundle: Path, *flags: str, cached: bool = False) -> None:
    """Run Snakemake, and once more if a failure may come from an environment that has lost files."""
    started, status = time.time(), snakemake(bundle, *flags, cached=cached)
    if status and (damaged := conda.discard_damaged(bundle)):
        build_environments(bundle, damaged)
        started, status = time.time(), snakemake(bundle, *flags, cached=cached)
    if status:
        raise Failed(explain(bundle, started, status))


def snakemake(bundle: Path, *flags: str, cached: bool = False) -> int:
    """Run Snakemake in a bundle, and return its exit status. With `cached`, jobs share results between bundles."""
    usual = ["--logger", "earthmake", "--rerun-incomplete", "--workflow-profile", "none"]
    usual += ["--conda-prefix", str(conda.environments()), "--use-conda"]
    builds = "--conda-create-envs-only" in flags
    variables = os.environ | (conda.conda_variables() if builds else quick_conda.variables())
    variables[MARK] = str(bundle)
    variables["XDG_CACHE_HOME"] = str(home() / "cache")
    variables["MPLCONFIGDIR"] = str(home() / "cache" / "matplotlib")  # the user's home may be read-only
    variables[cache.VARIABLE] = str(home() / "cache" / "results") if cached else ""
    variables[BUILD_MARK] = str(conda.environments()) if builds else ""
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # else every job compiles its libraries anew
    process = launch([*usual, *flags], bundle.absolute(), variables, fresh=builds)
    try:
        return process.wait()
    except KeyboardInterrupt:
        stop(bundle, process)
        raise
    finally:
        if process.wait():
            end_leftovers(bundle)


def build_environments(bundle: Path, only: Collection[str] = (), flags: Sequence[str] = ()) -> None:
    """Build those that are missing, under a lock, since Snakemake deletes one that another run is still building."""

    def missing() -> list[str]:
        unbuilt = [name for name, folder in conda.folders_of(bundle).items() if folder is None]
        return [name for name in unbuilt if not only or name in only]

    if not missing():
        return
    with locked(home() / "locks" / "envs", lambda: log.info("Waiting for another run to build its environments.")):
        end_leftovers(conda.environments(), BUILD_MARK)  # a killed run's conda may still be writing
        conda.discard_damaged(bundle)
        if names := missing():
            conda.conda_variables()
            log.info("Building the conda environment %s, once for all bundles. It takes a few minutes.", listing(names))
            if snakemake(bundle, "--cores", "1", "--conda-create-envs-only", "--forceall", *flags):
                causes = ["The conda environments could not be built, for the reason above.", *full_disks(bundle)]
                raise Failed("\n".join(causes))
            for name in names:
                conda.take_inventory(bundle / "envs" / f"{name}.yaml")


def _check_inputs(bundle: Path) -> None:
    for root in data_roots(bundle).values():
        check_carriable(root, "the data", UNSAFE_IN_INPUT)
    if absent := missing_inputs(bundle):
        raise Declined(f"Input files are missing: {listing(absent, 3)}. Set `data` in {bundle / 'config.yaml'}.")
    note_remote_states(bundle)
