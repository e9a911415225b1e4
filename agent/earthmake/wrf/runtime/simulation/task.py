"""One job's folder: made afresh, filled with links, and never touched again once it has finished.

Snakemake deletes a job's outputs before it runs the job again, and does so for causes as slight as a new conda
environment. So the only declared output is `done.json`, a copy of the record that a finished folder keeps.
"""

import json
import os
import re
import shlex
import shutil
import time
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, wraps
from pathlib import Path
from typing import Any

from ....runtime.core.errors import Declined
from ....runtime.core.files import checksum, digest, make_durable, write_text
from .installation import WPS_PROGRAMS, Installation
from .records import RECORD, Record, files_in, fingerprints, read_json, verified

_COMPLAINT = re.compile(r"error|fatal|mismatch|SIGSEGV|not found|problem opening|does not contain", re.IGNORECASE)


class Task:
    def __init__(self, snakemake: Any) -> None:
        self.snakemake = snakemake
        self.folder = Path(snakemake.output.done).parent
        self.setup = self.folder.parent  # holds what the compiler wrote: job.json, a namelist and any own tables
        self.job = read_json(self.setup / "job.json")
        self.kept_logs = Path(snakemake.log[0]).with_suffix("")
        self.earlier = [Path(path).parent for path in snakemake.input.get("earlier", ())]

    @cached_property
    def installation(self) -> Installation:
        return Installation.find(self.snakemake.config)

    def check_setup(self) -> None:
        """Decline a namelist or table that is not the compiler's, since the report describes the plan."""
        compiled: dict[str, str] = {}
        for source in read_json("manifest.json")["sources"].values():
            compiled |= source["details"].get("wrf_jobs", {}).get(self.setup.as_posix(), {}).get("checksums", {})
        for name, expected in compiled.items():
            if checksum(self.setup / name) != expected:
                raise Declined(
                    f"{self.setup / name} was edited by hand. Undo the edit, and change plan.yaml instead: "
                    "`namelist` sets any entry, and `tables` replaces any table."
                )

    def made_from(self) -> str:
        """Give a checksum of this job's own files and of those of all jobs before it."""
        setup = [checksum(self.setup / name) for name in ("job.json", *self.job["files"])]
        earlier = [read_json(folder / "done.json")["made_from"] for folder in self.earlier]
        return digest(" ".join(setup + earlier))

    def take(self, folder: Path, *patterns: str) -> list[Path]:
        """Link the files that an earlier job made, if they are still as it left them. Returns the links."""
        paths = verified(files_in(folder, *patterns))
        self.link(paths)
        return [self.folder / path.name for path in paths]

    def link(self, paths: Iterable[Path], name: str | None = None) -> None:
        """Link files into the folder. Links within the bundle are relative, so that it can be moved."""
        for path in paths:
            link = self.folder / (name or path.name)
            link.unlink(missing_ok=True)
            link.symlink_to(path if path.is_absolute() else os.path.relpath(path, self.folder))

    def write_namelist(self, **groups: Mapping[str, Any]) -> None:
        """Link the own tables, and write the namelist with the entries that only this job knows."""
        for name in self.job["files"]:
            if not name.startswith("namelist."):
                self.link([self.setup / name])
                continue
            text = (self.setup / name).read_text("utf-8")
            for group, entries in groups.items():
                text = re.sub(rf"(?m)^\s*({'|'.join(entries)}) =.*\n", "", text)
                lines = "".join(f"    {key} = {_fortran(value)}\n" for key, value in entries.items())
                text = text.replace(f"&{group}\n", f"&{group}\n{lines}")
            (self.folder / name).write_text(text, "utf-8")

    def run(self, program: str, ranks: int = 1) -> float:
        """Run a program to its own line of success, since WPS exits with 0 after an error. Returns the seconds."""
        command = [str(self.installation.program(program))]
        threads = self.snakemake.resources.get("cpus_per_task", 1)
        if ranks > 1:
            launcher = shlex.split(self.snakemake.resources.get("mpi") or "mpirun")
            command = [*launcher, "-n", str(ranks), *command]
        else:  # The job's `threads` count its ranks. They are OpenMP's only where one process has them all.
            threads = max(threads, self.snakemake.threads)
        print(f"{shlex.join(command)} in {self.folder}", flush=True)
        started = time.monotonic()
        status = self.installation.start(command, self.folder, self.folder / f"{program}.out", threads)
        success = f"Successful completion of {program}" if program in WPS_PROGRAMS else "SUCCESS COMPLETE"
        logs = self.logs()
        if status or not any(success in log.read_text("utf-8", "replace") for log in logs):
            raise Declined(self._failure(program, status, logs))
        return time.monotonic() - started

    def logs(self) -> list[Path]:
        return files_in(self.folder, "rsl.error.*", "*.log", "*.out")

    def log_lines(self) -> list[str]:
        lines: list[str] = []
        for log in self.logs():
            lines += map(str.strip, log.read_text("utf-8", "replace").splitlines())
        return lines

    def _failure(self, program: str, status: int, logs: list[Path]) -> str:
        """Keep the logs, which the next attempt would remove, and quote what they complain of."""
        kept = self.kept_logs
        kept.mkdir(parents=True)
        for path in (*logs, *self.folder.glob("namelist.[iw]*")):
            shutil.copyfile(path, kept / path.name)
        ending = f"exit status {status}" if status else "no line of success"
        return "\n".join(
            [f"{program}.exe ended with {ending}. Its logs are in {kept}.", *_complaints(self.log_lines())]
        )


def _complaints(lines: list[str]) -> list[str]:
    """Pick the lines of a log that say what went wrong, or else its last ones."""
    picked = [line for line in lines if is_cfl_warning(line)][:1]
    for place, line in enumerate(lines):
        if "FATAL CALLED FROM" in line:
            picked += lines[place + 1 : place + 2]
        elif _COMPLAINT.search(line) and "FATAL CALLED" not in line:
            picked.append(line)
    return list(dict.fromkeys(picked))[:5] or [line for line in lines if line][-3:]


def is_cfl_warning(line: str) -> bool:
    return "cfl" in line and "exceeded" in line


def stage(work: Callable[[Task], Record]) -> Callable[[Any], None]:
    """Make a rule's function of `work`, which fills a fresh folder and returns what later jobs need to know."""

    @wraps(work)
    def run(snakemake: Any) -> None:
        task = Task(snakemake)
        task.check_setup()
        made_from = task.made_from()
        kept = task.folder / RECORD
        if kept.exists():
            record = read_json(kept)
            if record["made_from"] != made_from:
                raise Declined(
                    f"{task.folder} was made from a namelist or table that was edited by hand. "
                    "Move the folder away to have it made again."
                )
            print(f"{task.folder} had finished, and is kept as it is.")
        else:
            for folder in (task.folder, task.kept_logs):  # an earlier attempt's logs would give this one their cause
                shutil.rmtree(folder, ignore_errors=True)
            task.folder.mkdir(parents=True)
            record = {"made_from": made_from, **work(task)}
        if "files" not in record:
            # The programs do not sync what they write. After a power cut, the record must not outlive their files.
            make_durable(task.folder)
            record["files"] = fingerprints(task.folder)
            write_text(kept, json.dumps(record, indent=1))
        write_text(snakemake.output.done, json.dumps(record, indent=1))

    return run


def _fortran(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_fortran, value))
    if isinstance(value, bool):
        return ".true." if value else ".false."
    return str(value)
