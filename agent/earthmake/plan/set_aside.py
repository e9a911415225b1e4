"""The split of the data into a part to search and a part that is set aside to test what the search finds.

The split is made where the files are read. So no anomaly, trend, filter or lag of one part can reach into the other.
"""

import re
from dataclasses import dataclass, replace
from statistics import median_low
from typing import Any

from ..catalog import Catalog, Record
from ..catalog.records import member_order
from ..runtime.core.errors import Declined, unknown
from ..runtime.core.periods import OPEN, YEAR, Period
from .schema import SetAside
from .sources.source import Source, SourceItem

SHARE_OF_YEARS = 0.4
ENOUGH_MODELS, ENOUGH_MEMBERS = 8, 6  # to set half of them aside
SEEDS, FIRST_FRESH_SEED = 4, 1000  # a search has at most the seeds 0 to 999


@dataclass(frozen=True)
class Part:
    """One side of the split."""

    split: SetAside
    is_aside: bool
    years: Period | None

    @classmethod
    def of(cls, split: SetAside, catalog: Catalog, is_aside: bool = False) -> "Part":
        """Find a part. The search gets the years before those set aside, or those after if they hold more data."""
        if not split.years:
            return cls(split, is_aside, None)
        aside = Period.parse(split.years)
        if is_aside:
            return cls(split, True, aside)

        def data_in(period: Period) -> float:
            return sum(run.length_in(period) for run in catalog.runs)

        before, after = Period(-OPEN, aside.start), Period(aside.stop, OPEN)
        return cls(split, False, max(before, after, key=data_in))

    def catalog(self, whole: Catalog) -> Catalog:
        """Give the catalog as if it held no other data. It is never scanned again, which would bring those back."""
        whole = whole.current(whole.unchecked)
        records = []
        for record in whole.records:
            if kept := self._record(record):
                records.append(kept)
        return replace(whole, records=records, unchecked={})

    def entry(self, entry: Any) -> Any:
        """Narrow the years that an entry under `data` names."""
        named = isinstance(entry, dict) and (entry.get("period") or entry.get("dates"))
        if not (self.years and named):
            return entry
        wanted = Period.parse(named)
        if not wanted.overlaps(self.years):
            raise Declined(f"Nothing of {named} lies in the years {self._words}.")
        return entry | {"period": _text(_shared(wanted, self.years))}

    def check(self, source: Source) -> None:
        """Decline a source that reaches into the other part, as one that does not come from the catalog may."""
        for item in source.items:
            period = item.kind.period
            if self.years and period and not self.years.covers(period):
                raise Declined(f"It reads {period}, and may only read the years {self._words}. Give it a `period`.")
            if not self.is_aside and is_set_aside(item, self.split):
                raise Declined(f"It reads {item.keys[self.split.key]}, which is set aside.")

    @property
    def _words(self) -> str:
        if self.is_aside:
            return f"that are set aside, {self.split.years}"
        return f"outside {self.split.years}"

    def _record(self, record: Record) -> Record | None:
        """Give what this part holds of a record. Cell areas, and observations beside split models, are in both."""
        if self.years:
            return _cut(record, self.years)
        if record.frequency == "fx":
            return record
        if self.split.members and record.member:
            is_aside = record.member in self.split.members
        elif self.split.datasets and (_is_model(record) or record.dataset in self.split.datasets):
            is_aside = record.dataset in self.split.datasets
        else:
            return record
        return record if is_aside == self.is_aside else None


def is_set_aside(item: SourceItem, split: SetAside) -> bool:
    if split.years:
        return item.kind.period is not None and Period.parse(split.years).overlaps(item.kind.period)
    if split.seeds:
        member = item.keys.get("member", "")
        return member.isdigit() and int(member) >= FIRST_FRESH_SEED
    return item.keys.get(split.key) in [*split.members, *split.datasets]


def with_fresh_seeds(entry: dict[str, Any], searched: Source, count: int) -> dict[str, Any]:
    """Give the entry of a simulation other seeds than those that were searched. Other entries stay as they are."""
    offer = searched.details.get("follow_up")
    if not offer:
        return entry
    members = offer["members"] | {"first": FIRST_FRESH_SEED, "count": count}
    return entry | {offer["key"]: entry[offer["key"]] | {"members": members}}


def choose_split(catalog: Catalog, wish: str = "") -> SetAside:
    """Choose what to set aside from names and dates alone. `wish` is years, members, models, seeds, or their names."""
    models = sorted({record.dataset for record in catalog.records if _is_model(record)}, key=str.lower)
    members = sorted(catalog.values("member"), key=member_order)
    if not wish:
        wish = _usual_split(catalog, models, members)
    if wish == "seeds":
        return SetAside(seeds=SEEDS)
    if wish == "years":
        return later_years([run.period for run in catalog.runs if run.period])
    if wish in ("models", "members"):
        names = models if wish == "models" else members
        if len(names) < 2:
            raise Declined(f"The data have too few {wish} to set some aside. Use --set-aside years.")
        every_other = names[1::2]
        return SetAside(datasets=every_other) if wish == "models" else SetAside(members=every_other)
    if years := re.fullmatch(r"(\d{1,4})\s*[-–/]\s*(\d{1,4})", wish):
        return SetAside(years=str(Period.parse(f"{years[1]}/{years[2]}")))
    return _named([name.strip() for name in wish.split(",")], catalog.values("dataset"), members)


def later_years(periods: list[Period]) -> SetAside:
    """Set aside the last two fifths of the typical record, and all that follows."""
    if not periods:
        raise Declined("The data have no dates, so no years can be set aside.")
    starts = []
    for period in periods:
        length = period.stop - period.start
        starts.append(round((period.stop - SHARE_OF_YEARS * length) / YEAR))
    last = (max(period.stop for period in periods) - 1) // YEAR
    return SetAside(years=f"{min(median_low(starts), last)}/{last}")


def _usual_split(catalog: Catalog, models: list[str], members: list[str]) -> str:
    if not catalog.records:
        return "seeds"
    if len(models) >= ENOUGH_MODELS:
        return "models"
    return "members" if len(members) >= ENOUGH_MEMBERS else "years"


def _named(names: list[str], datasets: list[str], members: list[str]) -> SetAside:
    if set(names) <= set(members):
        return SetAside(members=names)
    for name in names:
        if name not in datasets:
            choices = ["years", "members", "models", "seeds", *datasets]
            raise Declined(f"--set-aside: {unknown('choice', name, choices)} Years are written as 2005/2024.")
    return SetAside(datasets=names)


def _is_model(record: Record) -> bool:
    """Recognise a simulation, or a row of a table of models."""
    return bool(record.experiment or (record.row and not record.period))


def _cut(record: Record, years: Period) -> Record | None:
    if record.period is None or years.covers(record.period):
        return record
    if not years.overlaps(record.period) or record.frequency in ("climatology", "mean"):  # a mean cannot be cut
        return None
    gaps = tuple(_shared(gap, years) for gap in record.gaps if gap.overlaps(years))
    return record._replace(period=_shared(record.period, years), gaps=gaps)


def _shared(one: Period, other: Period) -> Period:
    return Period(max(one.start, other.start), min(one.stop, other.stop))


def _text(period: Period) -> str:
    """Write a period that may be open at one end."""
    if period.start == -OPEN:
        return "/" + str(Period(0, period.stop)).partition("/")[2]
    if period.stop == OPEN:
        return str(Period(period.start, period.start + YEAR)).partition("/")[0] + "/"
    return str(period)
