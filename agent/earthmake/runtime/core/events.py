"""The record of a bundle's jobs, as the logger plugin keeps it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

_FIELDS: dict[str, Any] = {
    "event": str,
    "time": (int, float),
    "run": (int, float),
    "rule": str,
    "wildcards": dict,
    "log": list,
}


def read_events(bundle: Path, since: float = 0) -> list[dict[str, Any]]:
    """Read the events from a time on, in seconds since the epoch."""
    path = bundle / "logs" / "events.jsonl"
    if not path.exists():
        return []
    events = []
    for line in path.read_bytes().splitlines():
        with suppress(ValueError, TypeError, KeyError):  # a killed run or a full disk may have left half a line
            event = json.loads(line)
            is_whole = all(isinstance(event[key], kind) for key, kind in _FIELDS.items())
            if is_whole and event["time"] >= since:
                events.append(event)
    return events


def last_attempts(events: list[dict[str, Any]], outcome: str) -> list[dict[str, Any]]:
    """Find the jobs whose last event is "started", "finished" or "failed"."""
    last = {(event["rule"], str(event["wildcards"])): event for event in events}
    return [event for event in last.values() if event["event"] == outcome]


def job_name(event: dict[str, Any]) -> str:
    return " ".join([event["rule"], *event["wildcards"].values()])
