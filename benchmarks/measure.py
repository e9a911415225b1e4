"""Time and memory of a command, and the commands that every benchmark shares."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

from earthmake.config.folders import home
from earthmake.runner import conda

CORES = len(os.sched_getaffinity(0))
SHARED = Path(os.environ.get("EARTHMAKE_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
EARTHMAKE = [sys.executable, "-m", "earthmake"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the most that all its processes held at one time, with shared pages counted once
    job_megabytes: float = 0  # of those, the most that Snakemake's scripts held

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


class Row(NamedTuple):
    what: str
    value: float
    limit: float | None = None

    def __str__(self) -> str:
        if self.limit is None:
            return f"{self.what}: {self.value:.3g}"
        return f"{self.what}: {self.value:.3g}, {'OVER' if self.missed else 'within'} the limit of {self.limit:.3g}"

    @property
    def missed(self) -> bool:
        return self.limit is not None and bool(self.value > self.limit)


def kept(name: str) -> Path:
    """A folder for what takes long to make."""
    return home() / "benchmarks" / name


def timed(command: list[Any], folder: Path, status: int = 0, **variables: str) -> Cost:
    """Run a command that must end with this status. No model is asked."""
    variables = {**os.environ, **conda.conda_variables(), "EARTHMAKE_MODEL": "", **variables}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    log, ended = folder / ".benchmark.log", threading.Event()
    in_all, in_jobs = [0], [0]
    with log.open("w") as output:
        start = time.monotonic()
        process = subprocess.Popen(list(map(str, command)), cwd=folder, env=variables, stdout=output, stderr=output)

    def watch() -> None:
        while not ended.wait(0.25):
            with suppress(psutil.Error, IndexError):
                first = psutil.Process(process.pid)
                held = {each: each.memory_full_info().pss for each in (first, *first.children(recursive=True))}
                in_all.append(sum(held.values()))
                in_jobs.append(sum(size for each, size in held.items() if ".snakemake/scripts" in each.cmdline()[-1]))

    threading.Thread(target=watch, daemon=True).start()
    process.wait()
    seconds = time.monotonic() - start
    ended.set()
    if process.returncode != status:
        raise RuntimeError(f"{command} failed:\n{log.read_text()[-3000:]}")
    return Cost(seconds, max(in_all) / 1e6, max(in_jobs) / 1e6)


def snakemake(bundle: Path, *flags: str) -> Cost:
    """Plain Snakemake, which has no cache."""
    shared = ["--use-conda", "--conda-prefix", conda.environments(), "--cores", CORES]
    return timed([sys.executable, "-m", "snakemake", *flags, *shared], bundle)


def run(bundle: Path, target: str) -> Cost:
    """Make one file as a user does, with `earthmake run`. Forcing the jobs turns the cache off."""
    return timed([*EARTHMAKE, "run", bundle, "--forceall", target], bundle)


def compiled(plan: str, data: Path, bundle: Path) -> Path:
    """A new bundle with its environments built."""
    shutil.rmtree(bundle, ignore_errors=True)
    bundle.with_suffix(".yaml").write_text(plan)
    timed([*EARTHMAKE, "compile", bundle.with_suffix(".yaml"), "--data", data, "--out", bundle], bundle.parent)
    timed([*EARTHMAKE, "prepare", bundle], bundle.parent)
    return bundle


def findings(bundle: Path, name: str) -> list[dict[str, Any]]:
    return [found for found in json.loads((bundle / "results/findings.json").read_text()) if found["name"] == name]


def agree(what: str, ours: Any, theirs: Any, within: float) -> None:
    """Times are compared only where the results are the same."""
    apart = np.max([abs(one - other) for one, other in zip(ours, theirs, strict=True)])
    print(f"  {what} differ by at most {apart:.2g}")
    if not apart <= within:
        raise RuntimeError(f"{what} differ by more than {within}")
