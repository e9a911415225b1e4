"""How an operation is declared. The schema, the checker, the prompts and the docs all derive from this.

The signature says how an operation is applied. Its first parameter is one item (`xr.DataArray`), the items of a
reduction (`list[xr.DataArray]`), or a whole `Value` for a figure. A later parameter of one of these types is a
second input, which a plan fills with the name of a step. All others are parameters, described through `Annotated`.
A second input that is a `Value` comes whole, whatever the keys to match.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import xarray as xr

from . import scales
from .errors import Declined
from .figure_options import OPTIONS, check_options
from .kinds import WHERE, Kind, kind_of
from .value import Item, Value

# Coordinates that qualify an item's numbers. They hold only for the operation that made them.
STATISTICS = ("low", "high", "n", "p", "verdict", "red_noise", "red_noise_limit", "too_short", *WHERE)
Role = Literal["item", "items", "value"]


class Drawn:
    """The base of what a figure's operation returns, which `plot.layout.Drawing` fills in."""


@dataclass(frozen=True)
class Choice:
    """Defensible values of one parameter, each of which gives the same quantity. `earthmake robustness` tries them."""

    name: str  # as the report calls it
    parameter: str
    values: tuple[Any, ...] | Callable[..., tuple[Any, ...]]  # or a function as `gives` is, of the kind and parameters
    words: tuple[str, ...] = ()  # a question that has one of these has made the choice


@dataclass(frozen=True)
class Splits:
    """How a dataset that is too large for one job may be cut, so that the pieces give the result of the whole."""

    years: bool = False  # a year's results need only its own steps, as long as the same cells have data throughout
    year_before: bool = False  # and those of the year before, as a winter does
    tiles: bool = False  # a cell's results need only its own record


@dataclass(frozen=True)
class Cost:
    """What an operation needs on a field that is read in chunks. A map is one time step, in double precision."""

    working_mb: int = 150  # whatever the size of the field
    maps: int = 8
    maps_a_year: int = 0
    seconds_a_gb: int = 0  # of computing, where that takes far longer than reading


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    gives: Callable[..., Any]
    env: str | Callable[..., str]
    version: int
    keeps_statistics: bool
    opens_output: bool
    acts: scales.Action | Callable[..., scales.Action]
    formats: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    adds_key: str = ""
    splits: Splits | Callable[..., Splits] = Splits()
    cost: Cost | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def doc(self) -> str:
        return inspect.cleandoc(self.function.__doc__ or "")

    @cached_property
    def roles(self) -> dict[str, Role]:
        """Find the parameters that take data, the first one first."""
        hints = get_type_hints(self.function)
        roles = {}
        for name in inspect.signature(self.function).parameters:
            if role := _role(hints[name]):
                roles[name] = role
        return roles

    @property
    def takes(self) -> Role:
        return next(iter(self.roles.values()))

    @cached_property
    def defaults(self) -> dict[str, Any]:
        defaults = {}
        for name, parameter in inspect.signature(self.function).parameters.items():
            if parameter.default is not parameter.empty:
                defaults[name] = parameter.default
        return defaults

    def environment(self, parameters: Mapping[str, Any]) -> str:
        if isinstance(self.env, str):
            return self.env
        return self.env(**self._named_by(self.env, parameters))

    def splitting(self, kind: Kind, parameters: Mapping[str, Any]) -> Splits:
        if isinstance(self.splits, Splits):
            return self.splits
        return self.splits(kind, **self._named_by(self.splits, parameters))

    def alternatives(self, choice: Choice, kind: Kind, parameters: Mapping[str, Any]) -> list[Any]:
        """List the values of a choice but for the one that a call has."""
        values = choice.values
        if callable(values):
            values = values(kind, **self._named_by(values, parameters))
        chosen = {**self.defaults, **parameters}[choice.parameter]
        return [value for value in values if value != chosen]

    def check(self, first: Any, /, **arguments: Any) -> Any:
        """Give the kind of the result from the kinds of the inputs, or decline what does not fit."""
        if not self.opens_output and any(kind.whole_run for kind in _among(Kind, first, *arguments.values())):
            raise Declined("It needs a field, and this is a whole run. Take one first, as in `getvar: {name: T2}`.")
        if self.takes == "value":
            check_options(arguments)
        else:
            self._check_scales(first, arguments)
        return self.gives(first, **self._named_by(self.gives, arguments))

    def __call__(self, first: Any, /, **arguments: Any) -> Any:
        """Check the inputs as the checker did, compute, and give the result the attributes of its kind."""
        if self.takes == "value":
            return self._draw(first, arguments)
        kind = self._check_data(first, arguments)
        if not self.keeps_statistics:
            first = _each(without_statistics, first)
            arguments = {name: _each(without_statistics, argument) for name, argument in arguments.items()}
        function = partial(self.function, **arguments)
        result = scales.apply(function, first, self._action(arguments), kind).copy(deep=False)
        result.attrs = {**_inherited_attributes(first, arguments), **result.attrs, **kind.attributes()}
        if isinstance(first, list) and len({data.attrs.get("year_days") for data in first}) > 1:
            result.attrs.pop("year_days", None)  # runs on several calendars have no year of their own
        return result

    def after_check(self, first: Any, /, **arguments: Any) -> Any:
        """Draw a figure of values that the checker could not know, and so check them first."""
        if isinstance(first, dict):
            first = of_steps(first)
        try:
            self._check_data(first, arguments)
        except Declined as cause:
            raise Declined(f"{self.name}: {cause}") from None
        return self(first, **arguments)

    def _check_data(self, first: Any, arguments: Mapping[str, Any]) -> Any:
        kinds = {name: _each(kind_of, argument) for name, argument in arguments.items()}
        return self.check(_each(kind_of, first), **kinds)

    def _draw(self, first: Any, arguments: dict[str, Any]) -> Any:
        """Draw a figure, and apply to it the options that every figure has."""
        options = {}
        for name in list(arguments):
            if name in OPTIONS and name not in _parameter_names(self.function):
                options[name] = arguments.pop(name)
        if isinstance(first, dict):
            first = of_steps(first)
        return self.function(first, **arguments).labelled(first, options)

    def _action(self, arguments: Mapping[str, Any]) -> scales.Action:
        if isinstance(self.acts, str):
            return self.acts
        return self.acts(**self._named_by(self.acts, arguments))

    def _check_scales(self, first: Any, arguments: Mapping[str, Any]) -> None:
        """Decline directions and decibels where they have no meaning. Only plain numbers are computed with."""
        action = self._action(arguments)
        kinds = list(_among(Kind, first))
        if action == "computes":
            kinds += _among(Kind, *arguments.values())
        for kind in kinds:
            scales.check(kind.scale, action, across_runs=self.takes == "items")

    def _named_by(self, function: Callable[..., Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Pick the arguments, given or by default, that a function of the declaration asks for."""
        wanted = _parameter_names(function)
        return {name: value for name, value in {**self.defaults, **arguments}.items() if name in wanted}


def operation(
    gives: Callable[..., Any],
    env: str | Callable[..., str] = "core",
    version: int = 1,
    keeps_statistics: bool = False,
    opens_output: bool = False,
    acts: scales.Action | Callable[..., scales.Action] = "computes",
    formats: tuple[str, ...] = (),
    choices: tuple[Choice, ...] = (),
    adds_key: str = "",
    splits: Splits | Callable[..., Splits] = Splits(),
    cost: Cost | None = None,
) -> Callable[[Callable[..., Any]], Operation]:
    """Declare an operation.

    `gives` takes the first input's `Kind` and any of the function's other parameters by name, with kinds in place
    of data, and returns the result's kind or raises `Declined`. `env` names a file in `envs/`, or is a function of
    parameters that does. `version` goes up when results change. Only with `opens_output` is a model's run taken whole.
    `acts` says what it does with its numbers, so that directions and decibels are treated rightly: see `scales`.
    `formats` are the suffixes of a figure's files besides its pictures, if not just the usual one of its data.
    `choices` are the defensible alternatives to its defaults.
    With `adds_key`, each item meets the partner of every label of that key, and gives a result for each.
    `splits`, which may be a function as `gives` is, lets several jobs share a large dataset. From `cost` follow the
    memory and time that a job asks for. Without it, a job asks for several times its data, up to 4 GB.
    """

    def declare(function: Callable[..., Any]) -> Operation:
        return Operation(
            function,
            gives,
            env,
            version,
            keeps_statistics,
            opens_output,
            acts,
            formats,
            choices,
            adds_key,
            splits,
            cost,
        )

    return declare


def of_steps(steps: Mapping[str, Value[Any]]) -> Value[Any]:
    """Put the steps of a figure's `from: [a, b]` into one value, in which each item has its step as a key."""
    items = []
    for name, step in steps.items():
        for item in step:
            items.append(Item({**item.keys, "step": name}, item.data, item.trail))
    return Value(items)


def _inherited_attributes(first: Any, arguments: Mapping[str, Any]) -> dict[Any, Any]:
    """Give the attributes of the first input, with the reason that any input gives for its missing values."""
    source = first[0] if isinstance(first, list) else first
    for data in _among(xr.DataArray, first, *arguments.values()):
        if "reason" in data.attrs:
            return {"reason": data.attrs["reason"], **source.attrs}
    return dict(source.attrs)


@cache
def _parameter_names(function: Callable[..., Any]) -> frozenset[str]:
    return frozenset(inspect.signature(function).parameters)


def _role(hint: Any) -> Role | None:
    """Tell from a parameter's type which data it takes, if any."""
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    for option in options:
        if option is xr.DataArray:
            return "item"
        if option == list[xr.DataArray]:
            return "items"
        if (get_origin(option) or option) is Value or _is_list_of_figures(option):
            return "value"
    return None


def _is_list_of_figures(hint: Any) -> bool:
    return get_origin(hint) is list and Drawn in getattr(get_args(hint)[0], "__mro__", ())


def _each(function: Callable[[xr.DataArray], Any], argument: Any) -> Any:
    """Apply a function to an array, or to those inside a list or a value. Other arguments stay as they are."""
    if isinstance(argument, list):
        return [_each(function, element) for element in argument]
    if isinstance(argument, Value):
        return Value([Item(item.keys, _each(function, item.data)) for item in argument])
    return function(argument) if isinstance(argument, xr.DataArray) else argument


def _among(wanted: type, *arguments: Any) -> Iterator[Any]:
    """Find the arguments of a type, with those inside lists and values."""
    for argument in arguments:
        if isinstance(argument, list | Value):
            yield from _among(wanted, *argument)
        elif isinstance(argument, Item):
            yield from _among(wanted, argument.data)
        elif isinstance(argument, wanted):
            yield argument


def without_statistics(data: xr.DataArray) -> xr.DataArray:
    """Drop the intervals, counts and p-values of an item, which another operation would make untrue."""
    bare = data.copy(deep=False).drop_vars(STATISTICS, errors="ignore")
    bare.attrs = {name: value for name, value in data.attrs.items() if name not in ("interval", "counted")}
    return bare
