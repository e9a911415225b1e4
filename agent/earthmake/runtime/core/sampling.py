"""What a kind's period, gaps and hours tell of its sampling, so that the checker declines what no job could give."""

from dataclasses import dataclass

import numpy as np

from . import timeaxis
from .errors import Declined, listing
from .estimates import LEAST_COVERAGE, is_enough, ratio
from .kinds import Kind
from .periods import DAY, FULL_MONTH_NAMES, MONTH, MONTH_NAMES, OPEN, YEAR, Period, gaps_in, merged, season_months

LEAST_OF_A_MONTH = 0.5  # the share of its days with which a month enters a longer mean
SLIGHT = 0.02  # the share of a record that a calendar month with no data may have, as a day that closes a record does


@dataclass(frozen=True)
class Months:
    """The months of a record that lie in its season."""

    index: np.ndarray  # year * 12 + month - 1
    length: np.ndarray  # the share of each that lies in the period
    absent: np.ndarray  # the share of each that lies in a gap

    @classmethod
    def of(cls, kind: Kind, period: Period) -> "Months":
        whole = period.widened_to(MONTH)
        index = np.arange(whole.start // MONTH, whole.stop // MONTH)
        if kind.season and kind.frequency != "yr":
            index = index[np.isin(index % 12 + 1, season_months(kind.season))]
        length = _overlap(index, period)
        absent = np.zeros(len(index))
        for gap in kind.gaps:
            first, last = np.searchsorted(index, [gap.start // MONTH, gap.stop // MONTH + 1])
            absent[first:last] += _overlap(index[first:last], gap.shared_with(period))
        return cls(index, length, absent)

    @property
    def available(self) -> np.ndarray:
        """Tell whether each has enough data to enter a mean."""
        return np.asarray(self.absent <= (1 - LEAST_OF_A_MONTH) * self.length)

    @property
    def calendar_month(self) -> np.ndarray:
        return self.index % 12 + 1


def within(kind: Kind, period: str, allow_gaps: bool = True) -> Kind:
    """Cut a kind to a period. The data must reach into its first and its last year, month or day, as it is written."""
    wanted = Period.parse(period)
    if "time" not in kind.dims:
        if kind.period == wanted:
            return kind
        cause = f"are a mean over {kind.period}" if kind.period else "have no dates"
        raise Declined(f"The period {period} cannot be selected, as the data {cause}.")
    if kind.period is None:
        return kind
    reach = _reach(kind, kind.period, wanted)
    wanted = wanted.closed_by(kind.period)
    if not reach.covers(wanted):
        message = f"The data cover {kind.period}, not {period}."
        if wanted.overlaps(kind.period):
            message += f" The nearest period is {wanted.shared_with(kind.period)}."
        raise Declined(message)
    if not wanted.aligned(timeaxis.STEP.get(kind.frequency, 1)):
        raise Declined(f"The period {period} cuts through a time step of these data ({kind.frequency}).")
    gaps = gaps_in(wanted, kind.period, kind.gaps)
    if gaps == (wanted,) or (gaps and not allow_gaps):
        raise Declined(f"The data have a gap in {listing(gaps)}. Add the missing files, or choose another period.")
    return kind.but(period=wanted, gaps=gaps)


def _reach(kind: Kind, record: Period, wanted: Period) -> Period:
    """Widen a record to the whole years, months or days in which the wanted period is written."""
    if not timeaxis.can_be_padded(kind.frequency, kind.season):
        return record
    ends = [end for end in (wanted.start, wanted.stop) if abs(end) != OPEN]
    for unit in (YEAR, MONTH, DAY):
        if all(end % unit == 0 for end in ends):
            return record.widened_to(unit)
    return record


def require_whole_day(kind: Kind) -> None:
    """Decline a record of some hours of the day only."""
    if kind.hours:
        raise Declined(
            f"The data hold only {listing(f'{hour:02}:00' for hour in kind.hours)} UTC of each day, which is no mean "
            f"of the day. Get hours that span the day, or ask for these with `select: {{hours: {list(kind.hours)}}}`."
        )


def require_every_month(kind: Kind) -> None:
    """Decline a record that lacks some month of its season in every year, as nothing tells what it is like."""
    if not (kind.period and kind.gaps) or kind.frequency in ("yr", "season"):
        return
    months = Months.of(kind, kind.period)
    present = set(months.calendar_month[months.available].tolist())
    lacking = ~np.isin(months.calendar_month, list(present))
    if months.length[lacking].sum() <= SLIGHT * months.length.sum():
        return
    absent = _in_words(set(months.calendar_month[lacking].tolist()))
    if np.mean(months.absent[lacking] < months.length[lacking]) > 0.5:
        raise Declined(f"The data hold under half of the days of {absent} in each year. Add the missing days.")
    if not present:
        raise Declined(f"The data hold nothing of {absent} in {kind.period}. Add the missing months.")
    season = _longest_season(present)
    raise Declined(
        f"The data hold only {_in_words(present)} in {kind.period}, and never {absent}. Add the missing months, or ask "
        f"for those that are there, as in `seasonal_mean: {{season: {season}}}`."
    )


def require_coverage(kind: Kind, coverage: float = LEAST_COVERAGE) -> None:
    """Decline a record whose hours, months or years cannot stand for its period. A coverage of 0 accepts any gaps."""
    if "time" not in kind.dims:
        return
    require_whole_day(kind)
    if coverage:
        require_every_month(kind)
    require_enough_years(kind, coverage)


def require_enough_years(kind: Kind, coverage: float) -> None:
    """Decline a record that holds its calendar months in too few of its years, or mostly in those at one end."""
    if not (kind.period and kind.gaps):
        return
    months = Months.of(kind, kind.period)
    weights = months.length * months.available
    # A calendar month that never has data is for `require_every_month` to judge.
    possible = months.length * np.isin(months.calendar_month, months.calendar_month[months.available])
    share = float(ratio(weights.sum(), possible.sum(), otherwise=0))
    shift = 0.0  # of the data's mean date from the middle, in lengths of the period
    if share and kind.period.years > 1:
        years = months.index // 12
        shift = (np.average(years, weights=weights) - np.average(years, weights=possible)) / (np.ptp(years) + 1)
    if coverage and not is_enough(share, shift, coverage):
        raise Declined(
            f"The data have a gap in {listing(kind.gaps, 4)}, and hold {share:.0%} of {kind.period}. It needs "
            f"{coverage:.0%}, not gathered at one end. Add the missing files, or select a period that the data cover."
        )


def missing_years(kind: Kind, years: Period, season: tuple[int, ...], coverage: float) -> tuple[Period, ...]:
    """Find the stretches of years whose season, named for its last month, has too few data for a mean."""
    if not (kind.period and kind.gaps):
        return ()
    if kind.moving_mask:  # nothing is estimated under it, so an absent month would shift its year
        coverage = 1
    months = Months.of(kind, kind.period)
    counted = months.available & np.isin(months.calendar_month, season)
    year_of_month = months.index // 12 + (months.calendar_month > season[-1])
    gaps: list[Period] = []
    for year in range(years.start // YEAR, years.stop // YEAR):
        if not is_enough(np.sum(counted & (year_of_month == year)) / len(season), 0, coverage):
            gaps.append(Period(year * YEAR, (year + 1) * YEAR))
    return merged(gaps)


def _overlap(index: np.ndarray, period: Period) -> np.ndarray:
    """Give the share of each month that lies in a period."""
    inside = np.minimum((index + 1) * MONTH, period.stop) - np.maximum(index * MONTH, period.start)
    return np.asarray(np.maximum(inside, 0) / MONTH)


def _stretches(months: set[int]) -> list[list[int]]:
    """Group some of the calendar months into those that follow one another, also across New Year."""
    stretches = []
    for first in sorted(months):
        month_before = (first - 2) % 12 + 1
        if month_before in months:
            continue
        stretch = [first]
        while stretch[-1] % 12 + 1 in months:
            stretch.append(stretch[-1] % 12 + 1)
        stretches.append(stretch)
    return stretches or [sorted(months)]  # none of all twelve months is a first one


def _in_words(months: set[int]) -> str:
    return listing(" to ".join(_ends(stretch, FULL_MONTH_NAMES)) for stretch in _stretches(months))


def _longest_season(months: set[int]) -> str:
    return "-".join(_ends(max(_stretches(months), key=len), list(MONTH_NAMES)))


def _ends(stretch: list[int], names: list[str]) -> list[str]:
    """Name the first and the last month of a stretch, or its only one."""
    return [names[month - 1].title() for month in dict.fromkeys([stretch[0], stretch[-1]])]
