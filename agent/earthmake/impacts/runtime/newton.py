"""Newton's method for many small problems at once. SciPy takes one at a time, which is too slow for a bootstrap."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

# The cost of parameters along the last axis, in the problems with these numbers along the axis before it.
Cost = Callable[[np.ndarray, np.ndarray], np.ndarray]
STEP, TOLERANCE, MAX_ITERATIONS, MAX_HALVINGS = 1e-5, 1e-6, 60, 20
BATCH = 600  # points whose cost is taken in one call, since the last few problems would spend their time in calls


def minimise(cost: Cost, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Minimise from each row of `start`, whose parameters are of order one, and tell which rows reached a minimum."""
    points, converged = start.copy(), np.zeros(len(start), dtype=bool)
    rows = np.arange(len(start))
    for _ in range(MAX_ITERATIONS):
        if not rows.size:
            break
        value, gradient, hessian = _derivatives(cost, points[rows], rows)
        # A row that has run into the edge of what is possible has no derivatives, and stays there.
        inside = np.isfinite(hessian).all((1, 2))
        rows, value, gradient = rows[inside], value[inside], gradient[inside]
        step = _downhill(gradient, hessian[inside])
        is_done = -(gradient * step).sum(1) < TOLERANCE
        converged[rows[is_done]] = True
        rows, value, step = rows[~is_done], value[~is_done], step[~is_done]
        step = _shortened(cost, points[rows], rows, step, value)
        points[rows] += step
        rows = rows[step.any(1)]  # a row that found no way down would only try the same again
    return points, converged


def _derivatives(cost: Cost, points: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give the cost, and its gradient and Hessian by finite differences."""
    count = points.shape[1]
    steps, pairs = STEP * np.eye(count), list(combinations(range(count), 2))
    nearby = [points, *(points + steps[:, None]), *(points - steps[:, None])]
    nearby += [points + steps[i] + steps[j] for i, j in pairs]
    size = max(BATCH // len(rows), 1)
    costs = np.concatenate([cost(np.array(nearby[at : at + size]), rows) for at in range(0, len(nearby), size)])
    value, ahead, behind = costs[0], costs[1 : 1 + count].T, costs[1 + count : 1 + 2 * count].T

    hessian = np.empty((len(points), count, count))
    for i in range(count):
        hessian[:, i, i] = ahead[:, i] - 2 * value + behind[:, i]
    for (i, j), diagonally in zip(pairs, costs[1 + 2 * count :], strict=True):
        hessian[:, i, j] = hessian[:, j, i] = diagonally - ahead[:, i] - ahead[:, j] + value
    return value, (ahead - behind) / (2 * STEP), hessian / STEP**2


def _downhill(gradient: np.ndarray, hessian: np.ndarray) -> np.ndarray:
    """Give Newton's step, with each curvature taken as positive so that it leads down."""
    curvatures, axes = np.linalg.eigh(hessian)
    along_axes = np.einsum("rij,ri->rj", axes, gradient) / np.maximum(np.abs(curvatures), 1e-3)
    step = -np.einsum("rij,rj->ri", axes, along_axes)
    return np.asarray(step / np.maximum(np.abs(step).max(1, keepdims=True), 1))


def _shortened(cost: Cost, points: np.ndarray, rows: np.ndarray, step: np.ndarray, value: np.ndarray) -> np.ndarray:
    """Halve each step until it lowers the cost."""
    factors = np.zeros(len(rows))  # and stays so where no step is short enough
    too_long = np.arange(len(rows))
    untried = 0.5 ** np.arange(MAX_HALVINGS)
    size = 1  # most steps need no halving
    while too_long.size and untried.size:
        tried, untried = untried[:size], untried[size:]
        is_lower = cost(points[too_long] + tried[:, None, None] * step[too_long], rows[too_long]) < value[too_long]
        factors[too_long] = (tried[:, None] * is_lower).max(0)
        too_long = too_long[~is_lower.any(0)]
        size = max(BATCH // max(too_long.size, 1), 1)
    return np.asarray(factors[:, None] * step)
