"""The verdict on a hypothesis, computed from findings. No model has a say in it.

Each link's effect gets a t interval across replicates: models where there are several, else members. Replicates are
paired where both experiments have the same ones, and Welch's interval is used where not. The level is Bonferroni's for
the number of predictions. A link is supported if all of its interval lies beyond the smallest effect that matters,
contradicted if all of it falls short of that, and inconclusive otherwise.
"""

import json
import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean, variance
from typing import Any

import numpy as np

from ..core import units
from ..core.files import write_text
from ..job import Job

REGISTERED = "history/predictions.json"
POWER, MOST_MEMBERS = 0.8, 1000
LARGE = 2  # standard deviations of the replicates
Row = dict[str, Any]


@dataclass(frozen=True)
class Effect:
    estimate: float
    error: float  # NaN where it cannot be estimated
    freedom: float
    n: int
    over: str
    control: float

    def half_width(self, alpha: float) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, 1 - alpha / 2)) * self.error if self.error > 0 else math.nan


def write_verdict(job: Job) -> None:
    hypothesis = job.manifest["hypothesis"]
    findings = json.loads(Path(job.snakemake.input.findings).read_text("utf-8"))
    registered = json.loads(Path(REGISTERED).read_text("utf-8")) if Path(REGISTERED).exists() else {}
    verdicts = judge(hypothesis, findings, registered)
    write_text(job.snakemake.output.verdict, json.dumps(verdicts, indent=1, allow_nan=False) + "\n")
    dropped = [name for name in registered if name not in hypothesis["links"]]
    further = {"unpredicted": unpredicted(hypothesis, findings), "dropped": dropped}
    write_text(job.snakemake.output.further, json.dumps(further, allow_nan=False))


def judge(hypothesis: dict[str, Any], findings: list[Row], registered: dict[str, str]) -> list[Row]:
    """`registered` holds the fingerprint of each link as it was before the first run."""
    alpha = (1 - hypothesis["confidence"]) / len({*hypothesis["links"], *registered})
    return [
        {"link": name, **_judged(link, [row for row in findings if row["name"] == link["quantity"]], alpha)}
        | {key: link[key] for key in ("statement", "quantity", "direction")}
        | {"exploratory": registered.get(name) != link["fingerprint"], "confidence": 1 - alpha}
        for name, link in hypothesis["links"].items()
    ]


def overall(verdicts: list[Row]) -> str:
    """A mechanism stands only if each link does. Exploratory links do not count towards it."""
    fixed = [row["verdict"] for row in verdicts if not row["exploratory"]]
    if "contradicted" in fixed:
        return "contradicted"
    return "supported" if len(fixed) == len(verdicts) and set(fixed) == {"supported"} else "inconclusive"


def unpredicted(hypothesis: dict[str, Any], findings: list[Row]) -> list[Row]:
    """Large differences between the same experiments, in findings that no link names."""
    links = hypothesis["links"].values()
    tried = []
    for treatment, control in dict.fromkeys((link["treatment"], link["control"]) for link in links if link["control"]):
        groups: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in (row for row in findings if all(row["name"] != link["quantity"] for link in links)):
            rest = (
                str(label) for key, label in row["labels"].items() if key not in ("dataset", "experiment", "member")
            )
            groups[row["name"], " ".join(rest)].append(row)
        tried += [
            (key, treatment, rows[0]["units"], effect_of(rows, treatment, control)) for key, rows in groups.items()
        ]
    found = []
    for (name, labels), treatment, unit, effect in (
        entries := [entry for entry in tried if entry[3] and entry[3].error > 0]
    ):
        assert effect
        half = effect.half_width((1 - hypothesis["confidence"]) / len(entries))
        if abs(effect.estimate) > max(half, LARGE * effect.error * math.sqrt(effect.n)):
            limits = {"low": effect.estimate - half, "high": effect.estimate + half}
            found.append(
                {"name": name, "labels": labels, "treatment": treatment, "effect": effect.estimate, "units": unit}
                | limits
            )
    return found


def effect_of(rows: list[Row], treatment: str | None, control: str | None) -> Effect | None:
    """The treatment minus the control, or the treatment itself where there is no control. None if one is missing."""
    over = "dataset" if len({row["labels"].get("dataset") for row in rows}) > 1 else "member"
    sides = []
    for experiment in (treatment, control) if control else (treatment,):
        replicates = defaultdict(list)
        for row in (row for row in rows if experiment in (None, row["labels"].get("experiment"))):
            replicates[row["labels"].get(over)].append(row["value"])
        if not replicates or any(None in values for values in replicates.values()):
            return None
        sides.append({key: fmean(values) for key, values in replicates.items()})
    treated, base = sides[0], sides[1] if control else dict.fromkeys(sides[0], 0.0)
    estimate, n = fmean(treated.values()) - fmean(base.values()), min(len(treated), len(base))
    if n < 2:
        return Effect(estimate, math.nan, 0, n, over, fmean(base.values()))
    if treated.keys() == base.keys():
        error, freedom = math.sqrt(variance([treated[key] - base[key] for key in treated]) / n), n - 1.0
    else:
        parts = [(variance(side.values()) / len(side), len(side) - 1) for side in (treated, base)]
        error = math.sqrt(sum(part for part, _ in parts))
        freedom = error**4 / sum(part**2 / free for part, free in parts) if error else 0
    return Effect(estimate, error, freedom, n, over, fmean(base.values()))


def smallest_in(smallest: str, unit: str) -> float:
    """Zero needs no units."""
    return units.quantity(smallest)[0] and units.magnitude(smallest, unit, difference=True)


def _judged(link: dict[str, Any], rows: list[Row], alpha: float) -> Row:
    unit = rows[0]["units"]
    smallest = smallest_in(link["smallest"], unit)
    said: Row = {"verdict": "inconclusive", "units": unit, "smallest": smallest}
    effect = effect_of(rows, link["treatment"], link["control"])
    if effect is None:
        return said | {"reason": "The quantity has no value in some of the runs."}
    sign = 1 if link["direction"] in ("increase", "stronger") else -1
    if link["direction"] in ("stronger", "weaker"):  # away from zero, or towards it
        sign *= -1 if effect.control < 0 else 1
    half, margin = effect.half_width(alpha), sign * effect.estimate - smallest
    said |= {"effect": effect.estimate, "n": effect.n, "over": effect.over}
    if effect.n < 2:
        needed = _members_needed(spread=1, margin=1, alpha=alpha)
        why = (
            "One run of each shows no spread. The number needed is for a spread as large as the margin to be detected."
        )
        return said | {"reason": why, "members_needed": needed}
    if math.isnan(half):
        return said | {"reason": "The effect is the very same in every run, so the noise is not measured."}
    said |= {"low": effect.estimate - half, "high": effect.estimate + half}
    if abs(margin) > half:
        opposite = sign * effect.estimate < -half
        short = (
            "The effect goes the other way."
            if opposite
            else "An effect as large as the smallest that matters is ruled out."
        )
        return said | ({"verdict": "supported"} if margin > 0 else {"verdict": "contradicted", "reason": short})
    needed = _members_needed(effect.error * math.sqrt(effect.n), abs(margin), alpha)
    return said | {"reason": "The interval holds the smallest effect that matters.", "members_needed": needed}


def _members_needed(spread: float, margin: float, alpha: float) -> int | None:
    """How many replicates would decide the link four times in five, or None for more than a thousand."""
    n = np.arange(2, MOST_MEMBERS + 1)
    enough = n[_detectable(alpha) * spread / np.sqrt(n) <= margin]
    return int(enough[0]) if enough.size else None


@cache
def _detectable(alpha: float) -> np.ndarray:
    """The effect that is found with the wanted power, in standard errors, for 2, 3, ... replicates."""
    from scipy.special import stdtrit

    freedom = np.arange(1, MOST_MEMBERS)
    return np.asarray(stdtrit(freedom, 1 - alpha / 2) + stdtrit(freedom, POWER))
