"""What a job asks of a reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...core import variables


@dataclass(frozen=True)
class Options:
    """What to read, and what the catalog or the plan knows of it. The plan's keys under `data` explain most."""

    variable: str
    stored_as: str = ""
    frequency: str = ""
    areas: Sequence[str] = ()  # files of cell areas
    land: Sequence[str] = ()  # and of land fractions
    period: str = ""
    named_period: str = ""  # the part of `period` that the files' names promise, where only those were read
    required: bool = False  # whether the plan asks for that period, rather than for whatever there is
    run_start: str = ""  # the first whole year of the run, whichever of its years are read
    levels: Sequence[float] = ()
    given_units: str = ""
    anomaly: bool = False
    sign: int = 1
    accumulated: str = ""  # the span that the plan states, or else the product of ECMWF whose conventions hold
    dates: str = ""
    missing: Sequence[float] = ()
    pick: Mapping[str, str] | None = None
    entry: Mapping[str, Any] | None = None  # in place of the variable's entry in the table
    header_only: bool = False  # no value need be read

    @property
    def known(self) -> Mapping[str, Any]:
        """Give the variable's entry in the table of variables, which is empty for an unknown one."""
        return self.entry or variables.table().get(self.variable, {})
