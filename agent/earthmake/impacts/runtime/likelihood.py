"""Maximum-likelihood fits of a distribution that may follow covariates, and their bootstrap."""

from dataclasses import dataclass

import numpy as np

from .distributions import WITH_SHAPE, Distribution
from .newton import minimise

LOCATION, LOG_SCALE, SHAPE, SLOPES = 0, 1, 2, slice(3, None)  # the places in a row of parameters
SEED = 0


@dataclass(frozen=True)
class Sample:
    years: np.ndarray
    values: np.ndarray
    covariates: np.ndarray  # (value, covariate), as departures from their means
    is_threshold: np.ndarray  # among peaks, each year has one entry that holds the threshold


@dataclass(frozen=True)
class Model:
    """With covariates T, the location is μ + αT. If it `scales`, location and scale both grow as exp(αT) instead."""

    distribution: str
    lower: bool = False
    scales: bool = False
    shape_prior: float | None = None

    def at(self, parameters: np.ndarray, covariates: np.ndarray) -> Distribution:
        """Give the distribution for each row of parameters, with a last axis for the rows of covariates."""
        location, scale = parameters[..., [LOCATION]], np.exp(parameters[..., [LOG_SCALE]])
        if covariates.shape[1]:
            effect = parameters[..., SLOPES] @ covariates.T
            if self.scales:
                growth = np.exp(effect)
                location, scale = location * growth, scale * growth
            else:
                location = location + effect
        return Distribution(self.distribution, location, scale, parameters[..., [SHAPE]], self.lower)

    def log_likelihood(self, parameters: np.ndarray, sample: Sample, weights: np.ndarray) -> np.ndarray:
        terms = self.at(parameters, sample.covariates).log_density(sample.values, sample.is_threshold)
        return np.asarray(np.where(weights > 0, terms * weights, 0).sum(-1))

    def fit(self, sample: Sample, draws: int, pivotal: bool = True) -> np.ndarray | None:
        """Give the estimate in the first row and the bootstrap's draws in the others, or None if the fit fails."""
        with np.errstate(all="ignore"):  # the search passes through parameters for which a value is impossible
            start = self._first_guess(sample)
            estimate, converged = self._maximise(sample, np.ones((1, len(sample.values))), start)
            if not converged[0]:
                return None
            # A draw that ends at the least shape is kept there. To drop it would narrow the interval.
            refits, _ = self._maximise(sample, _resampled_years(sample, draws), estimate[0])
        return np.vstack([estimate, self._reflected(estimate, refits) if pivotal else refits])

    def _reflected(self, estimate: np.ndarray, refits: np.ndarray) -> np.ndarray:
        """Turn refits into parameters that may be the true ones, by taking each refit's error off the estimate.

        The refits themselves repeat the estimate's bias, and their intervals are too narrow. As in Student's t, each
        error counts in units of the refit's own standard error (Davison and Hinkley 1997, section 5.2).
        """
        errors = refits - estimate
        if self.distribution == "gpd":  # its standard errors grow as 1 + shape, until that nears zero
            errors /= np.maximum((1 + refits[:, [SHAPE]]) / (1 + estimate[0, SHAPE]), 0.5)
        else:  # those of the location and the slopes grow as the scale
            stretch = np.exp(-errors[:, [LOG_SCALE]])
            errors[:, [LOCATION]] *= stretch
            errors[:, SLOPES] *= stretch
        return np.asarray(estimate - errors)

    def _first_guess(self, sample: Sample) -> np.ndarray:
        """Match the moments with a shape of 0, for which every value is possible."""
        values, sign = sample.values[~sample.is_threshold], -1 if self.lower else 1
        location, scale = values.mean(), values.std()
        if self.distribution == "gev":
            scale *= np.sqrt(6) / np.pi
            location -= sign * np.euler_gamma * scale
        elif self.distribution == "gpd":
            threshold = sample.values[sample.is_threshold][0]
            scale = abs(location - threshold)
            location = threshold + sign * scale * np.log(len(values) / sample.is_threshold.sum())
        return np.array([location, np.log(scale), 0, *np.zeros(sample.covariates.shape[1])])

    def _maximise(self, sample: Sample, weights: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Fit once for each row of weights."""
        spread = np.exp(start[LOG_SCALE])
        slope = spread / abs(start[LOCATION]) if self.scales else spread
        sizes = np.diag([spread, 1, 1, *(slope / sample.covariates.std(0))])
        if self.distribution not in WITH_SHAPE:
            sizes = np.delete(sizes, SHAPE, axis=0)

        def cost(moves: np.ndarray, rows: np.ndarray) -> np.ndarray:
            parameters = start + moves @ sizes
            total = -self.log_likelihood(parameters, sample, weights[rows])
            if self.shape_prior:
                total += (parameters[..., SHAPE] / self.shape_prior) ** 2 / 2
            # Below a shape of -1 the likelihood grows without limit (Smith 1985, Biometrika 72, 67).
            return np.where(np.isfinite(total) & (parameters[..., SHAPE] > -1), total, np.inf)

        moves, converged = minimise(cost, np.zeros((len(weights), len(sizes))))
        return start + moves @ sizes, converged


def _resampled_years(sample: Sample, draws: int) -> np.ndarray:
    """Draw the years with replacement, and give how often each value is drawn. A year's peaks stay together."""
    years, year_of_value = np.unique(sample.years, return_inverse=True)
    counts = np.random.default_rng(SEED).multinomial(len(years), np.full(len(years), 1 / len(years)), draws)
    return counts[:, year_of_value].astype(float)
