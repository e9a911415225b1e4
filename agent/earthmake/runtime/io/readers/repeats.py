"""Time steps that occur more than once in a record. They must agree, but for one step where two files meet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...core import notes
from ...core.errors import Declined
from ...core.periods import Period, ordinal_of

BATCH_VALUES = 2**22  # as many as are compared at a time


def steps_to_use(
    paths: Sequence[str], counts: Sequence[int], stamps: np.ndarray, values: Any, period: Period | None
) -> np.ndarray:
    """Choose one step for each date, in order: the first that holds data. Only repeats within `period` are compared.

    `counts` gives each file's number of steps in `stamps` and `values`.
    """
    _, used, dates = np.unique(stamps, return_index=True, return_inverse=True)
    if len(used) == len(stamps):
        return used
    notes.repaired("Time steps that occur more than once were used once, the first of each.")
    owners = np.repeat(np.arange(len(paths)), counts)  # for each step, the number of its file
    first = used[dates]  # and the first step with its date
    repeats = defaultdict(list)  # by the two files that hold them
    for step in np.flatnonzero(first != np.arange(len(stamps))).tolist():
        repeats[owners[first[step]], owners[step]].append(step)
    for (one, other), steps in repeats.items():
        only_meet = one != other and len(steps) == 1 and min(counts[one], counts[other]) > 1
        for step, fills_in in _differing(values, first, _within(steps, stamps, period)):
            when = stamps[step].strftime("%Y-%m-%d")
            if fills_in:
                used[dates[step]] = step
            elif only_meet:
                notes.repaired(f"{Path(paths[other]).name} repeats {when} with other values. The first were used.")
            else:
                both = f"{paths[one]} holds" if one == other else f"{paths[one]} and {paths[other]} hold"
                raise Declined(
                    f"{both} different values for the same dates, such as {when}. Move the wrong file out of the "
                    "data, or name the right ones with `file` in the plan."
                )
    return used


def agree(one: Any, other: Any) -> bool:
    """Tell whether two arrays are the same but for rounding."""
    one, other = np.asarray(one), np.asarray(other)
    return one.shape == other.shape and bool(np.allclose(one, other, rtol=0, atol=_slack(one), equal_nan=True))


def _slack(values: np.ndarray) -> float:
    """Give the difference that can come from each file's own packing."""
    return 1e-4 * float(np.fmax.reduce(np.abs(values), axis=None, initial=0))


def _within(steps: list[int], stamps: np.ndarray, period: Period | None) -> list[int]:
    if period is None:
        return steps
    return [step for step in steps if period.start <= ordinal_of(stamps[step]) < period.stop]


def _differing(values: Any, first: np.ndarray, steps: list[int]) -> Iterator[tuple[int, bool]]:
    """Yield each repeat that holds other values than its first occurrence, and whether that one is empty."""
    batch = max(BATCH_VALUES // int(np.prod(values.shape[1:])), 1)
    for start in range(0, len(steps), batch):
        chosen = steps[start : start + batch]
        earlier, later = np.asarray(values[first[chosen]]), np.asarray(values[chosen])
        if agree(earlier, later):
            continue
        slack = _slack(earlier)
        for step, one, other in zip(chosen, earlier, later, strict=True):
            if np.isfinite(other).any() and not np.allclose(one, other, rtol=0, atol=slack, equal_nan=True):
                yield step, not np.isfinite(one).any()
