"""The Query: all that a question says, as a small frozen record."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from ..catalog.records import scenario_family
from ..runtime.core.errors import Declined

OBSERVATIONS = "observations"  # the dataset that a question means by that word
SINGLE = ("variable", "level", "latitude", "region", "season", "period", "baseline", "reference", "units")
PLURAL = ("datasets", "excluded", "experiments", "members")


@dataclass(frozen=True)
class Query:
    """What was asked. Its parts are its terms, the fields that are set and its details: a plan must use them all."""

    terms: frozenset[str] = frozenset()  # the analysis and the outputs: trend, map, percent, ranking, ...
    variable: str | None = None
    level: str | None = None
    latitude: float | None = None
    region: Any = None  # as a plan writes it
    season: str | None = None
    period: str | None = None  # 1979/2014, 1979/, /1999, "last 20", "first 20" or "years 21/150"
    baseline: str | None = None
    datasets: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    reference: str | None = None
    experiments: tuple[str, ...] = ()  # a name that ends in * stands for all that start so
    members: tuple[str, ...] = ()
    units: str | None = None
    # What few recipes need, such as "lag" or "above". A field's further values are under "second <field>".
    details: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    # A question about two cases: this query is the first.
    versus: "Query | None" = None
    contrast: str = ""  # difference, ratio, correlation, regression, or "both" for the two side by side
    differs_in: str = ""  # the field that tells the cases apart
    # These are no parts. They describe the question and its reading.
    traits: frozenset[str] = frozenset()  # what follows from the parts, such as "observed" or "short_period"
    only_variable: str | None = None  # where none is named, and the data have just one
    typed: Mapping[str, str] = field(default_factory=dict)  # the words behind each part
    assumptions: tuple[str, ...] = ()

    def says(self, *terms: str) -> bool:
        """Tell whether the question has any of these terms or traits."""
        self.use(*terms)
        return not (self.terms | self.traits).isdisjoint(terms)

    def says_all(self, *terms: str) -> bool:
        return all(map(self.says, terms))

    def every(self, name: str) -> tuple[Any, ...]:
        """Give all the values of a detail, or of a field that usually has one."""
        if name not in SINGLE:
            self.use(name)
            return self.details.get(name, ())
        first = getattr(self, name)
        if first is None:
            return ()
        return first, *self.every(f"second {name}")

    def one(self, name: str) -> Any:
        """Give the one value of a detail, or None."""
        values = self.every(name)
        if len(values) > 1:
            raise Declined(f"Ask about one {name.replace('_', ' ')} at a time. The question names {len(values)}.")
        return values[0] if values else None

    @property
    def parts(self) -> set[str]:
        fields = {name for name in (*SINGLE, *PLURAL) if vars(self)[name] not in (None, ())}
        return {*self.terms, *fields, *self.details}

    def has(self, *parts: str) -> bool:
        """Tell whether the question has any of these parts or traits, without counting them as used."""
        return not (self.parts | self.traits).isdisjoint(parts)

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def with_traits(self, *traits: str) -> Self:
        return self.but(traits=self.traits.union(traits))

    def with_detail(self, name: str, *values: Any) -> Self:
        return self.but(details={**self.details, name: values})

    def assuming(self, assumption: str) -> Self:
        return self.but(assumptions=(*self.assumptions, assumption))

    def record(self) -> dict[str, Any]:
        """Give what is set as plain data, for the bundle."""
        entries = asdict(self) | {"terms": sorted(self.terms), "traits": sorted(self.traits)}
        entries["versus"] = self.versus.record() if self.versus else None
        return {name: value for name, value in entries.items() if value or value == 0}

    def use(self, *parts: str) -> None:
        """Count these parts as used, as reading them does. Only a `WatchedQuery` keeps count."""


class WatchedQuery(Query):
    """A query that notes which of its parts are read, so that a part which a recipe overlooks is found."""

    used: set[str]

    @classmethod
    def of(cls, query: Query) -> "WatchedQuery":
        watched = cls(**vars(query))
        vars(watched)["used"] = set()
        return watched

    def __getattribute__(self, name: str) -> Any:
        if name in SINGLE or name in PLURAL:
            self.use(name)
        return super().__getattribute__(name)

    def use(self, *parts: str) -> None:
        self.used.update(parts)


def is_scenario(experiment: str) -> bool:
    return bool(scenario_family(experiment))


def is_one_day(period: str | None) -> bool:
    first, _, last = (period or "").partition("/")
    return first == last and first.count("-") == 2


def length_in_years(period: str | None) -> int:
    """Count the years of a period such as 1979/2014. One that is open, relative or in months has 0."""
    first, _, last = (period or "").removeprefix("years ").partition("/")
    if not (first.isdigit() and last.isdigit()):
        return 0
    return int(last) - int(first) + 1
