"""The steps, findings and figures that score runs against one reference."""

from dataclasses import dataclass, field

from ...catalog.stations import station_of
from ...recipes import PlanBuilder, Step
from ...runtime.core.kinds import Grid
from ..data.storms import ObservedStorm
from ..runtime.ops.pairs import LAPSE_RATES
from ..runtime.ops.scores import NAMES
from ..runtime.readers.best_track import QUANTITIES
from .analyses import SAME_RUN
from .references import Reference

# For each quantity, the run's field and the reference's variable.
AT_SURFACE = {
    "temperature": ("T2", "tas"),
    "wind": ("wspd10", "sfcWind"),
    "pressure": ("slp", "psl"),
    "rain": ("rain", "pr"),
    "dew_point": ("td2", "tdps"),
    "humidity": ("rh2", "hurs"),
    "skin_temperature": ("TSK", "ts"),
}
ALOFT = {"temperature": ("tk", "ta"), "wind": ("wspd", "wind_speed"), "height": ("z", "zg"), "humidity": ("rh", "hur")}
MAX_BARS = 40
ERROR_SCORES = ("bias", "rmse", "correlation")
WIND_SCORES = ("vector_rmse", "speed_bias", "speed_rmse", "speed_correlation", "direction_bias", "direction_mae")
EVENT_SCORES = ("ets", "csi", "pod", "far", "frequency_bias")


@dataclass
class Scoring:
    """A finding is named for its reference, quantity and score, as era5_temperature_bias_by_lead_time is."""

    plan: PlanBuilder
    runs: Step
    grid: Grid  # of the coarsest domain
    level: str | None = None
    every: str | None = None  # the length of the intervals of rain
    thresholds: tuple[str, ...] = ("1 mm", "10 mm", "25 mm")
    widths: tuple[str, ...] = ("25 km", "100 km")
    further: tuple[str, ...] = ()  # scores besides the `ERROR_SCORES`
    in_full: bool = True  # also by lead time, station and cell
    scored: list[tuple[str, str]] = field(default_factory=list)  # each finding of one number, and its score

    @property
    def quantities(self) -> dict[str, tuple[str, str]]:
        return ALOFT if self.level else AT_SURFACE

    def can_score(self, reference: Reference, quantity: str) -> bool:
        """Tell whether a reference has a quantity in the runs' domain. One that cannot be read is declined."""
        variables = self._components(reference, quantity) or [self.quantities[quantity][1]]
        if not reference.has(*variables):
            return False
        for variable in variables:
            grid = self.plan.kinds(reference.source(self.plan, variable, self.level)).items[0].data.grid
            if not reference.at_stations and not (grid and self.grid.box.share_in(grid.box)):
                return False
        return True

    def score(self, reference: Reference, quantity: str) -> None:
        name = f"{reference.name}_{quantity}"
        if components := self._components(reference, quantity):
            self._score_wind(reference, name, *components)
            return
        pair = self._pair(reference, name, *self.quantities[quantity])
        whole = self._whole(reference, pair)
        for score in (*ERROR_SCORES, *self.further):
            self._report(reference, name, score, whole.error_score(score=score), pair.error_score(score=score))
        if quantity == "rain":
            self._score_events(reference, name, whole)
        if self.every or quantity != "rain":  # a total has only one time
            self._draw_in_time(reference, name, whole.error_score(score="bias"), whole.error_score(score="rmse"))
        self._draw_in_space(reference, f"{name}_bias")

    def _components(self, reference: Reference, quantity: str) -> list[str]:
        """Name the variables of a wind that the reference has as a vector."""
        components = ["ua", "va"] if self.level else ["uas", "vas"]
        return components if quantity == "wind" and reference.has(*components) else []

    def _pair(self, reference: Reference, name: str, wrf_field: str, variable: str, beside: str = "") -> Step:
        """Add the step that sets a field of the runs beside a variable of the reference."""
        plan = self.plan
        simulated = self.runs.getvar(name=wrf_field, level=self.level)
        observed = reference.source(plan, variable, self.level, beside)
        if wrf_field in LAPSE_RATES:
            of_run = plan.step("simulated_terrain", self.runs.getvar(name="ter"))
            simulated = simulated.with_terrain(terrain=of_run, match=SAME_RUN)
            # A station brings its own height.
            if not reference.at_stations and (terrain := reference.terrain(plan, variable)):
                observed = plan.step(f"{name}_observed", observed.with_terrain(terrain=terrain, match=[]))
        simulated = plan.step(f"simulated_{wrf_field.lower()}", simulated)
        options = self._for_rain(reference, observed) if wrf_field == "rain" else {}
        if reference.at_stations:
            pair = simulated.paired_at_stations(stations=observed, match=[], **options)
        else:
            pair = simulated.paired(reference=observed, match=[], **options)
        return plan.step(f"{name}_pair", pair)

    def _for_rain(self, reference: Reference, observed: Step) -> dict[str, object]:
        """Give the parameters with which precipitation is paired."""
        options: dict[str, object] = {}
        if not reference.at_stations:
            if self._is_coarser(observed):  # interpolated to a finer grid, it would lack the peaks of the run's
                options["on"] = "reference"
            if not reference.is_reanalysis:  # no analysis of radar or gauges drives a run
                options["independent"] = True
        options["every"] = self.every
        if reference.dataset.startswith("ERA5"):
            options["stamped"] = "start"
        return options

    def _is_coarser(self, observed: Step) -> bool:
        """Tell whether the reference's rows lie further apart than the run's."""
        grid = self.plan.kinds(observed).items[0].data.grid
        return grid is not None and _row_spacing(grid) > _row_spacing(self.grid)

    def _whole(self, reference: Reference, pair: Step) -> Step:
        if not reference.at_stations:
            return pair
        return self.plan.step(f"{pair.name}s", pair.pooled(over="station"))

    def _score_wind(self, reference: Reference, name: str, east: str, north: str) -> None:
        suffix = "" if self.level else "10"
        u = self._pair(reference, f"{name}_u", f"umet{suffix}", east, beside=north)
        v = self._pair(reference, f"{name}_v", f"vmet{suffix}", north, beside=east)
        whole_u, whole_v = self._whole(reference, u), self._whole(reference, v)
        scores = {}
        for score in WIND_SCORES:
            scores[score] = whole_u.wind_score(northward=whole_v, match=SAME_RUN, score=score)
            each = u.wind_score(northward=v, match=[*SAME_RUN, "station"], score=score)
            self._report(reference, name, score, scores[score], each)
        self._draw_in_time(reference, name, scores["speed_bias"], scores["vector_rmse"])
        self._draw_in_space(reference, f"{name}_speed_bias")

    def _score_events(self, reference: Reference, name: str, pair: Step) -> None:
        threshold = {"each": list(self.thresholds)}
        against = self._against(reference)
        for score in EVENT_SCORES:
            scores = pair.threshold_score(threshold=threshold, score=score)
            self._add(f"{name}_{score}", score, scores, f"{NAMES[score]} of the precipitation {against}")
        if not reference.at_stations:
            skill = pair.fractions_skill(threshold=threshold, width={"each": list(self.widths)})
            self._add(f"{name}_fss", "fss", skill, f"Fractions skill score of the precipitation {against}")

    def _report(self, reference: Reference, name: str, score: str, whole: Step, each_station: Step) -> None:
        title = f"{{name}} {self._against(reference)}"
        self._add(f"{name}_{score}", score, whole, title)
        if self.in_full:
            self.plan.finding(f"{name}_{score}_by_lead_time", _by(whole, "lead_time"), f"{title}, by lead time")
        if self.in_full and reference.at_stations:
            self.plan.finding(f"{name}_{score}_by_station", each_station, f"{title}, by station")

    def _add(self, name: str, score: str, step: Step, title: str) -> None:
        self.plan.finding(name, step, title)
        self.scored.append((name, score))

    def _against(self, reference: Reference) -> str:
        if reference.in_case:
            return f"against {reference.dataset}, the case's own forcing"
        if not reference.at_stations:
            return f"against {reference.dataset}"
        labels = {station_of(record).label for record in reference.records}
        return f"against {reference.dataset} at {labels.pop() if len(labels) == 1 else 'its stations'}"

    def _draw_in_time(self, reference: Reference, name: str, bias: Step, rmse: Step) -> None:
        parts = []
        for score, step in {"bias": bias, "rmse": rmse}.items():
            parts.append(self.plan.figure(f"{name}_{score}_series", _by(step, "time").series(title="{name}")))
        self.plan.panels(f"{name}_errors", parts, title=f"Errors by lead time {self._against(reference)}")

    def _draw_in_space(self, reference: Reference, bias: str) -> None:
        """Draw the finding of this name at each station, or in each cell."""
        plan = self.plan
        if not self.in_full:
            return
        if reference.at_stations and len({record.station for record in reference.records}) <= MAX_BARS:
            title = f"{{name}} {self._against(reference)}"
            plan.figure(f"{bias}_bars", Step(f"{plan.prefix}{bias}_by_station").bars(x="station", title=title))
        elif not (reference.at_stations or self.grid.moves):
            mean = _by(plan.steps[plan.prefix + bias], "cell").ensemble_mean(over="member")
            plan.figure(f"{bias}_map", mean.map(title=f"{{name}}: WRF minus {reference.dataset}"))

    def score_storm(self, storm: ObservedStorm) -> None:
        """Score the track, the central pressure and the strongest wind against a best track."""
        plan = self.plan
        against = f"against the best track of {storm.label}"
        entry = {"storm": storm.id, "dataset": storm.dataset}
        best = {name: plan.source(f"best_{name}", {"best_track": entry | {"quantity": name}}) for name in QUANTITIES}
        pressure = plan.step("simulated_slp", self.runs.getvar(name="slp"))
        centre = plan.step("simulated_centre", pressure.storm_centre())
        wind = plan.step("simulated_peak_wind", self.runs.getvar(name="wspd10").area_max())
        track = plan.step("observed_wind", centre.observed_track(best=best["wind"], match=[]))
        depth = plan.step("observed_pressure", centre.observed_track(best=best["pressure"], match=[]))
        errors = {
            "track": (centre.track_deviation(other=track, match=SAME_RUN, component="distance"), "track error"),
            "pressure": (centre.subtract(other=depth, match=SAME_RUN), "error of the central pressure"),
            "wind": (wind.subtract(other=track, match=SAME_RUN), "error of the strongest 10 m wind"),
        }
        parts = []
        for name, (step, words) in errors.items():
            error = plan.step(f"{name}_error", step)
            score = "track_error" if name == "track" else "intensity_error"
            self._add(f"mean_{name}_error", score, error.error_score(score="bias"), f"Mean {words} {against}")
            plan.report(error, f"{words} at each time")
            parts.append(plan.figure(f"{name}_error_series", error.series(title=words)))
        plan.panels("storm_errors", parts, title=f"Errors {against}")
        plan.figure("track_and_best_track", centre.track_map(observed=track, title=f"Track {against}"))
        if not self.in_full:
            return
        for component, words in {"across": "to the right of", "along": "ahead of"}.items():
            offset = centre.track_deviation(other=track, match=SAME_RUN, component=component)
            plan.finding(f"{component}_track_error", offset, f"Distance {words} the best track")
        # Where the centre is off the grid, these still bound the errors.
        lowest = plan.step("lowest_on_grid", pressure.area_min())
        words = "the grid's lowest sea level pressure, which is no centre where it lies on the edge"
        distance = lowest.track_deviation(other=track, match=SAME_RUN, component="distance")
        plan.finding("lowest_distance", distance, f"Distance from the best track to {words}")
        plan.finding("lowest_error", lowest.subtract(other=depth, match=SAME_RUN), f"Error of {words}")


def _row_spacing(grid: Grid) -> float:
    return (grid.box.north - grid.box.south) / grid.shape[0]


def _by(score: Step, by: str) -> Step:
    """Take the same score by lead time, by time or by cell."""
    *before, (operation, parameters) = score.calls
    return Step(score.name, tuple(before)).then(operation, **parameters, by=by)
