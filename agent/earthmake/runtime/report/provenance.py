"""What the report shows of how its numbers were made: code and logs by step, the rule graph, the timeline."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from ..core.events import job_name, read_events
from . import Manifest, read_json

LOG_LIMIT = 3000  # characters, from a log's end
JOB_LIMIT = 200
FILE_LIMIT = 300
BOX_WIDTH, BOX_HEIGHT, GAP = 190, 26, 22  # of the rule graph, in pixels
Rules = dict[str, dict[str, Any]]


def describe_rules(manifest: Manifest) -> Rules:
    """Describe each rule with its script, its log, and the rules and raw files behind it."""
    writers: dict[str, str] = {}
    for rule, entry in manifest["rules"].items():
        writers |= dict.fromkeys(entry["outputs"], rule)
    rules: Rules = {}
    for rule, entry in manifest["rules"].items():
        files = _raw_files(manifest, entry["sources"])
        rules[rule] = entry | {
            "code": Path("scripts", f"{rule}.py").read_text("utf-8"),
            "log": _log_of(rule)[-LOG_LIMIT:],
            "files": files[:FILE_LIMIT],
            "file_count": len(files),
            "earlier": list(dict.fromkeys(writers[name] for name in entry["reads"])),
        }
    return rules


def _raw_files(manifest: Manifest, sources: list[str]) -> list[str]:
    files = []
    for name in sources:
        for item in manifest["sources"][name]["items"]:
            for listed in item["files"].values():
                files += [path or root for root, path in listed]  # a root may itself be the file
    return list(dict.fromkeys(files))


def _log_of(rule: str) -> str:
    """Read a rule's log, or the logs of all its jobs if it has several."""
    logs = [*Path("logs").glob(f"{rule}.log"), *sorted(Path("logs", rule).glob("*.log"))]
    return "".join(log.read_text("utf-8", "replace") for log in logs)


def rule_graph(manifest: Manifest, rules: Rules) -> dict[str, Any]:
    """Lay out boxes in rows by depth, and the lines between them, for an SVG."""
    predecessors = _predecessors(manifest, rules)
    depths: dict[str, int] = {}
    rows: dict[int, list[str]] = defaultdict(list)
    for name in TopologicalSorter(predecessors).static_order():
        depths[name] = max((depths[earlier] + 1 for earlier in predecessors.get(name, ())), default=0)
        rows[depths[name]].append(name)

    width = max(map(len, rows.values())) * (BOX_WIDTH + GAP) + 4 * GAP
    row_height = BOX_HEIGHT + 2 * GAP
    centres = {}
    for depth, names in rows.items():
        for place, name in enumerate(names):
            centres[name] = ((place + 0.5) * width / len(names), depth * row_height + BOX_HEIGHT)

    lines = []
    for name in predecessors:
        for earlier in predecessors[name]:
            lines.append(_curve(centres[earlier], centres[name], skips_rows=depths[name] - depths[earlier] > 1))
    return {"width": width, "height": len(rows) * row_height - GAP, "boxes": centres, "lines": lines}


def _predecessors(manifest: Manifest, rules: Rules) -> dict[str, list[str]]:
    """List the rules that come just before each, with those that fetch, fix or simulate its data."""
    predecessors = {name: list(rule["earlier"]) for name, rule in rules.items()}
    for name, rule in rules.items():
        for source in rule["sources"]:
            for earlier, later in manifest["sources"][source]["details"].get("flow", ()):
                known = predecessors.setdefault(later or name, [])  # the last of a flow leads to the reading rule
                if earlier != later and earlier not in known:
                    known.append(earlier)
    return predecessors


def _curve(start: tuple[float, int], end: tuple[float, int], skips_rows: bool) -> str:
    """Write an SVG path from the bottom of one box to the top of another."""
    (x1, y1), (x2, y2) = start, end
    middle = (x1 + x2) / 2
    if skips_rows:  # it bends around the boxes between
        middle += BOX_WIDTH * 1.2
    half = BOX_HEIGHT // 2
    return f"M{x1:.0f},{y1 + half} Q{middle:.0f},{(y1 + y2) / 2} {x2:.0f},{y2 - half}"


def timeline() -> list[dict[str, Any]]:
    """Place the latest attempts of jobs on a common axis, in percent of its length."""
    attempts = _attempts()[-JOB_LIMIT:]
    latest_end = 0.0
    idle = 0.0  # the time between runs, which is left out
    for attempt in sorted(attempts, key=lambda attempt: attempt["start"]):
        idle += max(attempt["start"] - latest_end, 0)
        latest_end = max(latest_end, attempt["end"])
        attempt["from"] = attempt["start"] - idle

    span = max(latest_end - idle, 1e-9)
    for attempt in attempts:
        attempt["seconds"] = attempt["end"] - attempt["start"]
        attempt["when"] = f"{datetime.fromtimestamp(attempt['start'], UTC):%Y-%m-%d %H:%M:%S}"
        attempt["left"] = 100 * attempt["from"] / span
        attempt["width"] = max(100 * attempt["seconds"] / span, 0.5)  # so that the shortest still shows
    return attempts


def _attempts() -> list[dict[str, Any]]:
    """Pair the start and the end of each job, as Earthmake's logger recorded them."""
    started, attempts = {}, []
    for event in read_events(Path()):
        name = job_name(event)
        if event["event"] == "started":
            started[name] = event["time"]
        elif name in started and name != "all":
            attempts.append({"name": name, "outcome": event["event"], "start": started.pop(name), "end": event["time"]})
    return attempts


def model_calls() -> list[tuple[str, str, int]]:
    """Count the calls of each role and model in the transcripts."""
    counts: Counter[tuple[str, str]] = Counter()
    for path in sorted(Path("history").glob("transcript*.json")):
        for call in read_json(path):
            counts[call["role"], call["model"]] += 1
    return [(role, model, count) for (role, model), count in counts.items()]
