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
from . import Row

REGISTERED = "history/predictions.json"
LOOKS = "history/looks.json"
POWER = 0.8  # the chance with which the proposed number of members would decide a link
MEMBER_LIMIT = 1000
LARGE = 2  # standard deviations of the replicates
RUN_KEYS = ("dataset", "experiment", "member")


@dataclass(frozen=True)
class Effect:
    """The mean of the treatment's replicates minus that of the control's."""

    estimate: float
    error: float  # its standard error, or NaN where that cannot be estimated
    freedom: float
    n: int
    over: str  # the key of the replicates
    control: float

    def half_width(self, alpha: float) -> float:
        """Give half the width of the two-sided t interval, or NaN if there is no noise to measure it by."""
        from scipy.special import stdtrit

        if not self.error > 0:
            return math.nan
        return float(stdtrit(self.freedom, 1 - alpha / 2)) * self.error


def judge(hypothesis: dict[str, Any], findings: list[Row], registered: dict[str, str], look: int = 1) -> list[Row]:
    """Judge each link. `registered` holds the fingerprint of each link as it was before the first run.

    `look` counts the sets of runs on which the links have been judged. Past the planned looks, the level is spent.
    """
    planned_looks = hypothesis.get("looks", 1)
    predictions = {*hypothesis["links"], *registered}  # one that was dropped after the first run still counts
    alpha = (1 - hypothesis["confidence"]) / len(predictions) / planned_looks
    verdicts = []
    for name, link in hypothesis["links"].items():
        rows = [row for row in findings if row["name"] == link["quantity"]]
        verdict = {"link": name, **_judge_link(link, rows, alpha)}
        for key in ("statement", "quantity", "direction"):
            verdict[key] = link[key]
        verdict["exploratory"] = registered.get(name) != link["fingerprint"] or look > planned_looks
        verdict["confidence"] = 1 - alpha
        verdicts.append(verdict)
    return verdicts


def overall(verdicts: list[Row]) -> str:
    """Judge a mechanism, which stands only if each link does. Exploratory links do not count towards it."""
    registered = [row["verdict"] for row in verdicts if not row["exploratory"]]
    if "contradicted" in registered:
        return "contradicted"
    if len(registered) == len(verdicts) and set(registered) == {"supported"}:
        return "supported"
    return "inconclusive"


def unpredicted(hypothesis: dict[str, Any], findings: list[Row]) -> list[Row]:
    """Find large differences between the same experiments, in findings that no link names."""
    links = hypothesis["links"].values()
    predicted = {link["quantity"] for link in links}
    groups = _by_quantity([row for row in findings if row["name"] not in predicted])
    contrasts = [(link["treatment"], link["control"]) for link in links if link["control"]]
    tested = []
    for treatment, control in dict.fromkeys(contrasts):
        for (name, labels), rows in groups.items():
            effect = effect_of(rows, treatment, control)
            if effect and effect.error > 0:
                about = {"name": name, "labels": labels, "treatment": treatment, "units": rows[0]["units"]}
                tested.append((effect, about))

    large = []
    for effect, about in tested:
        half = effect.half_width((1 - hypothesis["confidence"]) / len(tested))  # Bonferroni's level for the search
        if abs(effect.estimate) > max(half, LARGE * effect.error * math.sqrt(effect.n)):
            interval = {"low": effect.estimate - half, "high": effect.estimate + half}
            large.append(about | {"effect": effect.estimate} | interval)
    return large


def _by_quantity(findings: list[Row]) -> dict[tuple[str, str], list[Row]]:
    """Group the rows that differ only in their run."""
    groups = defaultdict(list)
    for row in findings:
        labels = [str(label) for key, label in row["labels"].items() if key not in RUN_KEYS]
        groups[row["name"], " ".join(labels)].append(row)
    return groups


def effect_of(rows: list[Row], treatment: str | None, control: str | None) -> Effect | None:
    """Estimate the treatment minus the control, or with no control the treatment. None if one is missing."""
    datasets = {row["labels"].get("dataset") for row in rows}
    over = "dataset" if len(datasets) > 1 else "member"
    treated = _replicates(rows, treatment, over)
    base = dict.fromkeys(treated, 0.0)
    if control:
        base = _replicates(rows, control, over)
    if not treated or not base:
        return None
    n = min(len(treated), len(base))
    error, freedom = math.nan, 0.0
    if n >= 2:
        error, freedom = _standard_error(treated, base)
    control_mean = fmean(base.values())
    return Effect(fmean(treated.values()) - control_mean, error, freedom, n, over, control_mean)


def _replicates(rows: list[Row], experiment: str | None, over: str) -> dict[str, float]:
    """Average the rows of each replicate of an experiment. There are none if any row has no value."""
    values = defaultdict(list)
    for row in rows:
        if experiment in (None, row["labels"].get("experiment")):
            if row["value"] is None:
                return {}
            values[row["labels"].get(over)].append(row["value"])
    return {replicate: fmean(numbers) for replicate, numbers in values.items()}


def _standard_error(treated: dict[str, float], base: dict[str, float]) -> tuple[float, float]:
    """Give the error of the difference of means, and its degrees of freedom: paired if possible, else Welch's."""
    if treated.keys() == base.keys():
        differences = [treated[replicate] - base[replicate] for replicate in treated]
        return math.sqrt(variance(differences) / len(differences)), len(differences) - 1
    of_treated = variance(treated.values()) / len(treated)
    of_base = variance(base.values()) / len(base)
    total = of_treated + of_base
    if total == 0:
        return 0, 0
    # The Welch-Satterthwaite equation.
    freedom = total**2 / (of_treated**2 / (len(treated) - 1) + of_base**2 / (len(base) - 1))
    return math.sqrt(total), freedom


def smallest_in(smallest: str, unit: str) -> float:
    """Convert the smallest effect that matters. Zero needs no units."""
    amount = units.quantity(smallest)[0]
    if amount == 0:
        return amount
    return units.magnitude(smallest, unit, difference=True)


def _judge_link(link: dict[str, Any], rows: list[Row], alpha: float) -> Row:
    unit = rows[0]["units"]
    smallest = smallest_in(link["smallest"], unit)
    result: Row = {"verdict": "inconclusive", "units": unit, "smallest": smallest}
    effect = effect_of(rows, link["treatment"], link["control"])
    if effect is None:
        return result | {"reason": "The quantity has no value in some of the runs."}
    result |= {"effect": effect.estimate, "n": effect.n, "over": effect.over}
    if effect.n < 2:
        why = (
            "One run of each shows no spread. The number needed is for a spread as large as the margin to be detected."
        )
        return result | {"reason": why, "members_needed": _members_needed(spread=1, margin=1, alpha=alpha)}
    half = effect.half_width(alpha)
    if math.isnan(half):
        return result | {"reason": "The effect is the very same in every run, so the noise is not measured."}

    result |= {"low": effect.estimate - half, "high": effect.estimate + half}
    as_predicted = _predicted_sign(link["direction"], effect.control) * effect.estimate
    margin = as_predicted - smallest
    if margin > half:
        return result | {"verdict": "supported"}
    if margin < -half:
        why = "An effect as large as the smallest that matters is ruled out."
        if as_predicted < -half:
            why = "The effect goes the other way."
        return result | {"verdict": "contradicted", "reason": why}
    needed = _members_needed(effect.error * math.sqrt(effect.n), abs(margin), alpha)
    return result | {"reason": "The interval holds the smallest effect that matters.", "members_needed": needed}


def _predicted_sign(direction: str, control: float) -> int:
    """Give the sign of the predicted effect. "Stronger" means away from zero, and "weaker" towards it."""
    sign = 1 if direction in ("increase", "stronger") else -1
    if direction in ("stronger", "weaker") and control < 0:
        return -sign
    return sign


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
