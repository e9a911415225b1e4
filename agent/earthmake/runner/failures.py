"""What to tell the user about a failed run: the step, the dataset, the cause and the log."""

import json
from pathlib import Path
from typing import Any

from ..bundle import read_manifest


def failed_jobs(bundle: Path, since: float) -> list[dict[str, Any]]:
    """The jobs whose last attempt since a time failed, as the logger plugin recorded them."""
    events = bundle / "logs" / "events.jsonl"
    last = {}
    for line in events.read_text("utf-8").splitlines() if events.exists() else ():
        try:
            event = json.loads(line)
        except ValueError:  # a killed run may have left half a line
            continue
        if event["time"] >= since:
            last[event["rule"], str(event["wildcards"])] = event
    return [event for event in last.values() if event["event"] == "failed"]


def explain(bundle: Path, since: float) -> str:
    rules, parts = read_manifest(bundle)["rules"], []
    for job in failed_jobs(bundle, since):
        steps = rules.get(job["rule"], {}).get("steps")
        what = f"the step{'s' * (len(steps) > 1)} {', '.join(steps)}" if steps else job["rule"]
        logs = [bundle / path for path in job["log"]]
        parts.append(f"The job for {' '.join([what, *job['wildcards'].values()])} failed.")
        parts += [f"  {line}" for line in _cause(logs[0])] if logs else []
        parts += [f"  Log: {log}" for log in logs]
    parts = parts or [f"Snakemake stopped, for the reason above. Its log is in {bundle / '.snakemake' / 'log'}."]
    return "\n".join([*parts, f"Finished work is kept. Resume with: earthmake run {bundle}"])


def _cause(log: Path) -> list[str]:
    lines = log.read_text("utf-8", "replace").splitlines() if log.exists() else []
    stated = [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]
    return stated[-10:] or lines[-5:] or ["It wrote no message. It may have been killed, or have run out of memory."]
