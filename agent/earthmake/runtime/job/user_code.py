"""A Python function as a step, called with each item or with a whole value. A model's runs in the sandbox."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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
from . import together
from .sandbox import Sandbox
from .script_results import RESERVED, as_item
from .script_units import with_true_units
from .user_function import ONLY, Results, UserFunction, as_results

Arrays = Value[xr.DataArray]
Gives = Mapping[str, Any]
Average = Callable[[list[xr.DataArray]], xr.DataArray]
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

    @property
    def name(self) -> str:
        return self.function.name

    def each(
        self, value: Arrays, /, over: str | None = None, average_members: Average | None = None, **arguments: Any
    ) -> Arrays:
        """Call the function with each item, or with a list of those that differ in `over`."""
        # A reduction over datasets averages their members first, so no member's label is true of what it gets.
        value = _with_keys(value, but=["member"] if over == "dataset" else [])
        for name, argument in arguments.items():
            if isinstance(argument, Value):
                arguments[name] = _with_keys(argument)
        if over:
            returned = value.reduce(self, over=over, average_members=average_members, **arguments)
        else:
            returned = value.join(self, **arguments)
        items = []
        for item in returned:
            for name, data in _by_name(item.data).items():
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
            given = in_common_units(call.data)
            others = together.partners(inputs, call.keys, match)
            whole = {name: _whole(other) for name, other in others.items()}
            returned = self._call(_whole(given), arguments | whole)
            further = [item for other in others.values() for item in other]
            for name, result in returned.items():
                with self.function.blamed():
                    runs = list(self._runs(name, result, given, further))
                for run in runs:
                    keys = self._keys({**call.keys, **run.keys}, name)
                    items.append(Item(keys, run.data, run.trail))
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
        runs = together.runs_in(result, given, declared)
        time = together.SharedTime([*given, *further])
        for run in runs:
            keys = {"variable": name, **run.keys} if name else run.keys
            sources = together.behind(keys, given)
            data = together.with_period(time.undo(run.data, sources), sources)
            trail = notes.Trail(earlier=[item.trail for item in (*sources, *further)])
            yield Item(real_keys(run.keys), self._item(name, data, together.joint_source(sources), gives), trail)

    def _call(self, first: Any, arguments: dict[str, Any]) -> dict[str, xr.DataArray | xr.DataTree]:
        """Get the function's results by their names: those that the plan lists, or else all."""
        returned = _by_name(self._returned(first, arguments))
        with self.function.blamed():
            self._check_names(list(returned))
        results = {}
        for name in self.results or returned:
            result = returned[name]
            is_refused = self.sandbox and "units" not in result.attrs  # `as_item` says so
            if isinstance(result, xr.DataArray) and "units" not in self._gives(name) and not is_refused:
                result = with_true_units(self.function, name, result, len(returned), first, arguments)
            results[name] = result
        return results

    def _returned(self, first: Any, arguments: dict[str, Any]) -> Results:
        if not self.sandbox:
            return self.function.results(first, **arguments)
        reply = self.sandbox.ask("call", function=asdict(self.function), first=first, arguments=arguments)
        with self.function.blamed():
            return as_results(reply)  # the reply may be anything

    def _check_names(self, names: list[str]) -> None:
        absent = [name for name in self.results if name not in names]
        if absent:
            found = listing(names) or "one result with no name"
            raise Declined(f"returned {found}, and not {listing(absent)}, which the plan lists under `results`.")
        for name in names:
            if name in (*KEYS, *RESERVED, "time"):
                raise Declined(f"returned a result named {name}, which is a coordinate of Earthmake's. Rename it.")

    def _gives(self, name: str) -> Gives:
        return {**self.gives, **self.results.get(name, {})}

    def _item(self, name: str, result: xr.DataArray, source: xr.DataArray, gives: Gives) -> xr.DataArray:
        if self.sandbox:  # other attributes steer later operations, and are not for a model's code to set
            kept = {key: result.attrs[key] for key in OWN_ATTRIBUTES if key in result.attrs}
            result = result.drop_attrs(deep=False).assign_attrs(kept)
        return as_item(result, source, name or self.name, gives, inherits_units=self.sandbox is None)

    def _keys(self, keys: Keys, name: str) -> dict[str, str]:
        """Add a result's name to its keys."""
        if name == ONLY:
            return dict(keys)
        if keys.get("variable", NO_LABEL) != NO_LABEL:
            with self.function.blamed():
                raise Declined("returned several results for each of several variables. Select one variable first.")
        return {**keys, "variable": name}


def _by_name(returned: Any) -> dict[str, Any]:
    return returned if isinstance(returned, dict) else {ONLY: returned}


def _with_keys(value: Arrays, but: Sequence[str] = ()) -> Arrays:
    """Put each item's keys among its attributes. As coordinates they would stop two items from being merged."""
    items = []
    for item in value:
        keys = {key: label for key, label in item.keys.items() if key not in but}
        items.append(Item(item.keys, item.data.assign_attrs(keys), item.trail))
    return Value(items)


def _whole(value: Arrays) -> Any:
    """Put a value in the labelled form, without the intervals that a function's result would make false."""
    items = [Item(item.keys, without_statistics(item.data)) for item in value]
    return labelled(Value(items)).compute()


def _copy(argument: Any) -> Any:
    """Make a copy that the function may change, without the intervals that its result would make false."""
    if isinstance(argument, list):
        return [_copy(element) for element in argument]
    if isinstance(argument, xr.DataArray):
        return without_statistics(argument).compute().copy(deep=True)
    return argument
