"""The analyses of a cyclone, a squall line and any weather, for the runs of an experiment or for existing output."""

from dataclasses import dataclass

from ...recipes import PlanBuilder, Step

SAME_RUN = ["experiment", "member", "domain"]  # each run finds its own partner
PAIRED = ["member", "domain"]  # a treatment finds its control
AFTER_START = "1 min"  # surface fluxes are zero at a run's first time
FLUXES = {"latent_heat": ("LH", "latent heat flux"), "sensible_heat": ("HFX", "sensible heat flux")}
SURFACE = FLUXES | {"temperature": ("T2", "2 m temperature")}
Numbers = dict[str, tuple[Step, str]]  # by a finding's name, its steps and its title


@dataclass(frozen=True)
class Runs:
    """With no treatments, the runs are described and not compared."""

    start: Step
    control: str | None = None
    treatments: tuple[str, ...] = ()
    spin_up: str | None = None
    boundary: int | None = None  # cells to leave out on each side

    def analysed(
        self, plan: PlanBuilder, name: str = "analysed", at_least: str | None = None, every: str | None = None
    ) -> Step:
        """Leave out the spin-up, or `at_least` this time, and the boundary zone."""
        runs = self.start
        spin_up = self.spin_up or at_least
        if spin_up or self.boundary:
            runs = runs.trim(spin_up=spin_up, boundary=self.boundary)
        if every:
            runs = runs.subsample(every=every)
        return plan.step(name, runs)

    def treated(self, values: Step) -> Step:
        return values.select(experiment=list(self.treatments))

    def report(self, plan: PlanBuilder, numbers: Numbers) -> list[str]:
        """Report each number, after its change against the noise between members. Give the names to answer with."""
        named = [(name, plan.step(name, values), title) for name, (values, title) in numbers.items()]
        changes = []
        if self.treatments:
            for name, step, title in named:
                control = plan.step(f"{name}_control", step.select(experiment=self.control))
                effect = self.treated(step).effect(control=control, over="member", match=PAIRED)
                plan.finding(f"{name}_change", effect, f"Change in the {title}")
                changes.append(f"{name}_change")
        for _, step, title in named:
            plan.report(step, title)
        return changes or list(numbers)


@dataclass(frozen=True)
class Storm:
    runs: Step
    pressure: Step
    centre: Step

    @classmethod
    def of(cls, plan: PlanBuilder, runs: Step) -> "Storm":
        pressure = plan.step("pressure", runs.getvar(name="slp"))
        return cls(runs, pressure, plan.step("central_pressure", pressure.storm_centre()))

    def at(self, plan: PlanBuilder, values: Step, time: str | None) -> Step:
        """Take the values at a time, or else at that of the lowest pressure anywhere on the grid."""
        if time:
            return values.snapshot(time=time)
        return values.snapshot(when=plan.step("peak", self.pressure.area_min().time_min()), match=SAME_RUN)

    def warm_core(self, plan: PlanBuilder, time: str | None, radius: float) -> tuple[Step, Step, Step]:
        """Give the warm core within a radius in km, the air's temperature, and the centre, all at one time."""
        then = plan.step("run_then", self.at(plan, self.runs, time))
        centre = plan.step("centre_then", self.at(plan, self.centre, time))
        air = plan.step("air", then.getvar(name="tc", levels={"from": "500 m", "to": "16 km", "every": "500 m"}))
        core = air.warm_core(centre=centre, radius=f"{radius:g} km", environment=f"{radius + 100:g} km", match=SAME_RUN)
        return plan.step("warm_core", core), air, centre


def strongest_wind(plan: PlanBuilder, runs: Step) -> Step:
    return plan.step("wind", runs.getvar(name="wspd10").area_max())


def at_time(values: Step, time: str | None) -> Step:
    """Take one output time, if one is named."""
    return values.snapshot(time=time) if time else values


def rain_numbers(rain: Step, what: str = "total precipitation") -> Numbers:
    return {"mean_rain": (rain.area_mean(), f"area mean of {what}"), "most_rain": (rain.area_max(), f"largest {what}")}


def _draw_rain(plan: PlanBuilder, rain: Step) -> None:
    plan.figure("rain_map", rain.ensemble_mean(over="member").map(mark="max", title="Total precipitation"))


def cyclone(plan: PlanBuilder, runs: Runs) -> None:
    """Analyse a cyclone's intensity, track, steering flow, warm core and rain."""
    analysed = runs.analysed(plan)
    storm = Storm.of(plan, analysed)
    wind = strongest_wind(plan, analysed)
    rain = plan.step("rain", analysed.rain_total())
    core, _, _ = storm.warm_core(plan, time=None, radius=300)
    numbers = {
        "lowest_pressure": (storm.centre.time_min(), "lowest central pressure"),
        "strongest_wind": (wind.time_max(), "strongest 10 m wind"),
        "mean_rain": rain_numbers(rain)["mean_rain"],
        "warm_core_strength": (core.area_max().level_max(), "warm core at peak intensity, against the air 400 km out"),
    }
    for component, name in (("eastward", "umet"), ("northward", "vmet")):
        winds = analysed.getvar(name=name, levels={"from": "850 hPa", "to": "200 hPa", "every": "50 hPa"})
        flow = winds.steering_flow(centre=storm.centre, match=SAME_RUN).time_mean()
        numbers[f"{component}_steering"] = (flow, f"mean {component} steering flow, 850 to 200 hPa within 400 km")
    pressure, gust, mean_rain, *_ = runs.report(plan, numbers)
    plan.finding("most_rain", *rain_numbers(rain)["most_rain"])
    plan.report(storm.centre, "Central pressure and position")
    plan.report(wind, "Strongest 10 m wind at each time")
    plan.figure("intensity", storm.centre.series(colour="experiment", title="Central pressure"))
    plan.figure("tracks", storm.centre.track_map(colour="experiment", title="Tracks of the storm's centre"))
    if runs.treatments:
        _compare_tracks(plan, runs, storm.centre)
    plan.answer_with(pressure, gust, "final_shift", mean_rain, "lowest_pressure" if runs.treatments else "most_rain")
    _draw_rain(plan, rain)
    plan.figure("warm_core_section", core.ensemble_mean(over="member").section(title="Warm core at peak intensity"))


def _compare_tracks(plan: PlanBuilder, runs: Runs, centre: Step) -> None:
    control = plan.step("control_track", centre.select(experiment=runs.control))
    north = runs.treated(centre).track_deviation(other=control, component="north", match=PAIRED)
    across = runs.treated(centre).track_deviation(other=control, component="across", match=PAIRED)
    shift = north.snapshot(time="last").effect(over="member")
    plan.finding("final_shift", shift, "Northward shift of the storm's last position")
    change = plan.finding("track_change", across.effect(over="member"), "Deviation to the right of the control's track")
    plan.figure("deviation", change.series(title="Deviation from the control's track"))


def squall(plan: PlanBuilder, runs: Runs) -> None:
    """Analyse the surface fluxes, and a squall line's cold pool, gust front, speed and lifespan."""
    analysed = runs.analysed(plan, at_least=AFTER_START)
    rain = plan.step("rain", runs.analysed(plan, "raining").rain_total())
    means = {}
    numbers = {}
    for name, (field, what) in SURFACE.items():
        means[name] = plan.step(name, analysed.getvar(name=field).area_mean())
        numbers[f"mean_{name}"] = (means[name].time_mean(), f"mean {what}")
    echo = plan.step("echo", analysed.getvar(name="mdbz"))
    pool = plan.step("cold_pool", analysed.getvar(name="theta2").cold_pool(echo=echo, match=SAME_RUN))
    line = plan.step("squall_line", echo.line_length(above="40 dBZ"))
    gusts = analysed.getvar(name="wspd10").near_cores(echo=echo, match=SAME_RUN)
    divergence = analysed.getvar(name="div10").near_cores(echo=echo, match=SAME_RUN)
    # These have no value before the cores form or after they leave, so any share of the times will do.
    numbers |= {
        "strongest_cold_pool": (pool.time_min(coverage=0), "cold pool at its coldest (negative is colder)"),
        "strongest_gust": (gusts.area_max().time_max(coverage=0), "strongest 10 m wind within 50 km of the cores"),
        "gust_front_convergence": (
            divergence.area_min().time_min(coverage=0),
            "lowest 10 m divergence within 50 km of the cores",
        ),
        "squall_speed": (echo.line_speed(above="40 dBZ"), "speed of the squall line"),
        "squall_lifespan": (line.lifespan(above="100 km"), "time with a line of 100 km or more"),
    }
    names = runs.report(plan, numbers | rain_numbers(rain))
    if runs.treatments:
        # A faster line leaves the domain sooner, so the runs are compared at the times that both have.
        control = plan.step("control_cold_pool", pool.select(experiment=runs.control))
        change = runs.treated(pool).subtract(other=control, match=PAIRED).time_mean(coverage=0.01).effect(over="member")
        plan.finding("cold_pool_change", change, "Mean change in the cold pool at the same times (negative is colder)")
    plan.answer_with("cold_pool_change", *names)
    parts = []
    for name, (_, what) in SURFACE.items():
        title = f"Area mean of the {what}"
        plan.report(means[name], title)
        parts.append(plan.figure(f"{name}_series", means[name].series(colour="experiment", title=title)))
    plan.report(pool, "Cold pool, as 2 m potential temperature within 50 km of the cores minus that 50 to 100 km ahead")
    plan.report(line, "Length and centre of the line of 40 dBZ")
    parts.append(plan.figure("cold_pool_series", pool.series(colour="experiment", title="Cold pool")))
    plan.panels("surface", parts, title="The surface and the cold pool")
    plan.figure("reflectivity", echo.snapshot(time="last").map(title="Composite reflectivity at the last time"))
    _draw_rain(plan, rain)


def overview(plan: PlanBuilder, runs: Runs, fluxes: bool = False) -> None:
    """Analyse the temperature, wind and precipitation of any weather."""
    analysed = runs.analysed(plan)
    numbers = {}
    if fluxes:
        for name, (field, what) in FLUXES.items():
            flux = analysed.trim(spin_up=AFTER_START).getvar(name=field).area_mean().time_mean()
            numbers[f"mean_{name}"] = (flux, f"mean {what}")
    air = plan.step("air", analysed.getvar(name="T2"))
    rain = plan.step("rain", analysed.rain_total())
    temperature = plan.step("temperature", air.area_mean())
    wind = strongest_wind(plan, analysed)
    numbers["mean_temperature"] = (temperature.time_mean(), "mean 2 m temperature")
    numbers["strongest_wind"] = (wind.time_max(), "strongest 10 m wind")
    plan.answer_with(*runs.report(plan, numbers | rain_numbers(rain)))
    plan.report(temperature, "Area mean of the 2 m temperature")
    pressure = analysed.getvar(name="PSFC").area_mean().convert(to="hPa")
    plan.finding("surface_pressure", pressure, "Area mean of the surface pressure")
    plan.report(wind, "Strongest 10 m wind at each time")
    plan.figure("temperature_series", temperature.series(title="Area mean of the 2 m temperature"))
    last = air.snapshot(time="last").ensemble_mean(over="member")
    plan.figure("temperature_map", last.map(title="2 m temperature at the last time"))
    _draw_rain(plan, rain)
