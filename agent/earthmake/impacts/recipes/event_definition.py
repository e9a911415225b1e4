"""What a question about extremes calls an event: its variable, tail, season and duration, and the fit that suits it."""

import re
from functools import cached_property
from typing import Any

from ...questions.quantities import quantity
from ...questions.query import length_in_years
from ...questions.runs import frequencies_of
from ...recipes import PlanBuilder, Step
from ...recipes.data import Data
from ...recipes.means import field, one_a_year, series
from ...runtime.core import units
from ...runtime.core.errors import Declined, listing, unknown
from ...runtime.core.kinds import STATIONS
from ...runtime.core.periods import Period, season_months
from ...runtime.core.variables import plain
from ..runtime.distributions import IN_WORDS
from .event_records import EventRecords
from .event_words import implied_end, in_celsius, is_bare_season, is_called, names_tail, stated_values

# Terms that are true of any fit of extremes.
TRUE_OF = "level rarity year single_event parameters present heat wet summed yearly"
# Indices that are a year's extreme, with their variable and duration.
_ANNUAL_EXTREMES = {"txx": ("tasmax", 1), "tnn": ("tasmin", 1), "rx1day": ("pr", 1), "rx5day": ("pr", 5)}
_DAYS_IN_MONTH = (31, 28.25, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


_LOW_TAIL = 'The low values are taken as the extreme ones. For the others, ask for the "highest".'


def _is_derived(data: Data) -> bool:
    """Tell an index or a total, which comes as one value a year, from a variable's own time steps."""
    return bool(data.derived.first or data.derived.total or data.derived.last)


class Definition:
    """The event of a question. Each choice that the question leaves open is stated as an assumption."""

    def __init__(self, plan: PlanBuilder) -> None:
        self.plan, self.query = plan, plan.query
        self.days = int(self.query.one("duration") or 1)
        variable = self.query.variable
        if variable in _ANNUAL_EXTREMES and variable not in plan.catalog.values("variable"):
            variable, self.days = _ANNUAL_EXTREMES[str(variable)]
        self.records = EventRecords.find(plan, variable)
        self.is_rain = is_called(self.records.variable, "pr")
        self.is_temperature = any(is_called(self.records.variable, name) for name in ("tas", "tasmax", "tasmin"))
        self.is_lower = self._is_lower()
        self.wants_means = self.query.says("mean", "warm_period", "cold_period") or self._is_whole_season()
        self.wants_means |= self.is_rain and self.is_lower
        self._keep_comparable_models()
        if plan.asked.variable:
            plan.data.asked = plan.asked.but(variable=self.records.variable)

    def _is_lower(self) -> bool:
        """Choose the tail: by the question's words, or else by its value or season, or else by the variable."""
        name, asked = self.records.variable, self.plan.asked
        is_low = self.query.says("lowest", "cold", "cold_period", "dry")
        if asked.has("above", "below"):  # the "minimum" of "a minimum temperature above 20 °C" names the variable
            return asked.has("below")
        if self.is_temperature and asked.has("size") and not names_tail(asked):
            return self._is_cold_value()
        if is_low:
            return True
        if asked.has("highest", "heat", "warm_period", "wet"):
            return False
        implied = implied_end(asked) if self.is_temperature else None
        is_low_by_nature = is_called(name, "tasmin") or is_called(name, "drought")
        if implied == "cold" or (is_low_by_nature and not implied):
            self.plan.assume(_LOW_TAIL)
            return True
        return False

    def _is_cold_value(self) -> bool:
        """Tell the tail of a temperature that is stated by its value alone, and decline one that may lie in either."""
        name, asked = self.records.variable, self.plan.asked
        end = implied_end(asked) or self._end_of_record()
        # "A low of 25 °C" is a warm night, of which any other variable says nothing.
        is_warm_night = end == "heat" and asked.has("lowest") and not is_called(name, "tasmin")
        is_cold_day = end == "cold" and asked.has("highest") and not is_called(name, "tasmax")
        if not end or is_warm_night or is_cold_day:
            value = str(asked.one("size")).replace("deg", "°")
            raise Declined(
                f"{value} may be meant as a cold extreme of {name} or as a warm one. Name the variable, and ask about "
                f'values "below {value}" or "above {value}".'
            )
        if end == "cold" and not asked.has("lowest"):
            self.plan.assume(_LOW_TAIL)
        elif end == "heat" and is_called(name, "tasmin"):
            self.plan.assume("The value is that of a warm night, so the high values are taken as the extreme ones.")
        return end == "cold"

    def _end_of_record(self) -> str | None:
        """Give "heat" or "cold" for a value that does not tell by itself, where the record leaves little doubt."""
        name, asked = self.records.variable, self.plan.asked
        is_yearly = frequencies_of(self.records.observed or self.records.simulated) <= {"yr"}
        if is_called(name, "tasmin"):
            return "cold" if is_yearly else None  # a table of yearly extremes holds one tail only
        if is_yearly and is_called(name, "tasmax"):
            return "heat"
        if in_celsius(asked) is None:  # an anomaly, or a number with no units
            return "cold" if asked.has("lowest") else "heat"
        return None

    def _is_whole_season(self) -> bool:
        """Tell "the annual rainfall" and "the summer of 2003", which are all of a year or a season, from its peak."""
        asked, runs = self.plan.asked, self.records.observed or self.records.simulated
        if asked.has("daily", "monthly", "duration", "highest") or frequencies_of(runs) <= {"yr"}:
            return False
        if self.is_rain:
            is_summed = asked.has("total") or (asked.has("summed") and bool(asked.season or self.year))
            return is_summed or asked.has("yearly") or str(asked.units).endswith("/yr")
        return self.is_temperature and is_bare_season(asked)

    def _keep_comparable_models(self) -> None:
        """Keep the models in which the event can be defined as it is in the observations, or in the finest of them."""
        records = self.records
        frequencies = frequencies_of(records.observed or records.simulated)
        if frequencies == {"mon"} and not self.plan.asked.says("monthly"):
            self.wants_means = True
        if "day" in frequencies and not self.wants_means:
            fine = [run for run in records.simulated if run.first.frequency in ("day", "yr")]
            records.keep_models(fine, "daily values of these runs")
        else:
            records.keep_models(records.simulated, "one of these runs")
        if not records.simulated and (self.plan.asked.experiments or not records.observed):
            raise Declined(f"No model has {records.variable} in each of {listing(records.experiments)}.")

    def read(self, simulated: bool) -> Data:
        """Add the observations or the models to the plan. The first that are read are the question's runs."""
        records = self.records
        source, runs = ("models", records.simulated) if simulated else ("observations", records.observed)
        frequency = quantity(records.variable).frequency
        if not self.wants_means and "day" in frequencies_of(runs):
            frequency = "day"
        data = records.read(source, records.variable, runs, frequency=frequency)
        if "runs" not in vars(self.plan.data):
            self.plan.data.runs, self.plan.data.quantity = data, data.quantity
        return data

    # The years

    @cached_property
    def _periods(self) -> tuple[int | None, str | None]:
        """Sort the question's periods into the year of the event and the years of the fit."""
        year, period = None, None
        for each in self.query.every("period"):
            is_event = length_in_years(each) == 1 or (length_in_years(each) == 2 and self.plan.asked.season)
            if is_event and year is None:
                year = int(each[-4:])
            elif not is_event and period is None:
                period = self.plan.data.years.dated(each)
            else:
                raise Declined("Ask about one event at a time, with one period for the fit.")
        left_out = self._year_left_out
        if year and left_out and left_out != year:
            raise Declined("Only the year of the event can be left out of the fit.")
        return year or left_out, period

    @property
    def _year_left_out(self) -> int | None:
        period = self.query.one("without period")
        if period and length_in_years(period) != 1:
            raise Declined("Only the year of the event can be left out of the fit.")
        return period and int(period[-4:])

    @property
    def year(self) -> int | None:
        return self._periods[0]

    @property
    def period(self) -> str | None:
        """Give the years to read, if the question names those of the fit. An event may directly follow them."""
        first, _, last = (self._periods[1] or "").partition("/")
        if self.year and last == str(self.year - 1) and not self.plan.asked.has("size", "above", "below"):
            return f"{first}/{self.year}"
        return self._periods[1]

    # The values

    def local(self, data: Data, mapped: bool = False) -> Step:
        """Give the time steps of the region's mean, or of each cell, in the units that are reported."""
        if _is_derived(data):
            return field(self.plan, data, None, "yearly") if mapped else series(self.plan, data, None)
        if mapped and not data.gridded:
            raise Declined("The data have no grid, so they cannot be mapped.")
        values = data.start.select(level=self.query.level, region=self.plan.data.region)
        is_network = any("cell" in kind.dims and kind.cells == STATIONS for kind in data.kinds)
        if is_network and not (mapped or self.plan.data.region):
            raise Declined(
                f"Name the station or the dataset. The data are of several places: {listing(data.datasets)}."
            )
        if data.gridded and not mapped:
            self.plan.assume("The values are means over the area, whose extremes are milder than those of one place.")
            values = values.area_mean()
        if reported := self._units(data):
            values = values.convert(to=reported)
        return values

    def _units(self, data: Data) -> str | None:
        if asked := self.query.units:
            return self._as_rate(asked, data)
        if data.stored_units and data.absolute and units.is_temperature(data.stored_units):
            return "degC"
        return quantity(self.records.variable).shown

    def _as_rate(self, amount: str, data: Data) -> str:
        """Read an amount of rain, such as 80 mm, as that of a day where the data are rates."""
        if amount.endswith(("mm", "inch")) and re.search(r"s-1|/d", data.stored_units):
            return f"{amount}/day"
        return amount

    def sample(self, data: Data, values: Step) -> Step:
        """Give what the distribution is fitted to: one value a year, or the days with the peaks."""
        season = self.query.season
        if _is_derived(data):
            self.query.use("highest")
            return values
        if data.frequency == "yr":
            self._check_yearly()
            return values
        if self.takes_means(data):
            if self.days > 1:
                raise Declined(f"An event of {self.days} days needs daily data, and is no mean of a year or a season.")
            return self._summed(data, one_a_year(self.plan, data, values, season))
        if data.frequency != "day" and (self.days > 1 or self.plan.asked.says("daily")):
            raise Declined("The question needs daily values. Add them with --data.")
        self.query.use("daily", "highest")
        if self.distribution(data) != "gpd":
            return self._summed(data, self._annual_extremes(data, values))
        if self.days > 1:
            values = values.running_mean(steps=self.days)
        return self._summed(data, values.select(season=season))

    def _annual_extremes(self, data: Data, values: Step) -> Step:
        season = self.query.season
        span = {"day": f"{self.days}-day", "mon": "monthly"}.get(data.frequency, "single")
        end = "lowest" if self.is_lower else "highest"
        self.plan.assume(f"The event is the {end} {span} value of each {season or 'year'}.")
        steps = self.days if self.days > 1 else None
        return values.select(season=season).annual_extreme(tail=self._tail, steps=steps)

    @property
    def _tail(self) -> str | None:
        return "lower" if self.is_lower else None  # the operations take the upper one by default

    @property
    def _limit(self) -> Any:
        """Give the value beyond which the question's event lies, if it names one."""
        return self.query.one("below" if self.is_lower else "above")

    def _summed(self, data: Data, means: Step) -> Step:
        """Turn the mean rate of rain into the amount of the event's days, where that is what is meant."""
        if self.is_rain:
            self.query.use("total")
        if not self._is_total(data):
            return means
        days: float = self.days
        if self.takes_means(data):
            months = season_months(self.query.season) if self.query.season else range(1, 13)
            days = sum(_DAYS_IN_MONTH[month - 1] for month in months)
        amount, is_rate, _ = str(self._units(data)).partition("/day")
        if is_rate:
            return means.multiply(amount=f"{days:g} day").convert(to=amount)
        return means.multiply(amount=days)

    def _is_total(self, data: Data) -> bool:
        if not self.is_rain or data.frequency == "yr":
            return False
        if not self.takes_means(data):
            return self.days > 1 and data.frequency == "day"
        asked = self.plan.asked
        stated = [*asked.every("units"), *stated_values(asked)]
        is_amount = all("/" not in each for each in stated) if stated else self._is_whole_season()
        return is_amount and (data.frequency == "day" or "/day" in str(self._units(data)))

    def title(self, data: Data) -> str:
        """Name the finding that holds the event's value."""
        kind = ""
        if self.takes_means(data) and data.frequency != "yr" and not data.derived.first:
            kind = "total " if self._is_total(data) else "mean "
        when = " ".join(str(part) for part in (self.plan.asked.season, self.year) if part)
        return f"The event, the {kind}{{name}} in {when}"

    def _check_yearly(self) -> None:
        """Decline a season or a duration of a yearly table. Beside a year, those only describe its event."""
        in_names = " ".join(f"{run.first.dataset} {run.first.variable}" for run in self.plan.data.available)
        is_other_duration = self.days > 1 and not re.search(rf"x{self.days}(day|x)", in_names)
        if self.year is None and (self.plan.asked.season or is_other_duration):
            raise Declined("The data hold one value a year, so they have no other season or duration. Leave that out.")
        self.query.use("daily", "highest")
        self.plan.assume("The data hold one value a year, which is taken as that year's event.")

    def takes_means(self, data: Data) -> bool:
        return self.wants_means or (data.frequency in ("mon", "season") and not self.query.says("monthly"))

    def size(self, data: Data) -> str | None:
        """Give the event's value, if the question states it."""
        said = self.query.one("size")
        if said is None and self.distribution(data) != "gpd":
            said = self._limit
        return said and self._in_fit_units(said, data)

    def _in_fit_units(self, said: str, data: Data) -> str:
        if data.stored_units == units.UNKNOWN and " " in said:
            self.plan.assume(f"The file states no units, so its numbers are taken to be in {said.partition(' ')[2]}.")
            return said.partition(" ")[0]
        return said if self._is_total(data) else self._as_rate(said, data)

    @property
    def return_periods(self) -> list[float]:
        return [float(str(years).replace(",", "")) for years in self.query.every("return_years")]

    # The fit

    def distribution(self, data: Data) -> str:
        if named := self.query.one("distribution"):
            return str(named)
        if self.query.says("declustered", "undeclustered") or self.plan.asked.has("threshold"):
            return "gpd"
        name = self.records.variable
        is_yearly_mean = data.frequency == "yr" and (name in ("tas", "tos") or is_called(name, "drought"))
        if is_yearly_mean or self.takes_means(data):
            return "gamma" if self.is_rain and data.absolute else "normal"
        return "gev"

    def scales(self, data: Data) -> bool:
        """Tell whether the distribution scales with its covariates, as that of rain and wind does."""
        if named := self.query.one("dependence"):
            return bool(named == "scale")
        return data.absolute and (self.is_rain or self.records.variable.startswith("sfcWind"))

    def fit(self, data: Data, sample: Step, covariates: list[Step], match: list[str], **more: Any) -> Step:
        """Fit the distribution that suits the sample, against these covariates."""
        distribution = self.distribution(data)
        options: dict[str, Any] = {"distribution": distribution, "tail": self._tail}
        if len(covariates) > 3:
            raise Declined("A fit takes three covariates at most.")
        options |= dict(zip(("covariate", "second_covariate", "third_covariate"), covariates, strict=False))
        sentence = f"The distribution is the {IN_WORDS[distribution]}"
        if covariates or more.get("trend"):
            options["dependence"] = "scale" if self.scales(data) else "shift"
            sentence += f", which {options['dependence']}s with the covariate"
        if distribution == "gpd":
            limit = self.query.one("threshold") or self._limit
            options["threshold"] = limit and self._in_fit_units(limit, data)
            options["separation"] = 0 if self.query.says("undeclustered") else None
            self.query.use("declustered")
        self.plan.assume(f"{sentence}.")
        return sample.fit_distribution(**options, **more, match=match if covariates else None)

    def further_covariates(self) -> list[Step]:
        """Add the series of "with SOI as a covariate"."""
        present = {plain(name): name for name in self.plan.catalog.values("variable")}
        steps: list[Step] = []
        for typed in self.query.every("covariate_name"):
            if plain(typed) not in present:
                raise Declined(unknown("variable", typed, present.values()))
            start = self.plan.source(f"covariate_data_{len(steps) + 1}", {"variable": present[plain(typed)]})
            steps.append(self.plan.step(f"covariate_{len(steps) + 1}", start.area_mean().annual_mean()))
        return steps

    def event_options(self, data: Data) -> dict[str, Any]:
        """Give the fit its event. One that is stated by its value may lie outside the record."""
        if self.year is None:
            return {}
        spans = [Period.parse(self._periods[1])] if self._periods[1] else []
        if self.size(data):
            spans += data.periods
        is_outside = not all(span.covers(Period.parse(str(self.year))) for span in spans)
        if self.query.says("without_event") or self._year_left_out or is_outside:
            self.plan.assume("The event itself is left out of the fit.")
            return {"event": self.year, "include_event": False}
        self.plan.assume("The event itself is part of the fit.")
        return {"event": self.year}
