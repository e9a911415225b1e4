"""One trial: data with a planted answer, its bundle, a home of its own, and the judging of each run."""

import calendar
import json
import math
import os
import random
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

from earthmake.bundle.folder import data_roots, write_config
from earthmake.config.folders import home
from earthmake.runner import conda
from earthmake.runner.processes import end_leftovers
from earthmake.runtime.core.events import last_attempts, read_events
from earthmake.runtime.core.files import digest
from support.fields import write_run

PATIENCE = 900  # seconds, after which a run counts as hung
YEARS = range(2000, 2010)
JOBS = 4  # two that read, the findings and the report
PLAN = """format: 1
question: What was planted?
data:
  fields: {variable: tas}
  table: {variable: nao}
steps:
  air: [from: fields, area_mean, time_mean]
  nao: [from: table, time_mean]
findings: [air, nao]
"""
COMPILED = "compiled"  # a folder beside the trials
_ONE_THREAD = threading.Lock()
Found = TypeVar("Found")


class Wrong(Exception):
    """A result was wrong or lost, or a message did not name the cause."""


class Missed(Exception):
    """The fault did not strike."""


class Unavailable(Exception):
    """This machine cannot inject the fault."""


class Trial(ExitStack):
    """Only conda and its environments are shared with the user's home, through links."""

    def __init__(self, folder: Path, seed: int, draw: str) -> None:
        super().__init__()
        self.folder, self.seed, self.random = folder, seed, random.Random(draw)
        self.data, self.bundle, self.home = folder / "data", folder / "bundle", folder / "home"
        self.planted: dict[str, float] = {}
        self.logs: dict[int, Path] = {}
        self.data.mkdir(parents=True)
        self.home.mkdir()
        conda.conda_variables()
        for name in ("conda", "envs", "locks"):
            if name != "conda" or (home() / name).exists():
                (home() / name).mkdir(parents=True, exist_ok=True)
                (self.home / name).symlink_to(home() / name)
        self.inputs = {name: self.plant(name) for name in ("A", "B", "table")}

    def plant(self, name: str) -> Path:
        """Write an input with a new answer, always at the same size. Its values rise, so that each year counts."""
        if name == "table":
            start = self.random.randrange(1100, 5000) / 100
            values = [start + 1.25 * n for n in range(len(YEARS))]
            days = [365 + calendar.isleap(year) for year in YEARS]
            self.planted[name] = sum(map(math.prod, zip(values, days, strict=True))) / sum(days)
            rows = "".join(f"{year},{value:.2f}\n" for year, value in zip(YEARS, values, strict=True))
            (self.data / "station.csv").write_text(f"year,nao\n{rows}")
            return self.data / "station.csv"
        mean = self.planted[name] = self.random.uniform(270, 300)
        with _ONE_THREAD:  # as NetCDF needs
            return write_run(self.data, lambda year, *_: mean + 0.1 * (year - 2004.5), dataset=name)

    def compile(self, plan: str = PLAN, bundle: Path | None = None) -> None:
        """Trials differ in their data's values alone, so a plan is compiled once, and its bundle copied."""
        bundle, template = bundle or self.bundle, self.folder.parent / COMPILED / digest(plan)
        with _ONE_THREAD:
            if not template.exists():
                (self.folder / "plan.yaml").write_text(plan)
                self.command("compile", "plan.yaml", "--data", self.data, "--out", template)
        shutil.copytree(template, bundle)
        write_config(bundle, {"data": dict.fromkeys(data_roots(bundle), str(self.data))})

    def start(self, *arguments: object) -> subprocess.Popen[bytes]:
        """Earthmake in a process group of its own, as under a terminal."""
        variables = {name: value for name, value in os.environ.items() if name != "EARTHMAKE_MODEL"}
        variables |= {"EARTHMAKE_HOME": str(self.home), "XDG_CONFIG_HOME": str(self.folder / "no-settings")}
        command, log = [sys.executable, "-m", "earthmake", *map(str, arguments)], f"{len(self.logs)}-{arguments[0]}.log"
        with (self.folder / log).open("w") as file:
            process = subprocess.Popen(
                command, cwd=self.folder, env=variables, stdin=subprocess.DEVNULL, stdout=file, stderr=file,
                start_new_session=True,
            )  # fmt: skip
        self.logs[process.pid] = self.folder / log
        if arguments[0] == "run":
            self.callback(end_leftovers, Path(str(arguments[1])))
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def said(self, process: subprocess.Popen[bytes]) -> str:
        """All that it printed, once it has ended."""
        try:
            process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            raise Wrong(f"It hung: {process.args!r}") from None
        return self.logs[process.pid].read_text(errors="replace")

    def command(self, *arguments: object) -> str:
        said = self.said(process := self.start(*arguments))
        if process.returncode:
            raise Wrong(f"earthmake {arguments[0]} ended with status {process.returncode}:\n{said}")
        return said

    def run(self, *flags: str) -> subprocess.Popen[bytes]:
        return self.start("run", self.bundle, *flags)

    def when(self, process: subprocess.Popen[bytes], look: Callable[[], Found | None]) -> Found:
        """What `look` finds, as soon as it finds something while the process runs."""
        deadline = time.monotonic() + PATIENCE
        while process.poll() is None:
            if found := look():
                return found
            if time.monotonic() > deadline:
                raise Wrong(f"It hung: {process.args!r}")
            time.sleep(0.05)
        self.judge(process)
        raise Missed("The run ended first.")

    def some_moment(self, process: subprocess.Popen[bytes]) -> str:
        """Wait for a drawn point of the run's progress, and a little more. A clock alone would depend on the load."""
        count, delay = self.random.randrange(2 * JOBS), self.random.uniform(0, 0.6) * self.random.random()
        self.when(process, lambda: len(read_events(self.bundle)) >= count and (self.bundle / ".snakemake").exists())
        time.sleep(delay)
        return f"{delay:.2f} s after event {count}"

    def judge(self, process: subprocess.Popen[bytes], cause: str | None = None, bundle: Path | None = None) -> str:
        """A run ends with the planted findings, or with a message that matches `cause` and no wrong result."""
        said, bundle = self.said(process), bundle or self.bundle
        self.check_results(bundle, needed=process.returncode == 0)
        if process.returncode == 0:
            return "answered"
        # Only the closing words count: those are what a user reads.
        if cause is None or not re.search(cause, "\n".join(said.splitlines()[-12:])) or "Internal error" in said:
            wanted = f"the findings, or a message with {cause!r}" if cause else "the findings"
            raise Wrong(f"Expected {wanted}. It ended with status {process.returncode}:\n{said}")
        return "named the cause"

    def recover(self) -> None:
        """`earthmake run` alone gives the findings."""
        self.judge(self.run())

    def resume(self) -> None:
        """The same, and without doing again what was finished."""
        done, since = {job["rule"] for job in last_attempts(read_events(self.bundle), "finished")}, time.time()
        self.recover()
        if again := done & {event["rule"] for event in read_events(self.bundle, since)} - {"all"}:
            raise Wrong(f"Finished work was lost: {', '.join(sorted(again))}.")

    def check_results(self, bundle: Path, needed: bool) -> None:
        """Whatever lies in results/ is whole and right."""
        checks = {"findings.json": self._are_planted, "report.html": lambda text: text.rstrip().endswith("</html>")}
        for name, is_right in checks.items():
            path = bundle / "results" / name
            if path.exists() and not is_right(path.read_text()):
                raise Wrong(f"{path} is wrong. Planted: {self.planted}")
            if needed and not path.exists():
                raise Wrong(f"The run ended well, and there is no {path}.")

    def _are_planted(self, text: str) -> bool:
        expected = {("nao", "station"): self.planted["table"]}
        expected |= {("air", model): self.planted[model] for model in "AB"}
        try:
            found: dict[Any, float] = {(f["name"], f["labels"]["dataset"]): f["value"] for f in json.loads(text)}
            return found.keys() == expected.keys() and all(
                math.isclose(found[k], expected[k], rel_tol=1e-6) for k in found
            )
        except (ValueError, TypeError):
            return False
