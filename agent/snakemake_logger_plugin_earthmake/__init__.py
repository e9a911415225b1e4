"""`snakemake --logger earthmake`: jobs done and left, and a record of each job in logs/events.jsonl.

Snakemake imports this whenever it starts, so it imports nothing of Earthmake.
"""

import json
import logging
import math
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase

EVENTS = Path("logs", "events.jsonl")
SECONDS_BETWEEN_REPORTS, JOBS_REPORTED = 30, 3
# Warnings and errors of Snakemake that say nothing to a user, or what Earthmake then says better.
CHATTER = (
    "SLURM account",
    "SLURM job context",
    "A Job preemption",
    "strict channel priorities",
    "RuleException",
    "CalledProcessError",
    "Exiting because",
    "At least one job",
    "Removing output",
)


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = False
    has_filter = True
    has_formatter = True
    needs_rulegraph = False

    def __post_init__(self) -> None:
        self.jobs: dict[int, dict[str, Any]] = {}  # those that have started and not ended
        self.run = {"run": time.time(), "total": 0}
        self.done = self.to_do = 0  # without the rule `all`, which does no work
        self.planned: dict[str, int] = {}  # the jobs of each rule
        self.finished: Counter[str] = Counter()
        self.first_start: dict[str, float] = {}
        self.shown: set[str] = set()
        threading.Thread(target=self._keep_reporting, daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        event, fields = str(getattr(record, "event", "")), vars(record)
        if event == "run_info":
            self.planned = fields.get("stats", {})
            self.run["total"] = self.planned.get("total", 0)
            self.to_do = self.planned.get("total", 0) - self.planned.get("all", 0)
        elif event == "job_info":
            self._started(record)
        elif event == "job_finished":
            self._finished(record)
        elif event == "job_error":
            self._failed(record)
        else:
            _show_if_important(record)

    def _started(self, record: logging.LogRecord) -> None:
        fields = vars(record)
        job = {"rule": fields["rule_name"], "wildcards": dict(fields["wildcards"]), "log": list(fields["log"])}
        job["threads"] = fields.get("threads") or 1
        self.jobs[fields["jobid"]] = job
        self.first_start.setdefault(job["rule"], record.created)
        if not self.common_settings.dryrun:
            self._keep("started", job, record)
        elif job["rule"] != "all":
            _show(f"Would run {_name(job)}: {fields['reason']}")

    def _finished(self, record: logging.LogRecord) -> None:
        job = self.jobs.pop(vars(record).get("job_id", -1), None)
        if job is None:
            return
        self._keep("finished", job, record)
        if job["rule"] == "all":
            return
        self.done += 1
        self.finished[job["rule"]] += 1
        line = f"[{self.done}/{self.to_do}] {_name(job)} done"
        if self.done < self.to_do:
            line += f", {self.to_do - self.done} left"
        minutes = self._minutes_left(job["rule"], record.created)
        if minutes >= 1:
            line += f", about {math.ceil(minutes)} min for those of this rule"
        _show(line)

    def _minutes_left(self, rule: str, now: float) -> float:
        """Estimate from the pace so far. Jobs that run side by side end together, so those under way count as done."""
        running = sum(job["rule"] == rule for job in self.jobs.values())
        begun = self.finished[rule] + running
        return (now - self.first_start[rule]) / 60 * (self.planned.get(rule, 0) - begun) / begun

    def _keep_reporting(self) -> None:
        while True:
            time.sleep(SECONDS_BETWEEN_REPORTS)
            self.report_progress()

    def report_progress(self) -> None:
        """Show what the oldest running jobs have last logged of their progress, if it is new."""
        lines = []
        for job in list(self.jobs.values()):
            if progress := _last_progress(job["log"]):
                lines.append(f"{_name(job)}: {progress}")
        for line in lines[:JOBS_REPORTED]:
            if line not in self.shown:
                self.shown.add(line)
                _show(line)

    def _failed(self, record: logging.LogRecord) -> None:
        if job := self.jobs.pop(vars(record)["jobid"], {}):  # Snakemake reports each failure twice
            self._keep("failed", job, record)
            _show(f"Failed: {_name(job)}. See {', '.join(job['log'])}")

    def _keep(self, event: str, job: dict[str, Any], record: logging.LogRecord) -> None:
        try:
            EVENTS.parent.mkdir(exist_ok=True)
            with EVENTS.open("a", encoding="utf-8") as file:
                file.write(json.dumps({"event": event, "time": record.created, **self.run, **job}) + "\n")
        except OSError as error:  # a full disk must not end the progress display
            _show(f"{EVENTS} cannot be written: {error.strerror}")


def _name(job: dict[str, Any]) -> str:
    return " ".join([job["rule"], *job["wildcards"].values()])


def _last_progress(logs: list[str]) -> str:
    with suppress(OSError, IndexError):  # a job that waits in a queue has no log yet
        with Path(logs[0]).open("rb") as file:
            file.seek(max(file.seek(0, 2) - 200, 0))  # a model's log can be very long
            line = file.read().decode(errors="replace").splitlines()[-1]
        if line.startswith("progress: "):
            return line.removeprefix("progress: ")
    return ""


def _show_if_important(record: logging.LogRecord) -> None:
    text = record.getMessage().strip()
    if text.startswith("Nothing to be done"):
        _show("No job needs to run.")
    elif record.levelno >= logging.WARNING and not any(part in text for part in CHATTER):
        _show(text)


def _show(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
