"""The record of a bundle's jobs, as the logger plugin keeps it."""

import json
from pathlib import Path
from typing import Any


def read_events(bundle: Path, since: float = 0) -> list[dict[str, Any]]:
    path, events = bundle / "logs" / "events.jsonl", []
    for line in path.read_text("utf-8").splitlines() if path.exists() else ():
        try:
            events.append(json.loads(line))
        except ValueError:  # a killed run may have left half a line
            continue
    return [event for event in events if event["time"] >= since]


def last_attempts(events: list[dict[str, Any]], outcome: str) -> list[dict[str, Any]]:
    """The jobs whose last event is "started", "finished" or "failed"."""
    last = {(event["rule"], str(event["wildcards"])): event for event in events}
    return [event for event in last.values() if event["event"] == outcome]


def job_name(event: dict[str, Any]) -> str:
    return " ".join([event["rule"], *event["wildcards"].values()])
