"""Both namelists, derived from one experiment so that they cannot disagree."""

import io
import re
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Any

import f90nml

from ...runtime.core import units
from ...runtime.core.errors import Declined
from ..runtime.simulation.dates import date_entries
from . import physics
from .geometry import PER_DOMAIN, Layout, geogrid_group
from .schema import Experiment, Overrides, Physics, per_domain, values_of

Groups = dict[str, dict[str, Any]]
WPS_GROUPS = ("share", "geogrid", "ungrib", "metgrid", "mod_levs", "plotfmt", "domain_wizard")
# The entries that follow from a key of the plan, which `namelist` therefore may not set.
DERIVED = {
    "period": r"(start|end)_(date|year|month|day|hour|minute|second)|run_(days|hours|minutes|seconds)",
    "interval": "interval_seconds",
    "domains": f"max_dom|dx|dy|ref_lat|ref_lon|{'|'.join(PER_DOMAIN)}",
    "projection": "map_proj|truelat[12]|stand_lon",
    "levels": "e_vert",
    "top": "p_top_requested",
    "time_step": "time_step(_fract_num|_fract_den)?",
    "output_every": "history_interval(_[dhms])?",
    "physics": f"physics_suite|{'|'.join(physics.ENTRIES.values())}",
}


@dataclass(frozen=True)
class Setup:
    """One configuration of WRF, with the numbers that the checks and the jobs need."""

    groups: Groups  # of both namelists, whose groups have different names
    layout: Layout
    start: datetime
    end: datetime
    step: Fraction  # seconds, on the outer domain
    output: list[int]  # seconds between outputs, on each domain

    @property
    def domain_count(self) -> int:
        return len(self.output)

    @property
    def points(self) -> list[list[int]]:
        """e_we and e_sn of each domain."""
        return [[frame.cells[0] + 1, frame.cells[1] + 1] for frame in self.layout.frames]

    @property
    def metres(self) -> list[float]:
        """The grid spacing of each domain."""
        return [frame.dx for frame in self.layout.frames]

    @property
    def switched_off(self) -> list[tuple[str, int]]:
        return physics.switched_off(self.groups["physics"], self.metres)

    @property
    def schemes(self) -> physics.Schemes:
        """Each scheme on each domain, as it runs."""
        return physics.as_read(self.fitted_groups()["physics"], self.domain_count)

    @property
    def is_stochastic(self) -> bool:
        entries = self.groups.get("stoch", {})
        return any(any(per_domain(entries.get(name), self.domain_count, 0)) for name in physics.STOCHASTIC)

    def fitted_groups(self) -> Groups:
        """Give the namelists without the suite's schemes on the domains that are too fine for them."""
        groups = deepcopy(self.groups)
        for kind, domain in self.switched_off:
            schemes = physics.named(groups["physics"], kind, self.domain_count)
            schemes[domain] = 0
            groups["physics"][physics.ENTRIES[kind]] = schemes
            if kind == "boundary_layer":
                self._mix_in_three_directions(groups, domain)
        return groups

    def _mix_in_three_directions(self, groups: Groups, domain: int) -> None:
        """Give a domain the diffusion that a large-eddy simulation needs, unless it has one that suits."""
        for name, suited in (("diff_opt", (2,)), ("km_opt", (2, 3, 5))):
            values = dynamics_of(groups, name, self.domain_count)
            if values[domain] not in suited:
                values[domain] = suited[0]
            groups["dynamics"][name] = values

    @property
    def steps(self) -> list[Fraction]:
        """The time step of each domain."""
        ratios = per_domain(self.groups["domains"].get("parent_time_step_ratio"), self.domain_count, 1)
        steps = [self.step]
        for parent, ratio in zip(self.groups["geogrid"]["parent_id"][1:], ratios[1:], strict=False):
            steps.append(steps[parent - 1] / (ratio or 1))
        return steps

    @property
    def seconds(self) -> int:
        return int((self.end - self.start).total_seconds())

    def runs_like(self, other: "Setup") -> bool:
        """Tell whether WRF would do the same with both, however their schemes are named."""
        return self.schemes == other.schemes and self._without_schemes() == other._without_schemes()

    def _without_schemes(self) -> Groups:
        choices = ("physics_suite", *physics.ENTRIES.values())
        rest = {name: value for name, value in self.groups["physics"].items() if name not in choices}
        return self.groups | {"physics": rest}

    def changed(self, chosen: Physics | None = None, overrides: Overrides | None = None) -> "Setup":
        """Give this set-up with other schemes or entries."""
        groups = deepcopy(self.groups)
        if chosen and chosen.suite:  # schemes that are named would else keep it from acting
            groups["physics"] |= dict.fromkeys(physics.ENTRIES.values())
        groups["physics"] |= _physics_group(chosen or Physics(), self.domain_count)
        for group, entries in (overrides or {}).items():
            for name, value in entries.items():
                _check_override(group.lower(), name.lower(), value)
                groups.setdefault(group.lower(), {})[name.lower()] = value
        for group, entries in groups.items():  # null removes an entry
            groups[group] = {name: value for name, value in entries.items() if value is not None}
        return replace(self, groups=groups, layout=Layout(groups["geogrid"]))


def dynamics_of(groups: Groups, name: str, count: int) -> list[int]:
    """Give diff_opt or km_opt on each domain. WRF gives a nest that has no value the outer domain's."""
    values = per_domain(groups["dynamics"].get(name), count, -1)
    return [values[0] if value == -1 else value for value in values]


def derived_from(name: str) -> str | None:
    """Name the key of a plan from which a namelist's entry follows, if there is one."""
    for key, pattern in DERIVED.items():
        if re.fullmatch(pattern, name):
            return key
    return None


def usual_entries(ratios: list[int], metres: float) -> Groups:
    """Give the settings that WRF's guide advises for real cases, which a plan gets unless its `namelist` differs."""
    count = len(ratios)
    damping = {"diff_opt": 2, "km_opt": 4, "zdamp": 5000.0, "dampcoef": 0.2}
    return {
        "geogrid": {"geog_data_res": ["default"] * count},
        "time_control": {"input_from_file": [True] * count, "frames_per_outfile": [1000] * count},
        "domains": {"grid_id": list(range(1, count + 1)), "parent_time_step_ratio": ratios},
        "physics": {"radt": [min(max(round(metres / 1000), 1), 30)] * count},  # a minute for each km of dx
        "dynamics": {"w_damping": 1, "damp_opt": 3} | {name: [value] * count for name, value in damping.items()},
        "bdy_control": {"spec_bdy_width": 5, "specified": True},
    }


def derive(experiment: Experiment, interval: int = 3600) -> Setup:
    """Derive both namelists. `interval` is the forcing's in seconds, on which no domain or scheme depends."""
    start, end = period_of(experiment)
    geogrid = geogrid_group(experiment.domains or [], experiment.projection)
    layout = Layout(geogrid)
    outer = layout.frames[0]
    count = len(layout.frames)
    every = _for_each(experiment.output_every or "1 h", count, "output_every")
    output = [0 if text == "never" else whole_seconds(text) for text in every]
    step = _time_step(experiment.time_step, min(outer.dx, outer.dy), output[0])
    groups = usual_entries(geogrid["parent_grid_ratio"], outer.dx)
    groups["geogrid"] |= geogrid
    groups["share"] = {"max_dom": count, "interval_seconds": interval}
    for name, moment in (("start", start), ("end", end)):
        groups["share"][f"{name}_date"] = [f"{moment:%Y-%m-%d_%H:%M:%S}"] * count
        groups["time_control"] |= date_entries(name, moment, count)
    groups["time_control"] |= {"interval_seconds": interval} | _history_entry(output)
    groups["domains"] |= _domain_entries(experiment, layout, step)
    return Setup(groups, layout, start, end, step, output).changed(experiment.physics, experiment.namelist)


def _history_entry(output: list[int]) -> dict[str, list[int]]:
    if any(seconds % 60 for seconds in output):
        return {"history_interval_s": output}
    return {"history_interval": [seconds // 60 for seconds in output]}


def _domain_entries(experiment: Experiment, layout: Layout, step: Fraction) -> dict[str, Any]:
    entries: dict[str, Any] = {"max_dom": len(layout.frames), "time_step": int(step)}
    if step % 1:
        entries |= {"time_step_fract_num": (step % 1).numerator, "time_step_fract_den": step.denominator}
    entries |= {name: layout.geogrid[name] for name in PER_DOMAIN}
    return entries | {
        "parent_id": [0, *layout.geogrid["parent_id"][1:]],
        "dx": [round(frame.dx, 3) for frame in layout.frames],
        "dy": [round(frame.dy, 3) for frame in layout.frames],
        "e_vert": [experiment.levels or 45] * len(layout.frames),
        "p_top_requested": round(units.magnitude(experiment.top or "50 hPa", "Pa"), 3),
    }


def period_of(experiment: Experiment) -> tuple[datetime, datetime]:
    text = experiment.period or ""
    ends = [part.strip().removesuffix("Z") for part in text.split("/")]
    try:
        if len(ends) != 2 or not all(re.fullmatch(r"\d{4}-\d\d-\d\d[T_ ]\d\d(:\d\d){0,2}", end) for end in ends):
            raise ValueError
        start, end = map(datetime.fromisoformat, ends)
    except ValueError:
        raise Declined(f"{text!r} is not two dates with their hours, as in 2020-09-01T00/2020-09-03T00.") from None
    if end <= start:
        raise Declined(f"The period {text} does not end after it starts.")
    if experiment.duration:
        end = start + timedelta(seconds=whole_seconds(experiment.duration))
    return start, end


def whole_seconds(text: str) -> int:
    seconds = units.magnitude(text, "s")
    if not 1 <= seconds < 1e10 or abs(seconds - round(seconds)) > 1e-6:
        raise Declined(f"{text} is not a positive whole number of seconds.")
    return round(seconds)


def written(groups: Groups, wps: bool) -> str:
    """Write namelist.wps or namelist.input, with one line an entry."""
    if wps:  # in the order in which its programs read them
        names = [group for group in WPS_GROUPS if group in groups]
    else:
        names = [group for group in groups if group not in WPS_GROUPS]
    namelist = f90nml.Namelist()
    for group in names:
        namelist[group] = f90nml.Namelist(groups[group].items())
    namelist.column_width = 100_000
    text = io.StringIO()
    namelist.write(text)
    return text.getvalue()


def _time_step(given: str | None, metres: float, output: int) -> Fraction:
    """Read the time step. By default it is the longest of at most 5 s a kilometre that meets the output times."""
    if given:
        seconds = units.magnitude(given, "s")
        if not 0.001 <= seconds < 1e6:
            raise Declined(f"A time step of {given} cannot be run.")
        return Fraction(seconds).limit_denominator(1000)
    longest = metres / 200
    for step in range(int(longest), 0, -1):
        if output % step == 0 and 3600 % step == 0:
            return Fraction(step)
    return Fraction(1, int(1 / longest) + 1)  # below a second


def _for_each(given: Any, count: int, what: str) -> list[Any]:
    if isinstance(given, list) and len(given) != count:
        raise Declined(f"`{what}` has {len(given)} values for {count} domains. Give one for all, or one for each.")
    return given if isinstance(given, list) else [given] * count


def _physics_group(chosen: Physics, count: int) -> dict[str, Any]:
    group: dict[str, Any] = {"physics_suite": chosen.suite} if chosen.suite else {}
    for kind, entry in physics.ENTRIES.items():
        if (given := getattr(chosen, kind)) is not None:
            group[entry] = [physics.number(kind, scheme) for scheme in _for_each(given, count, kind)]
    return group


def _check_override(group: str, name: str, value: Any) -> None:
    if not all(re.fullmatch(r"[a-z][a-z0-9_]*", word) for word in (group, name)):
        raise Declined(f"{group}: {name} is not the name of a namelist entry.")
    if key := derived_from(name):
        raise Declined(f"{name} follows from `{key}`, so that both namelists agree. Set that instead.")
    values = values_of(value)
    if not values or any(isinstance(text, str) and not (text.isascii() and text.isprintable()) for text in values):
        raise Declined(f"{name} needs a value, and any text in it must be plain ASCII on one line.")
    if name in ("ref_x", "ref_y", "pole_lat") and not isinstance(value, int | float | None):
        raise Declined(f"{name} must be a number.")
