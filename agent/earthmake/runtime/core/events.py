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
    path, events = bundle / "logs" / "events.jsonl", []
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError, TypeError, KeyError):  # a killed run or a full disk may have left half a line
            event = json.loads(line)
            if all(isinstance(event[key], kind) for key, kind in _FIELDS.items()):
                events.append(event)
    return [event for event in events if event["time"] >= since]


def last_attempts(events: list[dict[str, Any]], outcome: str) -> list[dict[str, Any]]:
    """The jobs whose last event is "started", "finished" or "failed"."""
    last = {(event["rule"], str(event["wildcards"])): event for event in events}
    return [event for event in last.values() if event["event"] == outcome]


def job_name(event: dict[str, Any]) -> str:
    return " ".join([event["rule"], *event["wildcards"].values()])
