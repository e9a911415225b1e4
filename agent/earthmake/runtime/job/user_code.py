"""A Python function as a step, called with each item or with a whole value. A model's runs in the sandbox."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import xarray as xr

from ..core import notes
from ..core.declare import without_statistics
from ..core.errors import Declined, listing
from ..core.files import write_text
from ..core.labelled import NO_LABEL, in_common_units, labelled, real_keys
from ..core.value import KEYS, Item, Keys, Value
from . import script_units, together
from .sandbox import Sandbox
from .script_results import RESERVED, as_item
from .user_function import Results, UserFunction, as_results

Arrays = Value[xr.DataArray]
Gives = Mapping[str, Any]
Average = Callable[[list[xr.DataArray]], xr.DataArray]
ONLY = ""  # the name of a function's one result
OWN_ATTRIBUTES = ("units", "long_name", "difference", "period")  # those with which a function describes its result


def script(file: str, function: str, results: Mapping[str, Gives] | None = None, **gives: Any) -> "Script":
    """Make a step of a function in a file. `results` says what each of several results gives."""
    return Script(UserFunction.read(file, function), gives, results or {})


def sandboxed(
    file: str, function: str, limits: dict[str, Any], results: Mapping[str, Gives] | None = None, **gives: Any
) -> "Script":
    """Make a step of code that is not trusted. Its results must state their units."""
    written = UserFunction.read(file, function)
    return Script(written, gives, results or {}, Sandbox(written.code, **limits))


def run_test(file: str, function: str, test: str, limits: dict[str, Any], passed: str | None = None) -> None:
    """Run a step's test on a planted signal, in the sandbox, and record in the file `passed` that it did."""
    written, checks = UserFunction.read(file, function), Path(test).read_text("utf-8")
    try:
        Sandbox(written.code + checks, **limits).ask("test", function=asdict(written), test=checks)
    except Declined as cause:
        raise Declined(f"The test of {function} did not pass.\n{cause}") from None
    if passed:
        write_text(passed, f"{function} recovers the planted signal, and its test rejects a wrong result.\n")


@dataclass
class Script:
    """Several results become items that differ in the key `variable`."""

    function: UserFunction
    gives: Gives
    results: Mapping[str, Gives] = field(default_factory=dict)
    sandbox: Sandbox | None = None
    powers: dict[str, float | None] = field(default_factory=dict)  # of its input that each result is, once known

    @property
    def name(self) -> str:
        return self.function.name

    def each(
        self, value: Arrays, /, over: str | None = None, average_members: Average | None = None, **arguments: Any
    ) -> Arrays:
        """Call the function with each item, or with a list of those that differ in `over`."""
        averaged = ["member"] if over == "dataset" else []
        value = _with_keys(value, averaged)
        arguments = {
            name: _with_keys(other) if isinstance(other, Value) else other for name, other in arguments.items()
        }
        if over:
            made = value.reduce(self, over=over, average_members=average_members, **arguments)
        else:
            made = value.join(self, **arguments)
        items = []
        for item in made:
            for name, data in item.data.items() if isinstance(item.data, dict) else [(ONLY, item.data)]:
                items.append(Item(self._keys(item.keys, name), data, item.trail))
        return Value(items)

    def __call__(self, first: Any, /, **arguments: Any) -> xr.DataArray | dict[str, xr.DataArray]:
        """Call the function once, with an item or a list of them."""
        source = first[0] if isinstance(first, list) else first
        returned = self._call(_copy(first), {name: _copy(argument) for name, argument in arguments.items()})
        items = {}
        with self.function.blamed():
            for name, result in returned.items():
                if isinstance(result, xr.DataTree):
                    raise Declined("returned a DataTree, which needs `together: true`.")
                items[name] = self._item(name, result, source, self._gives(name))
        return items.get(ONLY, items)

    def together(
        self,
        value: Arrays,
        /,
        over: str | None = None,
        match: Sequence[str] = (),
        average_members: Average | None = None,
        **arguments: Any,
    ) -> Arrays:
        """Call the function with the whole value in the labelled form, or with the items that differ in `over`."""
        inputs = {name: other for name, other in arguments.items() if isinstance(other, Value)}
        items = []
        for call in together.calls(value, over, average_members):
            given, others = in_common_units(call.data), together.partners(inputs, call.keys, match)
            whole = {name: _whole(other) for name, other in others.items()}
            returned = self._call(_whole(given), arguments | whole)
            further = [item for other in others.values() for item in other]
            for name, result in returned.items():
                with self.function.blamed():
                    runs = list(self._runs(name, result, given, further))
                items += [Item(self._keys({**call.keys, **run.keys}, name), run.data, run.trail) for run in runs]
        return Value(items)

    def _runs(
        self, name: str, result: xr.DataArray | xr.DataTree, given: Arrays, further: list[Item[xr.DataArray]]
    ) -> Iterator[Item[xr.DataArray]]:
        """Make an item of each run in a labelled result."""
        gives = dict(self._gives(name))
        declared = gives.get("dims")
        if declared is not None:
            gives["dims"] = [dim for dim in declared if dim not in together.possible_keys(given)]
            declared = [dim for dim in declared if dim != "variable" or name == ONLY]  # a name is no dimension
        runs, time = together.runs_in(result, given, declared), together.SharedTime([*given, *further])
        for run in runs:
            own = together.behind({"variable": name, **run.keys} if name else run.keys, given)
            data = together.with_period(time.undo(run.data, own), own)
            trail = notes.Trail(earlier=[item.trail for item in (*own, *further)])
            yield Item(real_keys(run.keys), self._item(name, data, together.joint_source(own), gives), trail)

    def _call(self, first: Any, arguments: dict[str, Any]) -> dict[str, xr.DataArray | xr.DataTree]:
        """Get the function's results, with the right units where xarray has passed wrong ones on."""
        given = script_units.units_in([first, *arguments.values()])
        is_declared = all("units" in self._gives(name) for name in self.results or [ONLY])
        if is_declared or not given:
            return self._results(first, arguments)
        is_known = bool(self.powers) and None not in self.powers.values()
        doubled = [] if is_known else script_units.doubled([first, *arguments.values()])  # before it may change them
        named = self._results(first, arguments)

        doubtful = {}
        for name, result in named.items():
            is_open = "units" not in self._gives(name) and result.attrs.get("units") in (None, *given)
            if is_open and isinstance(result, xr.DataArray):
                doubtful[name] = result
        if doubtful and doubled:
            again = {}
            with suppress(Declined), notes.unrecorded():  # it may refuse values that are out of range
                again = self._results(doubled[0], dict(zip(arguments, doubled[1:], strict=True)))
            self.powers |= {name: script_units.power_of_input(doubtful[name], again.get(name)) for name in doubtful}
        for name, result in doubtful.items():
            if (power := self.powers.get(name)) is not None and power != 1:
                with self.function.blamed():
                    named[name] = script_units.with_power(result, power, given)
        return named

    def _results(self, first: Any, arguments: dict[str, Any]) -> dict[str, xr.DataArray | xr.DataTree]:
        """Get the function's results by their names: those that the plan lists, or else all."""
        returned: Results
        if self.sandbox:
            reply = self.sandbox.ask("call", function=asdict(self.function), first=first, arguments=arguments)
            with self.function.blamed():
                returned = as_results(reply)  # the reply may be anything
        else:
            returned = self.function.results(first, **arguments)
        named: dict[str, Any] = returned if isinstance(returned, dict) else {ONLY: returned}
        with self.function.blamed():
            if absent := [name for name in self.results if name not in named]:
                found = listing(named) or "one result with no name"
                raise Declined(f"returned {found}, and not {listing(absent)}, which the plan lists under `results`.")
            if taken := [name for name in named if name in (*KEYS, *RESERVED, "time")]:
                raise Declined(f"returned a result named {taken[0]}, which is a coordinate of Earthmake's. Rename it.")
        return {name: named[name] for name in self.results or named}

    def _gives(self, name: str) -> Gives:
        return {**self.gives, **self.results.get(name, {})}

    def _item(self, name: str, result: xr.DataArray, source: xr.DataArray, gives: Gives) -> xr.DataArray:
        if self.sandbox:  # other attributes steer later operations, and are not for a model's code to set
            kept = {key: result.attrs[key] for key in OWN_ATTRIBUTES if key in result.attrs}
            result = result.drop_attrs(deep=False).assign_attrs(kept)
        return as_item(result, source, name or self.name, gives, inherits_units=self.sandbox is None)

    def _keys(self, keys: Keys, name: str) -> dict[str, str]:
        """Add a result's name to its keys."""
        if name != ONLY and keys.get("variable", NO_LABEL) != NO_LABEL:
            with self.function.blamed():
                raise Declined("returned several results for each of several variables. Select one variable first.")
        return dict(keys) if name == ONLY else {**keys, "variable": name}


def _with_keys(value: Arrays, but: Sequence[str] = ()) -> Arrays:
    """Put each item's keys among its attributes. As coordinates they would stop two items from being merged."""
    items = []
    for item in value:
        keys = {key: label for key, label in item.keys.items() if key not in but}
        items.append(Item(item.keys, item.data.assign_attrs(keys), item.trail))
    return Value(items)


def _whole(value: Arrays) -> Any:
    return labelled(Value([Item(item.keys, without_statistics(item.data)) for item in value])).compute()


def _copy(argument: Any) -> Any:
    """Make a copy that the function may change, without the intervals that its result would make false."""
    if isinstance(argument, list):
        return [_copy(element) for element in argument]
    return without_statistics(argument).compute().copy(deep=True) if isinstance(argument, xr.DataArray) else argument
