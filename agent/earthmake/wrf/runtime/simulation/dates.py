"""Dates as namelist.input writes them."""

from datetime import datetime

DATE_UNITS = ("year", "month", "day", "hour", "minute", "second")


def date_entries(which: str, moment: datetime, domains: int) -> dict[str, list[int]]:
    """Give the entries of &time_control for the "start" or the "end", the same on every domain."""
    return {f"{which}_{unit}": [getattr(moment, unit)] * domains for unit in DATE_UNITS}
