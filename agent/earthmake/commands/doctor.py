"""Tests of what Earthmake needs from this machine, each with its remedy."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ..agents.journal import Journal
from ..agents.model import Model
from ..config.folders import home
from ..config.settings import Settings
from ..hooks import Verdict, every_pack
from ..runner import conda
from ..runtime.core.errors import Declined, Failed, listing

MIN_FREE_BYTES = 5 * 10**9


def examine(settings: Settings, model: str | None = None) -> Iterator[tuple[str, Verdict]]:
    """Run each test, and give its name and verdict as soon as it ends."""
    tests: dict[str, Callable[[], Verdict | None]] = {
        "conda": _conda,
        "SLURM": _slurm,
        **{pack.title: partial(pack.examine, settings) for pack in every_pack()},
        "disk": _disk,
        "model": lambda: _model(model or settings.model, settings),
    }
    for name, test in tests.items():
        try:
            if verdict := test():
                yield name, verdict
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


def _disk() -> Verdict:
    kept = home()
    while not kept.exists():  # the first run makes it
        kept = kept.parent
    advice = {kept: "Set EARTHMAKE_HOME to a folder on a large shared file system.", Path.cwd(): "Use --out elsewhere."}
    for folder, remedy in advice.items():
        if not os.access(folder, os.W_OK):
            return Verdict("problem", f"{folder} is not writable. {remedy}")
        free = shutil.disk_usage(folder).free
        if free < MIN_FREE_BYTES:
            return Verdict("problem", f"{folder} has only {free / 1e9:.1f} GB free. {remedy}")
    return Verdict("ok", f"{shutil.disk_usage(kept).free / 1e9:.0f} GB free for {home()}. A quota may allow less.")


def _model(name: str | None, settings: Settings) -> Verdict:
    if not name:
        return Verdict(
            "absent", "None is named, so questions are planned without a model. Set EARTHMAKE_MODEL for more."
        )
    Model(name, settings.agents, Journal("doctor")).probe()
    return Verdict("ok", f"{name} answers.")
