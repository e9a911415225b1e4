"""The record of the cells that a mean or a score is over, by which `subtract` and `rank` tell unequal masks."""

import json
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import xarray as xr

from .estimates import ratio

RECORD = "cells_with_data"  # the attribute, which is a `Cells` in a job and its text in a file


@dataclass(frozen=True, eq=False)
class Cells:
    """The area that ever has data. That of a lazy mean is NaN until the pass that computes it fills it in."""

    areas: np.ndarray  # with a first axis of levels, or of length one
    grid_area: float
    levels: tuple[float, ...] = ()

    @classmethod
    def of(cls, data: xr.DataArray) -> "Cells | None":
        record = data.attrs.get(RECORD)
        if not isinstance(record, str):
            return record
        areas, grid_area, levels = json.loads(record)
        return cls(np.array(areas), grid_area, tuple(levels))

    def by_level(self) -> np.ndarray:
        """Average the areas over any other dimensions."""
        areas = self.areas.reshape(len(self.areas), -1)
        return ratio(np.nansum(areas, 1), np.isfinite(areas).sum(1))

    def at(self, level: float) -> Self:
        if level not in self.levels:
            return self
        index = self.levels.index(level)
        return replace(self, areas=self.areas[index : index + 1], levels=(level,))

    def share_of(self, other: "Cells") -> float:
        """Give the smaller area as a share of the larger, at the level where they differ most."""
        ours, theirs = self.by_level(), other.by_level()
        if len(ours) > 1 or len(theirs) > 1:
            _, here, there = np.intersect1d(np.round(self.levels, 2), np.round(other.levels, 2), return_indices=True)
            ours, theirs = ours[here], theirs[there]
        shares = ratio(np.minimum(ours, theirs), np.maximum(ours, theirs))
        return float(shares[shares > 0].min(initial=1))

    def __str__(self) -> str:
        return json.dumps([self.by_level().tolist(), self.grid_area, self.levels])

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # xarray copies attributes, and a copy would never be filled in
