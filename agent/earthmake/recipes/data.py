"""One entry under a plan's `data`, with what the checker knows of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from ..questions.quantities import Quantity
from ..runtime.core.kinds import Grid, Kind
from ..runtime.core.periods import YEAR, Period, season_months
from .draft import Step

SPACINGS = (0.1, 0.25, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5, 10, 15, 20, 30, 45, 60, 90)


@dataclass(frozen=True, eq=False)
class Data:
    """Without kinds, as where the files cannot be read, the data are taken to be monthly fields."""

    start: Step  # the raw values, with each scenario spliced to its historical run
    quantity: Quantity
    variables: Sequence[str]
    datasets: Sequence[str]
    simulated: bool
    by_region: bool = False  # a table, of which the question's region is a column
    at_stations: bool = False
    kinds: Sequence[Kind] = ()
    periods: Sequence[Period] = ()  # of each run that has dates

    @property
    def derived(self) -> Quantity:
        """Give the steps that derive the quantity. There are none where the data hold it as it is."""
        is_stored = self.quantity.key in self.variables
        return Quantity(self.quantity.key, self.quantity.name) if is_stored else self.quantity

    @property
    def several(self) -> bool:
        """Tell whether these are models enough for a mean over them. Observations never enter one."""
        return self.simulated and len(self.datasets) > 1

    @property
    def keys(self) -> list[str]:
        """List the keys that tell one run from another."""
        keys = ["dataset"]
        if self.simulated:
            keys += ["experiment", "member"]
        if self.at_stations:
            keys.append("station")
        return keys

    @property
    def dated(self) -> bool:
        return all("time" in kind.dims for kind in self.kinds)

    @property
    def has_years(self) -> bool:
        """Tell a record of years from a single year or a climatology."""
        return self.dated and all(period.stop - period.start > YEAR for period in self.periods)

    @property
    def length(self) -> float:
        """Count the years of the shortest record."""
        return min(((period.stop - period.start) / YEAR for period in self.periods), default=100)

    @property
    def gridded(self) -> bool:
        return all(kind.dims & {"lon", "x", "cell"} for kind in self.kinds)

    @property
    def mappable(self) -> bool:
        return self.gridded and not self.derived.total

    @property
    def absolute(self) -> bool:
        return not any(kind.difference for kind in self.kinds)

    @property
    def frequency(self) -> str:
        return self.kinds[0].frequency if self.kinds else "mon"

    @property
    def season(self) -> str:
        """Give the season of which the data are means already, if any."""
        return self.kinds[0].season if self.kinds else ""

    def is_mean_over(self, season: str) -> bool:
        """Tell whether the data are means over months that include this season, as NDJFM includes DJF."""
        return bool(self.season) and set(season_months(season)) <= set(season_months(self.season))

    @property
    def units(self) -> str:
        """Give the units in which the quantity is reported."""
        return self.quantity.shown or self.stored_units

    @property
    def stored_units(self) -> str:
        if not self.kinds:
            return ""
        return self.kinds[0].units or ""

    @property
    def grids(self) -> list[Grid]:
        return list(dict.fromkeys(kind.grid for kind in self.kinds if kind.grid))


def shared_spacing(grids: Sequence[Grid]) -> float | None:
    """Choose the degrees of a grid that is no finer than any of these. There is none if they are one already."""
    if all(grid.shape == grids[0].shape and grid.box == grids[0].box for grid in grids):
        return None
    widths = []
    for grid in grids:
        square_degrees = (grid.box.north - grid.box.south) * (grid.box.east - grid.box.west)
        widths.append((square_degrees / prod(grid.shape)) ** 0.5)
    return spacing_of_at_least(0.95 * max(widths))


def spacing_of_at_least(degrees: float) -> float:
    return next(spacing for spacing in SPACINGS if spacing >= min(degrees, 90))
