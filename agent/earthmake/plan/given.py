"""What a user says of a series whose file does not say it."""

import shlex
from typing import Literal

from pydantic import Field

from ..catalog import Catalog
from ..runtime.core.errors import listing
from ..runtime.core.variables import extended
from .schema import Strict


class Given(Strict):
    """The keys of an entry under `data`, for one of the series that it reads."""

    stored_as: str = Field(description="the variable's or the column's name in the files")
    dataset: str | None = Field(None, description="by default every dataset that has it")
    variable: str | None = None
    units: str | None = None
    dates: str | None = None
    frequency: Literal["yr", "season", "mon", "day"] | None = None
    missing: list[float] | None = None
    anomaly: bool | None = None
    accumulated: Literal["step", "hour", "day", "month", "running"] | None = None


def how_to_name(variable: str, catalog: Catalog) -> str:
    """Show the flag that makes a series with an unknown name this variable. Without such a series, give ""."""
    known = extended(catalog.own_variables)
    names = list(dict.fromkeys(each.stored_as for each in catalog.records if each.variable not in known))
    names = [name for name in names if name]
    if not names:
        return ""
    if len(names) == 1:
        return f"If {names[0]} is {variable}, add --variable {shlex.quote(f'{names[0]}={variable}')} to `ask`."
    return f"If one of {listing(names)} is {variable}, add --variable NAME={variable} to `ask`, with that name."
