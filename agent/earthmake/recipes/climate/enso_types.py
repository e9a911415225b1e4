"""The eastern and the central Pacific type of El Niño, by two methods."""

from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..data import Data
from ..indices import beside, in_steps, index_series, season_years, sides, subject, winter_or, years_of
from ..means import Pair
from ..reporting import averages_maps, compare

_TYPES = ("eastern", "central")
_TRUE = "enso el_nino map anomaly score a_scenario"


@recipe(
    "enso_types_by_eof",
    example="What are the ENSO types of Kao and Yu?",
    words={
        "enso_types": """diversity, flavour, flavours, flavor, flavors, types, two types, type, classify,
        classification, EP and CP, CP and EP, EP, CP, eastern Pacific and central Pacific,
        central and eastern Pacific, central Pacific and eastern Pacific, eastern Pacific or central Pacific,
        eastern and central Pacific, Modoki""",
        "kao_yu": """Kao and Yu, Kao & Yu, Kao Yu, Kao and Yu 2009, Kao & Yu 2009, Kao Yu 2009, regression EOF,
        EOF regression""",
    },
    asked_by="enso_types kao_yu",
    when=lambda query: query.says("kao_yu", "eof"),
    true_of=f"{_TRUE} eof variance explained regression",
)
def enso_types_by_eof(query: Query, plan: PlanBuilder) -> None:
    """Find ENSO's diversity: the eastern and central Pacific patterns, by the EOF method of Kao and Yu (2009)."""
    runs, observed, spacing = _pacific_data(query, plan)
    plan.assume(
        "Each type is the first EOF of detrended SST in 20°S-20°N, 120°E-80°W, after Niño 4 (eastern) or Niño 1+2 "
        "(central) is regressed out."
    )
    patterns = {}
    for prefix, data in sides(runs, observed).items():
        period = years_of(plan, data, runs)
        sst = plan.step(f"{prefix}sst", _pacific(plan, data, period, None, spacing))
        for kind, box in zip(_TYPES, ("nino4", "nino12"), strict=True):
            index = plan.step(prefix + box, index_series(plan, data, box, period).detrend())
            name = prefix + kind
            what = f"{name.replace('_', ' ')} Pacific type"
            rest = plan.step(f"{name}_sst", sst.regress_out(index=index, match=data.keys))
            pattern = patterns[name] = plan.step(f"{name}_pattern", rest.eof())
            plan.finding(f"{name}_intensity", pattern.area_max(), f"Peak anomaly of the {what}")
            variance = rest.explained_variance(modes=1)
            plan.finding(f"{name}_variance", variance, f"Share of the remaining variance in the {what}")
            shown = pattern.ensemble_mean(over="dataset") if averages_maps(plan, data) else pattern
            plan.figure(f"{name}_map", shown.map(title=f"{kind.capitalize()} Pacific"))
    if observed:
        for kind in _TYPES:
            correlation = compare(Pair(patterns[kind], patterns[f"observed_{kind}"]), "correlation")
            title = f"Correlation of the {kind} pattern with the observed one"
            plan.finding(f"{kind}_pattern_correlation", correlation, title)
    _join_maps(plan, "patterns", "The two types of ENSO after Kao and Yu (2009)")
    _draw_bars(plan, runs, "intensity", "intensities", "Peak anomaly of each type")


@recipe(
    "enso_types_by_index",
    example="What are the ENSO types of Kug et al?",
    words={
        "kug": """Kug, Kug et al, Kug et al 2009, Kug 2009, cold tongue and warm pool, warm pool and cold tongue,
        Niño3 against Niño4, Niño 3 against Niño 4, Niño3 versus Niño4, Niño 3 versus Niño 4, Niño3 vs Niño4"""
    },
    asked_by="enso_types kug",
    when=lambda query: not query.says("kao_yu", "eof"),
    true_of=f"{_TRUE} count composite",
)
def enso_types_by_index(query: Query, plan: PlanBuilder) -> None:
    """Count and composite the eastern and central Pacific El Niño events, ENSO's diversity after Kug et al. (2009)."""
    runs, observed, spacing = _pacific_data(query, plan)
    plan.assume(
        "An El Niño is a year in which detrended Niño 3 or Niño 4 exceeds the standard deviation of its whole record, "
        "and the larger anomaly gives its type (Kug et al. 2009)."
    )
    for prefix, data in sides(runs, observed).items():
        period = years_of(plan, data, runs)
        season = winter_or(plan, data)
        sst = plan.step(f"{prefix}sst", _pacific(plan, data, period, season, spacing))
        nino3 = plan.step(f"{prefix}nino3", index_series(plan, data, "nino3", None, season).detrend())
        nino4 = plan.step(f"{prefix}nino4", index_series(plan, data, "nino4", None, season).detrend())
        for kind in _TYPES:
            name = prefix + kind
            events = nino3.el_nino_years(type=kind, nino4=nino4, match=data.keys)
            events = plan.step(f"{name}_years", events.select(period=season_years(data, period, season, inside=True)))
            title = f"{name.replace('_', ' ')} Pacific El Niño events"
            plan.finding(f"{name}_events", events.count_years(above="0.5"), title)
            pattern = plan.step(f"{name}_pattern", sst.composite(index=events, above="0.5", match=data.keys))
            if averages_maps(plan, data):
                mean = pattern.ensemble_mean(over="dataset", missing="skip")  # a model may have no event of one type
                plan.figure(f"{name}_map", mean.map(title=f"{kind} Pacific"))
            else:
                dots = plan.step(f"{name}_dots", pattern.significant())
                plan.figure(f"{name}_map", pattern.map(stipple=dots, title=f"{kind} Pacific"))
    _join_maps(plan, "composites", "Composites of the two types of El Niño after Kug et al. (2009)")
    _draw_bars(plan, runs, "events", "events_by_dataset", "El Niño events of each type")


def _pacific_data(query: Query, plan: PlanBuilder) -> tuple[Data, Data | None, str | None]:
    if query.variable not in (None, "tos") or query.region not in (None, "pacific", "tropical_pacific"):
        raise Declined("The types of ENSO are those of the sea surface temperature in the tropical Pacific.")
    runs = subject(plan, "tos")
    observed = beside(plan, runs, "tos")
    return runs, observed, plan.data.spacing(runs, observed)


def _pacific(plan: PlanBuilder, data: Data, period: str | None, season: str | None, spacing: str | None) -> Step:
    """Detrend the SST of the tropical Pacific, on the grid that the models and the observations share."""
    is_global = bool(data.grids) and data.grids[0].box.east - data.grids[0].box.west > 300
    wider = {"lat": [-30, 30], "lon": [110, -70]} if spacing and is_global else None  # less to regrid
    sst = in_steps(plan, data, data.start.select(period=period, region=wider), season)
    if spacing:
        sst = sst.regrid(to=spacing)
    return sst.select(region={"lat": [-20, 20], "lon": [120, -80]}).detrend()


def _join_maps(plan: PlanBuilder, name: str, title: str) -> None:
    plan.panels(name, [Step(figure) for figure in plan.figures], columns=2, title=title)


def _draw_bars(plan: PlanBuilder, runs: Data, measure: str, name: str, title: str) -> None:
    if not runs.several:
        return
    parts = []
    for kind in _TYPES:
        observed = plan.found(f"observed_{kind}_{measure}")
        bars = plan.first_found(f"{kind}_{measure}").bars(x="dataset", reference=observed, title=f"{kind} Pacific")
        parts.append(plan.figure(f"{kind}_bars", bars))
    plan.panels(name, parts, title=title)
