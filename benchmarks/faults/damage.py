"""Faults on disk: no space, changed inputs, and damage to what Earthmake keeps."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from earthmake.catalog.index import STABLE_AFTER_NS
from earthmake.config.folders import home

from .signals import below, kill
from .trial import Missed, Trial, Unavailable, Wrong

NO_SPACE = "No space left on device"


def full_bundle(trial: Trial) -> str:
    """The bundle's disk fills at some moment, but for a few pages."""
    disk = _small_disk(trial, trial.folder / "disk")
    trial.bundle = disk / "bundle"
    trial.compile()
    moment = trial.some_moment(run := trial.run())
    left = _fill(disk, trial.random.randrange(12))
    if trial.judge(run, NO_SPACE) == "answered":
        raise Missed("The space was enough.")
    outcome = trial.judge(trial.run(), NO_SPACE) if trial.seed % 2 else "was not tried"
    (disk / "filler").unlink()
    trial.recover()
    return f"{left} bytes left, {moment}; a second run on the full disk {outcome}"


def full_cache(trial: Trial) -> str:
    """The cache's disk has too little room from the start. A second bundle then takes what the first left in it."""
    disk = _small_disk(trial, trial.home / "cache")
    trial.compile()
    left = _fill(disk, trial.random.randrange(8))
    outcome = trial.judge(trial.run(), NO_SPACE)
    if len(_entries(trial)) == len(trial.inputs):
        raise Missed("The space was enough.")
    (disk / "filler").unlink()
    _second_bundle(trial)
    return f"{left} bytes left: it {outcome}"


def input_replaced(trial: Trial) -> str:
    trial.compile()
    trial.recover()
    name = trial.random.choice(list(trial.inputs))
    how = ("equal size and time", "older", "newer", "older, with Snakemake's records lost")[trial.seed % 4]
    before = trial.inputs[name].stat()
    path = trial.plant(name)
    if how != "newer":
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns - 10**17 * how.startswith("older")))
    if "lost" in how:  # as for a SLURM job that outlives its controller
        shutil.rmtree(trial.bundle / ".snakemake" / "metadata")
    if path.stat().st_size != before.st_size:
        raise Missed("The size differs.")
    trial.recover()
    return f"{path.name}: {how}"


def input_truncated(trial: Trial) -> str:
    """NetCDF anywhere; a table anywhere, at the end of a line, or in its last number."""
    trial.compile()
    trial.recover()
    path = trial.inputs[("A", "table", "B", "table", "table")[trial.seed % 5]]
    whole = path.read_bytes()
    line_ends = [match.end() for match in re.finditer(b"\n", whole)][3:-1]
    cuts = {3: line_ends, 4: [len(whole) - 5]}.get(trial.seed % 5) or range(len(whole) - 5)
    os.truncate(path, size := trial.random.choice(cuts))
    outcome = trial.judge(trial.run(), re.escape(path.name))
    return f"{path.name} at {size} of {len(whole)} bytes: it {outcome}"


def environment(trial: Trial) -> str:
    """An install that is killed, an environment that has lost files, or a conda that has."""
    return (_install_killed, _environment_purged, _conda_purged)[trial.seed % 3](trial)


def _install_killed(trial: Trial) -> str:
    """Each second time conda itself survives, and another bundle is the next to run."""
    envs = _own_folder(trial, "envs")
    trial.compile()
    run, count = trial.run(), trial.random.randrange(1, 60)
    trial.when(run, lambda: len(list(envs.glob("*/lib/lib*.so"))) >= count or time.sleep(0.1))
    survives = trial.seed % 2
    kill(psutil.Process(run.pid), *below(run, "-m snakemake" if survives else ""))
    run.wait()
    if any(envs.glob("*.env_setup_done")):
        raise Missed("The install had ended.")
    _second_bundle(trial) if survives else trial.recover()
    return f"killed at {count} libraries{', with conda left running' * survives}"


def _environment_purged(trial: Trial) -> str:
    envs = _own_folder(trial, "envs")
    trial.compile()
    trial.command("prepare", trial.bundle)
    (folder,) = (path for path in envs.iterdir() if path.is_dir())
    lost = _purge(trial, folder, ["numpy/_core/_multiarray_umath*.so", "netCDF4/_netCDF4*.so", "xarray/core/common.py"])
    trial.recover()
    return f"the environment lost {lost}"


def _conda_purged(trial: Trial) -> str:
    if not (trial.home / "conda").exists():
        raise Unavailable("This machine uses a conda of the user's own.")
    trial.compile()
    trial.command("prepare", trial.bundle)  # so that the shared environment is never built from the private conda
    folder = _own_folder(trial, "conda")
    (trial.home / "cache").mkdir(exist_ok=True)
    for name in ("packages", "repodata"):
        (trial.home / "cache" / name).symlink_to(home() / "cache" / name)
    trial.command("prepare", trial.bundle)
    lost = _purge(trial, folder, ["conda/base/context.py", "conda/cli/main.py", "conda/common/configuration.py"])
    trial.recover()
    return f"conda lost {lost}"


def _own_folder(trial: Trial, name: str) -> Path:
    (trial.home / name).unlink()
    (trial.home / name).mkdir()
    (trial.home / "locks").unlink()
    return trial.home / name


def _purge(trial: Trial, folder: Path, vital: Sequence[str]) -> str:
    """Remove a vital file and some others, as a scratch disk's purge does. None is written to: they are hard links."""
    first = next(folder.glob(f"lib/python3*/site-packages/{trial.random.choice(vital)}"))
    others = trial.random.sample(sorted(folder.rglob("*.py")), trial.random.randrange(200))
    for path in (first, *others):
        path.unlink(missing_ok=True)
    return f"{first.name} and {len(others)} more files"


def cache(trial: Trial) -> str:
    trial.compile()
    trial.command("run", trial.bundle, "--until", "compute_air", "compute_nao")
    if not _entries(trial):
        raise Missed("The cache is empty.")
    how = list(HARMS)[trial.seed % len(HARMS)]
    results = [entry / "0" for entry in _entries(trial)]
    rest = [path for path in sorted((trial.home / "cache").rglob("*")) if path.is_file() and path not in results]
    for path in [*results, *trial.random.sample(rest, len(rest) // 2)]:
        _harm(trial, path, how)
    _second_bundle(trial)
    return f"files were {how}"


def index(trial: Trial) -> str:
    """The index of the data, which an edited plan is compiled from, and that of the library."""
    (trial.folder / "note.md").write_text("# Monsoon\n\nOn the monsoon.\n")
    trial.command("library", "add", "note.md")
    trial.command("library", "search", "monsoon")
    time.sleep(max(trial.inputs["table"].stat().st_ctime + STABLE_AFTER_NS / 1e9 - time.time(), 0))
    trial.compile()
    trial.command("data", "--data", trial.data)
    of_data = list((trial.home / "index").glob("*.index"))
    of_library = sorted(path for path in (trial.home / "index").glob("library-*/**/*") if path.is_file())
    if not (of_data and of_library):
        raise Missed("There is no index.")
    how = list(HARMS)[trial.seed % len(HARMS)]
    for path in [*of_data, *trial.random.sample(of_library, trial.random.randint(1, len(of_library)))]:
        _harm(trial, path, how)
    with (trial.bundle / "plan.yaml").open("a") as plan:
        plan.write("assumptions: [The plan was edited.]\n")
    trial.recover()
    if "monsoon-" not in trial.command("library", "search", "monsoon"):
        raise Wrong("The library's entry is no longer found.")
    return f"files were {how}"


def _altered(trial: Trial, content: bytes) -> bytes:
    """The worst damage leaves a file readable: another planted number, a model's file misnamed, or one byte off."""
    if b'_A_historical_r1i1p1f1_gn_200001-200912.nc"' in content:
        return content.replace(b"tas_Amon_A", b"tos_Amon_A")
    eights = range(len(content) - 7)
    numbers = ((n, memoryview(content[n : n + 8]).cast("d")[0]) for n in eights)
    planted = (n + 6 for n, number in numbers if any(abs(number - p) < 1e-3 for p in trial.planted.values()))
    place = next(planted, trial.random.randrange(len(content) or 1))
    return content[:place] + bytes(byte ^ 1 for byte in content[place : place + 1]) + content[place + 1 :]


HARMS = {
    "altered": _altered,
    "cut short": lambda trial, content: content[: trial.random.randrange(len(content) or 1)],
    "overwritten": lambda trial, content: trial.random.randbytes(len(content)),
    "emptied": lambda trial, content: b"",
    "removed": None,
}


def _harm(trial: Trial, path: Path, how: str) -> None:
    content = path.read_bytes()
    path.unlink()
    if harm := HARMS[how]:
        path.write_bytes(harm(trial, content))


def _entries(trial: Trial) -> list[Path]:
    return sorted((trial.home / "cache" / "results").glob("[!.]*"))


def _second_bundle(trial: Trial) -> None:
    trial.bundle = trial.folder / "second"
    trial.compile()
    trial.recover()


def _small_disk(trial: Trial, folder: Path) -> Path:
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True, check=False).returncode:
        raise Unavailable("A small file system cannot be mounted. That needs root.")
    trial.callback(subprocess.run, ["umount", "--lazy", folder], check=True)
    return folder


def _fill(disk: Path, pages: int) -> int:
    """Fill a disk but for some pages, and return their bytes."""
    with (disk / "filler").open("wb", buffering=0) as filler:
        with suppress(OSError):
            while True:
                filler.write(bytes(2**20))
        filler.truncate(filler.tell() - pages * 4096)
    return pages * 4096
