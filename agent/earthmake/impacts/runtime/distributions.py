"""The distributions of extremes, each by its location, scale and shape, with Coles' (2001) sign of the shape."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Name = Literal["gev", "gpd", "normal", "gamma"]
IN_WORDS = {"gev": "GEV", "gpd": "generalised Pareto", "normal": "normal", "gamma": "gamma"}
WITH_SHAPE = ("gev", "gpd")


@dataclass(frozen=True)
class Distribution:
    """The normal and the gamma have their mean as `location`, and their standard deviation as `scale`.

    Peaks over a threshold are written as a point process (Coles 2001, chapter 7), which has the parameters of the
    GEV. Its peaks follow the generalised Pareto distribution, and its chance is a number of peaks a year.
    """

    name: str
    location: Any
    scale: Any
    shape: Any
    lower: bool = False  # the low values are the extreme ones. A GEV or GPD is then that of the negated values.

    def chance(self, level: Any) -> np.ndarray:
        """Give the chance in a year of a value at least as extreme as this level."""
        if self.name in WITH_SHAPE:
            rate = np.exp(-self._reduced(level))
            return np.asarray(rate if self.name == "gpd" else -np.expm1(-rate))
        return np.asarray(self._of_scipy().cdf(level) if self.lower else self._of_scipy().sf(level))

    def level(self, chance: Any) -> np.ndarray:
        """Give the level that is reached with this chance in a year."""
        from scipy.special import boxcox

        if self.name in WITH_SHAPE:
            rate = chance if self.name == "gpd" else -np.log1p(-chance)
            return np.asarray(self.location + self._sign * self.scale * boxcox(1 / rate, self.shape))
        return np.asarray(self._of_scipy().ppf(chance) if self.lower else self._of_scipy().isf(chance))

    def bound(self) -> np.ndarray:
        """Give the level beyond which no value lies. Only a negative shape has one."""
        return np.where(
            self.shape < 0, self.location - self._sign * self.scale / np.minimum(self.shape, -1e-12), np.nan
        )

    def log_density(self, values: Any, is_threshold: Any = False) -> np.ndarray:
        """Give each value's term of the log-likelihood. That of a year's threshold is minus its expected peaks.

        These are written out because a bootstrap needs millions of them, which takes scipy.stats ten times as long.
        """
        if self.name == "normal":
            return np.asarray(-(((values - self.location) / self.scale) ** 2) / 2 - np.log(self.scale * _ROOT_2PI))
        if self.name == "gamma":
            from scipy.special import gammaln

            form, unit = (self.location / self.scale) ** 2, self.scale**2 / self.location
            return np.asarray(form * np.log(values / unit) - values / unit - np.log(values) - gammaln(form))
        reduced = self._reduced(values)
        intensity = -(1 + self.shape) * reduced - np.log(self.scale)
        if self.name == "gpd":
            return np.where(is_threshold, -np.exp(-reduced), intensity)
        return np.asarray(intensity - np.exp(-reduced))

    @property
    def _sign(self) -> int:
        return -1 if self.lower else 1

    def _reduced(self, values: Any) -> np.ndarray:
        """Transform values to the standard Gumbel's. Beyond a bound of the distribution they are infinite."""
        shape = np.where(self.shape == 0, 1e-12, self.shape)
        stretched = (values - self.location) * (self._sign * shape / self.scale)
        return np.asarray(np.log1p(np.maximum(stretched, -1)) / shape)

    def _of_scipy(self) -> Any:
        from scipy import stats

        if self.name == "normal":
            return stats.norm(self.location, self.scale)
        return stats.gamma((self.location / self.scale) ** 2, scale=self.scale**2 / self.location)


_ROOT_2PI = np.sqrt(2 * np.pi)
