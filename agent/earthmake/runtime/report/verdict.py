"""The verdict on a hypothesis, computed from findings. No model has a say in it.

Each link's effect gets a t interval across replicates: models where there are several, else members. Replicates are
paired where both experiments have the same ones, and Welch's interval is used where not. The level is Bonferroni's for
the number of predictions and of planned looks, so that adding runs until a link is decided raises no error rate. A link
is supported if all of its interval lies beyond the smallest effect that matters, contradicted if all of it falls short
of that, and inconclusive otherwise.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from statistics import fmean, variance
from typing import Any

import numpy as np

from ..core import units

REGISTERED = "history/predictions.json"
LOOKS = "history/looks.json"
POWER, MEMBER_LIMIT = 0.8, 1000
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


def judge(hypothesis: dict[str, Any], findings: list[Row], registered: dict[str, str], look: int = 1) -> list[Row]:
    """Judge each link. `registered` holds the fingerprint of each link as it was before the first run.

    `look` counts the sets of runs on which the links have been judged. Past the planned looks, the level is spent.
    """
    looks = hypothesis.get("looks", 1)
    alpha = (1 - hypothesis["confidence"]) / len({*hypothesis["links"], *registered}) / looks
    return [
        {"link": name, **_judged(link, [row for row in findings if row["name"] == link["quantity"]], alpha)}
        | {key: link[key] for key in ("statement", "quantity", "direction")}
        | {"exploratory": registered.get(name) != link["fingerprint"] or look > looks, "confidence": 1 - alpha}
        for name, link in hypothesis["links"].items()
    ]


def overall(verdicts: list[Row]) -> str:
    """Judge a mechanism, which stands only if each link does. Exploratory links do not count towards it."""
    fixed = [row["verdict"] for row in verdicts if not row["exploratory"]]
    if "contradicted" in fixed:
        return "contradicted"
    return "supported" if len(fixed) == len(verdicts) and set(fixed) == {"supported"} else "inconclusive"


def unpredicted(hypothesis: dict[str, Any], findings: list[Row]) -> list[Row]:
    """Find large differences between the same experiments, in findings that no link names."""
    links = hypothesis["links"].values()
    groups = _by_quantity(findings, {link["quantity"] for link in links})
    tested = []
    for treatment, control in dict.fromkeys((link["treatment"], link["control"]) for link in links if link["control"]):
        for (name, labels), rows in groups.items():
            effect = effect_of(rows, treatment, control)
            if effect and effect.error > 0:
                tested.append(
                    (effect, {"name": name, "labels": labels, "treatment": treatment, "units": rows[0]["units"]})
                )
    found = []
    for effect, about in tested:
        half = effect.half_width((1 - hypothesis["confidence"]) / len(tested))
        if abs(effect.estimate) > max(half, LARGE * effect.error * math.sqrt(effect.n)):
            found.append(
                about | {"effect": effect.estimate, "low": effect.estimate - half, "high": effect.estimate + half}
            )
    return found


def _by_quantity(findings: list[Row], but: set[str]) -> dict[tuple[str, str], list[Row]]:
    """Group the rows that differ only in their run."""
    groups = defaultdict(list)
    for row in findings:
        if row["name"] not in but:
            rest = [
                str(label) for key, label in row["labels"].items() if key not in ("dataset", "experiment", "member")
            ]
            groups[row["name"], " ".join(rest)].append(row)
    return groups


def effect_of(rows: list[Row], treatment: str | None, control: str | None) -> Effect | None:
    """Estimate the treatment minus the control, or with no control the treatment. None if one is missing."""
    over = "dataset" if len({row["labels"].get("dataset") for row in rows}) > 1 else "member"
    treated = _replicates(rows, treatment, over)
    base = _replicates(rows, control, over) if control else dict.fromkeys(treated, 0.0)
    if not treated or not base:
        return None
    n = min(len(treated), len(base))
    error, freedom = _standard_error(treated, base) if n >= 2 else (math.nan, 0)
    return Effect(fmean(treated.values()) - fmean(base.values()), error, freedom, n, over, fmean(base.values()))


def _replicates(rows: list[Row], experiment: str | None, over: str) -> dict[str, float]:
    """Average the rows of each replicate of an experiment. There are none if any row has no value."""
    values = defaultdict(list)
    for row in rows:
        if experiment in (None, row["labels"].get("experiment")):
            if row["value"] is None:
                return {}
            values[row["labels"].get(over)].append(row["value"])
    return {replicate: fmean(own) for replicate, own in values.items()}


def _standard_error(treated: dict[str, float], base: dict[str, float]) -> tuple[float, float]:
    """Give the error of the difference of means, and its degrees of freedom: paired if possible, else Welch's."""
    if treated.keys() == base.keys():
        differences = [treated[replicate] - base[replicate] for replicate in treated]
        return math.sqrt(variance(differences) / len(differences)), len(differences) - 1
    one, other = (variance(side.values()) / len(side) for side in (treated, base))
    if not one + other:
        return 0, 0
    return math.sqrt(one + other), (one + other) ** 2 / (one**2 / (len(treated) - 1) + other**2 / (len(base) - 1))


def smallest_in(smallest: str, unit: str) -> float:
    """Convert the smallest effect that matters. Zero needs no units."""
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
    """Count the replicates that would decide the link four times in five, or None for more than a thousand."""
    n = np.arange(2, MEMBER_LIMIT + 1)
    enough = n[_detectable(alpha) * spread / np.sqrt(n) <= margin]
    return int(enough[0]) if enough.size else None


@cache
def _detectable(alpha: float) -> np.ndarray:
    """Give the effect that is found with the wanted power, in standard errors, for 2, 3, ... replicates."""
    from scipy.special import stdtrit

    freedom = np.arange(1, MEMBER_LIMIT)
    return np.asarray(stdtrit(freedom, 1 - alpha / 2) + stdtrit(freedom, POWER))
