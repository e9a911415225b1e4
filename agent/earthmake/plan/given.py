"""What a user says of a series whose file does not say it."""

from typing import Literal

from pydantic import Field

from .schema import Strict


class Given(Strict):
    """The keys of an entry under `data`, for one of the series that it reads."""

    stored_as: str = Field(description="the variable's or the column's name in the files")
    dataset: str | None = Field(None, description="by default every dataset that has it")
    called: str | None = Field(None, description="a new name for its dataset, so that it can `match` another's")
    variable: str | None = None
    units: str | None = None
    dates: str | None = None
    frequency: Literal["yr", "season", "mon", "day"] | None = None
    missing: list[float] | None = None
    anomaly: bool | None = None
    accumulated: Literal["step", "hour", "day", "month", "running"] | None = None
