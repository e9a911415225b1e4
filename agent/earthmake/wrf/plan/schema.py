"""A WRF experiment as a plan writes it."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, model_validator

from ...plan.schema import Strict

MAX_DOMAINS = 21
PREVIEW = "domain_map"  # the operation that draws an experiment before it has run
Latitude = Annotated[float, Field(ge=-90, le=90)]
Longitude = Annotated[float, Field(ge=-360, le=360)]
Pair = Annotated[list[Annotated[int, Field(ge=1, le=100_000)]], Field(min_length=2, max_length=2)]
Scheme = int | str | list[int | str] | None
Entry = bool | int | float | str | None
Overrides = dict[str, dict[str, Entry | list[Entry]]]
FieldName = Literal[
    "sst",
    "lake_temperature",
    "skin_temperature",
    "soil_moisture",
    "soil_temperature",
    "theta",
    "water_vapour",
    "terrain",
    "snow",
    "vegetation",
]
SchemeKind = Literal[
    "suite", "microphysics", "cumulus", "longwave", "shortwave", "boundary_layer", "surface_layer", "land_surface"
]


def values_of(entry: Any) -> list[Any]:
    """List the values of a namelist's entry, which holds one or one for each domain."""
    return entry if isinstance(entry, list) else [entry]


def per_domain(entry: Any, count: int, default: Any) -> list[Any]:
    """Read an entry on each of `count` domains as Fortran does: a value that is left out keeps its default."""
    values = values_of(entry)[:count]
    values += [None] * (count - len(values))
    return [default if value is None else value for value in values]


class Point(Strict):
    lat: Latitude
    lon: Longitude


class Area(Strict):
    lat: list[Latitude] = Field(min_length=2, max_length=2, description="south and north")
    lon: list[Longitude] = Field(min_length=2, max_length=2, description="west and east")

    @model_validator(mode="after")
    def _south_first(self) -> "Area":
        if self.lat[0] >= self.lat[1]:
            raise ValueError("Give the southern edge first")
        return self


class Domain(Strict):
    """Give `centre` and `cells`, or `box`. A nest with neither `centre`, `box` nor `start` lies in the middle."""

    centre: Point | None = None
    box: Area | None = None
    cells: Pair | None = Field(None, description="west to east and south to north; one less than e_we and e_sn")
    dx: str | None = Field(None, description="as in 9 km; in degrees for lat-lon")
    dy: str | None = Field(None, description="of the outer domain, if not dx")
    parent: int | None = Field(None, ge=1, description="a nest's parent, by default the domain before it")
    ratio: int | None = Field(None, ge=1, description="parent_grid_ratio, in place of a nest's dx")
    start: Pair | None = Field(None, description="i_parent_start and j_parent_start")


class Projection(Strict):
    name: Literal["lambert", "mercator", "polar", "lat-lon"]
    truelat1: Latitude | None = None
    truelat2: Latitude | None = None
    stand_lon: Longitude | None = None


class Physics(Strict):
    """Each scheme by name or WRF's number, for all domains or as a list. A suite fills in the rest."""

    suite: str | None = Field(default=None, description="conus or tropical")
    microphysics: Scheme = None
    cumulus: Scheme = None
    longwave: Scheme = None
    shortwave: Scheme = None
    boundary_layer: Scheme = None
    surface_layer: Scheme = None
    land_surface: Scheme = None


class Where(Strict):
    box: Area | None = None
    region: str | dict[str, Any] | None = Field(default=None, description="a name or a file of shapes, as for `select`")


class Place(Where):
    field: FieldName
    over: Literal["land", "water"] | None = None


class Amount(Place):
    amount: str = Field(description="with units, as in 2 K")


class Add(Amount):
    holding: Literal["mixing_ratio", "relative_humidity"] | None = Field(
        None, description="the humidity that stays as theta changes in the whole domain; by default the mixing ratio"
    )


class Scale(Place):
    factor: float = Field(ge=0)


class LandUse(Where):
    """Each class by WRF's number or a kind, such as forest, cropland, grassland, urban or barren."""

    model_config = ConfigDict(serialize_by_alias=True)
    source: int | str | None = Field(None, alias="from", description="by default all land that is free of ice")
    to: int | str


class FromStep(Strict):
    step: str = Field(description="a change of temperature, as between two CMIP periods; averaged over the domain")


class Climate(Strict):
    """Pseudo-global warming, at constant relative humidity. By default sea and soil change as the air on them."""

    air: str | FromStep | dict[str, str] = Field(
        union_mode="left_to_right", description="as in 2 K, or a profile {1000 hPa: 2 K, 300 hPa: 4 K}"
    )
    sea: str | FromStep | None = None
    soil: str | FromStep | None = None


class Treatment(Strict):
    """One change. The air of the whole domain changes at the boundaries too, all else in the initial state."""

    add: Add | None = None
    scale: Scale | None = None
    climate: str | Climate | None = Field(None, description="a storyline, as in 2 K or -1.2 K")
    land_use: LandUse | None = None
    physics: Physics | None = None
    namelist: Overrides | None = None
    tables: list[str] | None = Field(None, min_length=1, description="own files that replace WRF's, in this experiment")

    @model_validator(mode="after")
    def _one(self) -> "Treatment":
        if sum(change is not None for _, change in self) != 1:
            raise ValueError(f"Give one of {', '.join(type(self).model_fields)} in each entry")
        return self


class Members(Strict):
    """The seeds 0, 1, 2 and so on, the same in each experiment. The seed 0 has no noise.

    Each seed has its own random pattern in SKEBS and the other stochastic schemes.
    """

    count: int = Field(default=1, ge=1, le=1000)
    first: int = Field(default=0, ge=0, le=10**6, description="the first seed, for runs that share none with others")
    noise: Amount = Field(
        default=Amount(field="theta", amount="0.01 K"), description="Gaussian, with this standard deviation"
    )


class Experiment(Strict):
    """With `case`, its namelists give whatever is not given here. Without, give period, domains and physics."""

    case: str | None = Field(None, description="a folder of namelists among the data; '.' for the only one")
    forcing: Literal["GFS", "FNL", "ERA5"] | None = Field(None, description="fetched if the data hold no GRIB files")
    interval: str | None = Field(None, description="between the forcing's times; by default all are used")
    vtable: str | None = Field(None, description="a name in WPS or an own file; by default from the GRIB headers")
    tables: list[str] = Field([], description="own files that replace WRF's or WPS's, such as MPTABLE.TBL")
    period: str | None = Field(None, description="in UTC, as in 2020-09-01T00/2020-09-03T00")
    duration: str | None = Field(None, description="ends the run this long after the period's start, as in 6 h")
    domains: list[Domain] | None = Field(
        None, min_length=1, max_length=MAX_DOMAINS, description="the outer one, then nests"
    )
    projection: Projection | None = Field(None, description="by default the one that suits the latitude")
    levels: int | None = Field(None, ge=5, le=1000, description="e_vert; by default 45")
    top: str | None = Field(None, description="by default 50 hPa")
    time_step: str | None = Field(None, description="of the outer domain; by default about 5 s for each km of dx")
    output_every: str | list[str] | None = Field(None, description="by default 1 h")
    restart_every: str | None = Field(None, description="the simulated time of one job")
    physics: Physics | None = None
    namelist: Overrides = Field({}, description="other entries of either namelist, by group; null removes one")
    experiments: dict[str, list[Treatment]] = Field({"control": []}, min_length=1)
    matrix: dict[SchemeKind, Annotated[list[int | str], Field(min_length=1)]] = Field(
        {}, description="schemes of each kind; every combination is an experiment, named as in WSM6_YSU"
    )
    members: Members = Members()
    ranks: int | None = Field(None, ge=1, le=1_000_000, description="MPI ranks of wrf.exe; by default the site's")


class WrfSource(Strict):
    """Runs of WRF, with the keys dataset (WRF), experiment, member (the seed) and domain (d01, d02, ...)."""

    wrf: Experiment
