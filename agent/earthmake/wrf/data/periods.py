"""The periods of runs and storms."""

from collections.abc import Iterable

from ...runtime.core.periods import Period


def spanning(periods: Iterable[Period]) -> Period:
    """Give the period from the earliest start to the latest end, with any gaps."""
    periods = list(periods)
    return Period(min(period.start for period in periods), max(period.stop for period in periods))


def first_and_last(period: Period) -> tuple[str, str]:
    """Write a period's first and last minute in full, as in 2020-09-01T00:00."""
    first_minute = Period(period.start, period.start + 1)
    last_minute = Period(period.stop - 1, period.stop)
    return str(first_minute)[:16], str(last_minute)[:16]
