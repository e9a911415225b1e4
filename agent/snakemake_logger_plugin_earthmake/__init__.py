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
WORTH_SHOWING = ("Creating conda environment", "Nothing to be done")
NOT_WORTH_SHOWING = (
    "SLURM account",
    "SLURM job context",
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
        self.finished = ""
        self.run = {"run": time.time(), "total": 0}

    def emit(self, record: logging.LogRecord) -> None:
        event, fields = str(getattr(record, "event", "")), vars(record)
        if event == "run_info":
            self.run["total"] = fields.get("stats", {}).get("total", 0)
        elif event == "job_info":
            job = {"rule": fields["rule_name"], "wildcards": dict(fields["wildcards"]), "log": list(fields["log"])}
            self.jobs[fields["jobid"]] = job
            if self.common_settings.dryrun:
                _show(f"Would run {_name(job)}: {fields['reason']}")
            else:
                self._keep("started", job, record)
        elif event == "job_finished" and fields.get("job_id") in self.jobs:
            self.finished = _name(self.jobs[fields["job_id"]])
            self._keep("finished", self.jobs[fields["job_id"]], record)
        elif event == "progress":
            _show(f"[{fields['done']}/{fields['total']}] {self.finished} done, {fields['total'] - fields['done']} left")
        elif event == "job_error":
            if job := self.jobs.pop(fields["jobid"], {}):  # Snakemake reports each failure twice
                self._keep("failed", job, record)
                _show(f"Failed: {_name(job)}. See {', '.join(job['log'])}")
        else:
            text = record.getMessage().strip()
            important = record.levelno >= logging.WARNING and not any(part in text for part in NOT_WORTH_SHOWING)
            if important or text.startswith(WORTH_SHOWING):
                _show(text)

    def _keep(self, event: str, job: dict[str, Any], record: logging.LogRecord) -> None:
        try:
            EVENTS.parent.mkdir(exist_ok=True)
            with EVENTS.open("a", encoding="utf-8") as file:
                file.write(json.dumps({"event": event, "time": record.created, **self.run, **job}) + "\n")
        except OSError as error:  # a full disk must not end the progress display
            _show(f"{EVENTS} cannot be written: {error.strerror}")


def _name(job: dict[str, Any]) -> str:
    return " ".join([job["rule"], *job["wildcards"].values()])


def _show(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
