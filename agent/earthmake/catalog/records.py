"""What the catalog knows of one variable in one file, and of a run made of such files."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..runtime.periods import Period, gaps_between


class Record(NamedTuple):
    path: str  # relative to its root
    dataset: str
    variable: str
    experiment: str = ""  # observations have neither an experiment nor a member
    member: str = ""
    frequency: str = ""  # yr, mon, day, ..., "climatology", "fx", or "" with no dates
    table: str = ""
    grid: str = ""
    version: str = ""
    period: Period | None = None
    stored_as: str = ""
    anomaly: bool = False
    root: str = ""


@dataclass(frozen=True)
class Run:
    """The files that hold one variable of one simulation or product, in one version and on one grid."""

    files: tuple[Record, ...]

    @property
    def first(self) -> Record:
        return self.files[0]

    @cached_property
    def period(self) -> Period | None:
        periods = [file.period for file in self.files if file.period]
        return Period(min(p.start for p in periods), max(p.stop for p in periods)) if periods else None

    @cached_property
    def gaps(self) -> list[Period]:
        return gaps_between([file.period for file in self.files if file.period]) if self.period else []

    def covers(self, period: Period) -> bool:
        if self.period is None:
            return False
        return self.period.covers(period.closed_by(self.period)) and not any(gap.overlaps(period) for gap in self.gaps)


def member_order(member: str) -> list[object]:
    """Sorts r2i1p1f1 before r10i1p1f1."""
    return [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", member)]
