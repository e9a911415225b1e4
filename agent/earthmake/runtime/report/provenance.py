"""What the report shows of how its numbers were made: code and logs by step, the rule graph, the timeline."""

import json
from collections import Counter, defaultdict
from datetime import UTC, datetime
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from ..core.events import job_name, read_events

LOG_LIMIT, JOB_LIMIT, FILE_LIMIT = 3000, 200, 300
BOX_WIDTH, BOX_HEIGHT, GAP = 190, 26, 22


def describe_rules(manifest: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Describe each rule with its script, its log, and the rules and raw files behind it."""
    maker = {name: rule for rule, entry in manifest["rules"].items() for name in entry["outputs"]}
    rules: dict[str, dict[str, Any]] = {}
    for rule, entry in manifest["rules"].items():
        items = [item for source in entry["sources"] for item in manifest["sources"][source]["items"]]
        files = list(
            dict.fromkeys(path or root for i in items for listed in i["files"].values() for root, path in listed)
        )
        logs = [*Path("logs").glob(f"{rule}.log"), *sorted(Path("logs", rule).glob("*.log"))]
        earlier = list(dict.fromkeys(maker[name] for name in entry["reads"]))
        rules[rule] = entry | {
            "code": Path("scripts", f"{rule}.py").read_text("utf-8"),
            "log": "".join(log.read_text("utf-8", "replace") for log in logs)[-LOG_LIMIT:],
            "files": files[:FILE_LIMIT],
            "file_count": len(files),
            "earlier": earlier,
        }
    return rules


def rule_graph(manifest: dict[str, Any], rules: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """Lay out boxes in rows by depth, and the lines between them, for an SVG."""
    before = defaultdict(list, {name: list(rule["earlier"]) for name, rule in rules.items()})
    for name, rule in rules.items():
        for source in rule["sources"]:  # the rules that fetch, fix or simulate its data
            for earlier, later in manifest["sources"][source]["details"].get("flow", ()):
                before[later or name] += [earlier] * (earlier not in (later, *before[later or name]))
    depths: dict[str, int] = {}
    rows: dict[int, list[str]] = defaultdict(list)
    for name in TopologicalSorter(before).static_order():
        depths[name] = max((depths[earlier] + 1 for earlier in before.get(name, ())), default=0)
        rows[depths[name]].append(name)
    width = max(map(len, rows.values())) * (BOX_WIDTH + GAP) + 4 * GAP
    boxes = {
        name: ((place + 0.5) * width / len(names), depth * (BOX_HEIGHT + 2 * GAP) + BOX_HEIGHT)
        for depth, names in rows.items()
        for place, name in enumerate(names)
    }
    lines = []
    for name in before:
        for earlier in before[name]:
            (x1, y1), (x2, y2) = boxes[earlier], boxes[name]
            bend = BOX_WIDTH * 1.2 if depths[name] - depths[earlier] > 1 else 0  # around the rows between
            lines.append(f"M{x1:.0f},{y1 + 13} Q{(x1 + x2) / 2 + bend:.0f},{(y1 + y2) / 2} {x2:.0f},{y2 - 13}")
    return {"width": width, "height": len(rows) * (BOX_HEIGHT + 2 * GAP) - GAP, "boxes": boxes, "lines": lines}


def timeline() -> list[dict[str, Any]]:
    """Place the latest attempts of jobs, as Earthmake's logger recorded them, on a common axis."""
    started, attempts = {}, []
    for event in read_events(Path()):
        name = job_name(event)
        if event["event"] == "started":
            started[name] = event["time"]
        elif name in started and name != "all":
            attempts.append({"name": name, "outcome": event["event"], "start": started.pop(name), "end": event["time"]})
    attempts = attempts[-JOB_LIMIT:]
    reached = offset = 0.0
    for attempt in sorted(attempts, key=lambda attempt: attempt["start"]):  # the time between runs is left out
        offset += max(attempt["start"] - reached, 0)
        reached = max(reached, attempt["end"])
        attempt |= {"from": attempt["start"] - offset, "seconds": attempt["end"] - attempt["start"]}
        attempt["when"] = f"{datetime.fromtimestamp(attempt['start'], UTC):%Y-%m-%d %H:%M:%S}"
    span = max(reached - offset, 1e-9)
    return [a | {"left": 100 * a["from"] / span, "width": max(100 * a["seconds"] / span, 0.5)} for a in attempts]


def model_calls() -> list[tuple[str, str, int]]:
    """Count the calls of each role and model in the transcripts."""
    calls: Counter[tuple[str, str]] = Counter()
    for path in sorted(Path("history").glob("transcript*.json")):
        calls.update((call["role"], call["model"]) for call in json.loads(path.read_text("utf-8")))
    return [(*who, count) for who, count in calls.items()]
