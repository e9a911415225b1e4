"""`snakemake --logger earthmake`: jobs done and left, and a record of each job in logs/events.jsonl.

Snakemake imports this whenever it starts, so it imports nothing of Earthmake.
"""

import json
import logging
import sys
import time
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase

EVENTS = Path("logs", "events.jsonl")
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
        self.jobs: dict[int, dict[str, Any]] = {}
        self.run = {"run": time.time(), "total": 0}
        self.done = self.to_do = 0  # without the rule `all`, which does no work

    def emit(self, record: logging.LogRecord) -> None:
        event, fields = str(getattr(record, "event", "")), vars(record)
        if event == "run_info":
            counts = fields.get("stats", {})
            self.run["total"] = counts.get("total", 0)
            self.to_do = counts.get("total", 0) - counts.get("all", 0)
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
        if not self.common_settings.dryrun:
            self._keep("started", job, record)
        elif job["rule"] != "all":
            _show(f"Would run {_name(job)}: {fields['reason']}")

    def _finished(self, record: logging.LogRecord) -> None:
        job = self.jobs.get(vars(record).get("job_id", -1))
        if job is None:
            return
        self._keep("finished", job, record)
        if job["rule"] != "all":
            self.done += 1
            left = self.to_do - self.done
            _show(f"[{self.done}/{self.to_do}] {_name(job)} done" + (f", {left} left" if left > 0 else ""))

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


def _show_if_important(record: logging.LogRecord) -> None:
    text = record.getMessage().strip()
    if text.startswith("Nothing to be done"):
        _show("No job needs to run.")
    elif record.levelno >= logging.WARNING and not any(part in text for part in CHATTER):
        _show(text)


def _show(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
