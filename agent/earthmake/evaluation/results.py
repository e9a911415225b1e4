"""The outcome of each question, the totals, and their record."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..agents.history import recorded_commentary
from ..agents.spending import Spent
from ..bundle import read_manifest
from .attempts import Attempt
from .scoring import Match, compare
from .tasks import Task

OUTCOMES = ("right", "declined", "wrong", "failed", "skipped")


@dataclass(frozen=True)
class Result:
    name: str  # SET/ID
    task: Task
    attempt: Attempt
    bundle: Path
    outcome: str
    reason: str = ""
    matches: list[Match] = field(default_factory=list)

    @property
    def first_try(self) -> bool:
        """Whether it was right without being taken up again after a failure."""
        return self.outcome == "right" and self.attempt.tries <= 1

    @property
    def unflagged(self) -> bool:
        """Whether it is wrong, and its report shows no objection and no unmet requirement."""
        if self.outcome != "wrong":
            return False
        commentary = recorded_commentary(self.bundle)
        return not (commentary.get("objections") or any(each["unmet"] for each in commentary.get("requirements", ())))

    def record(self) -> dict[str, Any]:
        numbers = []
        for match in self.matches:
            expected = match.expected.model_dump(exclude_defaults=True)
            numbers.append({"expected": expected, "right": match.right, "finding": match.finding})
        return {
            "id": self.name,
            "question": self.task.question,
            "must_decline": bool(self.task.decline),
            "outcome": self.outcome,
            "first_try": self.first_try,
            "unflagged": self.unflagged,
            "reason": self.reason,
            **_costs(self.attempt.spent),
            "seconds": round(self.attempt.seconds, 1),
            "bundle": str(self.bundle) if self.bundle.is_dir() else None,
            "numbers": numbers,
        }


def judge(name: str, task: Task, attempt: Attempt, bundle: Path, by_recipe: bool) -> Result:
    """Score an attempt. A refusal is right where there must be no answer, and an answer only with every number."""
    if attempt.end != "answered":
        outcome = "right" if attempt.end == "declined" and task.decline else attempt.end
        return Result(name, task, attempt, bundle, outcome, attempt.reason)
    if task.decline:
        return Result(name, task, attempt, bundle, "wrong", f"It was answered, and must be declined: {task.decline}")
    findings = json.loads((bundle / "results" / "findings.json").read_text("utf-8"))
    sources = []
    for source in read_manifest(bundle)["sources"].values():
        sources.append([item["keys"] for item in source["items"]])
    matches = compare(task.expect, findings, sources, by_recipe)
    misses = [str(match) for match in matches if not match.right]
    drawn = len(list(bundle.glob("results/figures/*.png")))
    if drawn < task.figures:
        misses.append(f"Expected {task.figures} figures, and found {drawn}.")
    return Result(name, task, attempt, bundle, "wrong" if misses else "right", "\n".join(misses), matches)


def totals(results: Sequence[Result]) -> list[dict[str, Any]]:
    """Count outcomes and costs for each set, with the questions to decline apart, and last for all."""
    groups = defaultdict(list)
    for result in results:
        groups[result.name.partition("/")[0], bool(result.task.decline)].append(result)
    rows = []
    for (name, must_decline), group in [*groups.items(), ((None, None), list(results))]:
        counts = Counter(result.outcome for result in group)
        row = {"set": name, "must_decline": must_decline, **{outcome: counts[outcome] for outcome in OUTCOMES}}
        row["first_try"] = sum(result.first_try for result in group)
        row["unflagged"] = sum(result.unflagged for result in group)
        rows.append(row | _costs(Spent.total(result.attempt.spent for result in group)))
    return rows


def _costs(spent: Spent) -> dict[str, Any]:
    """Record what was spent. The cost is unknown if any call's price is."""
    return {"calls": spent.calls, "tokens": spent.tokens, "dollars": None if spent.unpriced else spent.dollars}
