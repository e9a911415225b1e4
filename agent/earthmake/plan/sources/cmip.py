"""How ESGF knows a variable in an experiment, in CMIP6 and in CMIP7."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from ...runtime.core.errors import Declined, listing
from ...runtime.core.periods import OPEN, YEAR, Period, cover
from ...runtime.io.fetching.esgf_index import MEMBER_FACET
from .downloads import Download

# The CMIP6 data request's monthly tables. Other variables are in Amon.
TABLES = {
    "Omon": "tos sos zos hfds mlotst fgco2 thetao so uo vo msftmz msftyz".split(),
    "SImon": "siconc sithick sivol simass".split(),
    "Lmon": "mrro mrros mrso mrsos gpp nbp lai cVeg".split(),
    "LImon": "snc snw snd".split(),
}
# CMIP7's area types, by the first letter of a CMIP6 table: ocean, sea ice and land.
AREA_TYPES = {"O": ("sea",), "S": ("si", "u"), "L": ("lnd",)}
ON_LEVELS = "ta ua va zg hus hur wap thetao so uo vo".split()
# The years of the experiments whose names start so. Some runs of a scenario go on after 2100.
SPANS = {
    "CMIP6": {"historical": "1850/2014", "hist-": "1850/2020", "amip": "1979/2014", "ssp": "2015/2300"},
    "CMIP7": {
        "historical": "1850/2021",
        "esm-hist": "1850/2021",
        "amip": "1979/2021",
        "scen7": "2022/2500",
        "esm-scen7": "2022/2500",
    },
}


@dataclass(frozen=True)
class Part:
    """One variable in one experiment, of any model."""

    project: str
    experiment: str
    variable: str
    table: str  # CMIP6's. CMIP7 has none, but the name still tells the realm and the frequency.
    period: str  # empty for the whole run

    @property
    def frequency(self) -> str:
        for name in ("mon", "day", "yr"):
            if self.table.endswith(name):
                return name
        raise Declined(f"Only tables of monthly, daily or yearly maps can be fetched, not {self.table}.")

    @property
    def usual_span(self) -> Period:
        """Give the years that the files of this part may hold, for an estimate of their size."""
        period = Period.parse(self.period)
        span = span_of(self.project, self.experiment) or period
        return Period(span.start, max(min(span.stop, 2101 * YEAR), period.stop))

    @property
    def facets(self) -> dict[str, Any]:
        if self.project == "CMIP6":
            return {"experiment_id": self.experiment, "table_id": self.table, "variable_id": self.variable}
        root, suffixes = self._branded()
        facets = {"experiment_id": self.experiment, "frequency": self.frequency, "region": "glb"}
        return facets | {"variable_id": root, "variable_branding_suffix": suffixes}

    def download(self, dataset: str, member: str, size: int) -> Download:
        facets = {"source_id": dataset, MEMBER_FACET[self.project]: member, **self.facets}
        request = {"facets": facets, "period": self.period}
        if self.project != "CMIP6":
            request["project"] = self.project
        return Download("esgf", f"{dataset} {self.experiment} {member} {self.table} {self.variable}", request, size)

    def _branded(self) -> tuple[str, list[str]]:
        """Give CMIP7's root name, and the suffixes that the map may have: time, level, hxy and area type."""
        root, in_time = self.variable, "tavg"
        if self.variable.endswith(("max", "min")):  # a monthly tasmax is the mean of the days' maxima
            root, in_time = self.variable[:-3], f"t{self.variable[-3:]}"
            if self.frequency != "day":
                in_time += "avg"
        levels = ("p19", "ol") if root in ON_LEVELS else ("u", "h2m", "h10m")
        areas = AREA_TYPES.get(self.table[0], ("u", "air"))
        return root, [f"{in_time}-{level}-hxy-{area}" for level, area in product(levels, areas)]


def span_of(project: str, experiment: str) -> Period | None:
    """Give the years of an experiment, unless each model has its own."""
    for start, years in SPANS[project].items():
        if experiment.startswith(start):
            return Period.parse(years)
    return None


def table_of(variable: str, frequency: str = "mon") -> str:
    """Name the CMIP6 table in which a variable is published."""
    monthly = "Amon"
    for table, names in TABLES.items():
        if variable in names:
            monthly = table
    if frequency == "day":
        return {"Omon": "Oday", "SImon": "SIday"}.get(monthly, "day")
    return monthly


def parts_of(project: str, experiments: list[str], variables: list[str], table: str | None, period: str) -> list[Part]:
    """Give each experiment its share of the period."""
    shares = dict.fromkeys(experiments, "")
    if period:
        shares = _shares(project, experiments, Period.parse(period))
    parts = []
    for experiment, share in shares.items():
        parts += [Part(project, experiment, name, table or table_of(name), share) for name in variables]
    return parts


def _shares(project: str, experiments: list[str], period: Period) -> dict[str, str]:
    """Cut a period by experiment. Each must have a part in it, and together they must cover it."""
    spans = {experiment: span_of(project, experiment) or period for experiment in experiments}
    shares = {}
    for experiment, span in spans.items():
        if not span.overlaps(period):
            raise Declined(f"{experiment} spans {span}, and has no part in {period}.")
        share = str(Period(max(span.start, period.start), min(span.stop, period.stop)))
        if period.stop == OPEN:  # runs of a scenario end in different years
            share = share.partition("/")[0] + "/"
        shares[experiment] = share
    if not cover(list(spans.values()), period.closed_by(max(spans.values()))):
        have = listing(f"{experiment} spans {span}" for experiment, span in spans.items())
        raise Declined(f"{have}, which leaves out part of {period}. Shorten the period, or add an experiment.")
    return shares
