"""Newton's method for many small problems at once. SciPy takes one at a time, which is too slow for a bootstrap."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

# The cost of parameters along the last axis, in the problems with these numbers along the axis before it.
Cost = Callable[[np.ndarray, np.ndarray], np.ndarray]
STEP, TOLERANCE, MAX_ITERATIONS, MAX_HALVINGS = 1e-5, 1e-6, 60, 20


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
        points[rows] += _shortened(cost, points[rows], rows, step, value)
    return points, converged


def _derivatives(cost: Cost, points: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give the cost, and its gradient and Hessian by finite differences."""
    count = points.shape[1]
    steps = STEP * np.eye(count)
    value = cost(points, rows)
    ahead, behind = np.empty_like(points), np.empty_like(points)
    hessian = np.empty((len(points), count, count))
    for i in range(count):
        ahead[:, i], behind[:, i] = cost(points + steps[i], rows), cost(points - steps[i], rows)
        hessian[:, i, i] = ahead[:, i] - 2 * value + behind[:, i]
    for i, j in combinations(range(count), 2):
        diagonally = cost(points + steps[i] + steps[j], rows)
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
    too_long = np.arange(len(rows))
    for _ in range(MAX_HALVINGS):
        if not too_long.size:
            break
        is_lower = cost(points[too_long] + step[too_long], rows[too_long]) < value[too_long]
        too_long = too_long[~is_lower]
        step[too_long] /= 2
    step[too_long] = 0
    return step
