"""The units of a script's result, where the plan does not declare them.

xarray passes `units` on through all arithmetic, also to a variance, a rate or a fraction, so the attribute alone proves
nothing. A result keeps its input's units only if the function's source shows that it does no more than select, average
and subtract. Any other result has the units that the function states, or else they are unknown.
"""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import xarray as xr

from ..core import notes
from ..core.units import UNKNOWN
from .user_function import ONLY, UserFunction

# An expression's level is its factor of the input's zero point, by which 0 degC differs from 0 K.
ABSOLUTE, DIFFERENCE = 1, 0
KEEP_UNITS = frozenset(
    "sel isel where dropna sortby squeeze transpose rename shift head tail drop_vars assign_coords assign_attrs concat "
    "groupby resample rolling coarsen cumulative weighted mean median quantile percentile min max first last "
    "nanmean nanmedian nanmin nanmax nanpercentile nanquantile average compute load item DataArray copy astype sort "
    "clip fillna ffill bfill interp interpolate_na reindex drop_sel expand_dims stack unstack roll round array asarray "
    "to_numpy ravel flatten reshape".split()
)
PLAIN_FACTORS = (0.25, 0.5, 2, 3)  # of a weighted mean or a margin. Any other, such as 10 or 86400, may convert units.
GIVE_DIFFERENCE = frozenset({"std", "nanstd", "diff", "ptp"})


def with_true_units(
    function: UserFunction, name: str, result: xr.DataArray, count: int, first: Any, arguments: Mapping[str, Any]
) -> xr.DataArray:
    """Correct the units that xarray passed on to one of the `count` results of a call with these arguments."""
    passed_on = {units for units, _ in _quantities([first, *arguments.values()])}
    if result.attrs.get("units") not in (None, *passed_on):
        return result
    if "units" in result.attrs and _times_units_are_set(function) >= count:
        return result

    # Only inputs of one quantity can be subtracted from each other.
    inputs = [key for key, other in arguments.items() if _quantities(other) == _quantities(first)]
    parameters = [*function.definition.args.posonlyargs, *function.definition.args.args]
    inputs += [parameter.arg for parameter in parameters[:1]]
    reader = _LevelReader(dict.fromkeys(inputs, ABSOLUTE), {label for label, _ in _contents(first)})
    level = reader.of_result(function.definition, name)
    if level == DIFFERENCE:
        return result.assign_attrs(difference=True)
    if level is not None:
        return result
    notes.warn(
        f"The function {function.name} does not state the units of {name or 'its result'}. "
        'Return it with `.assign_attrs(units="...")`, or set `gives: {units: ...}` in the plan.'
    )
    return result.assign_attrs(units=UNKNOWN)


@dataclass
class _LevelReader:
    """Follows the input through a function's statements. A level of None means that the units may have changed."""

    levels: dict[str, float | None]  # of the function's variables
    labels: set[str]  # by which a Dataset or a DataTree gives its data, and not a coordinate

    def of_result(self, definition: ast.FunctionDef, name: str) -> float | None:
        if definition.decorator_list:
            return None
        for statement in definition.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=variable)], value=value):
                    self.levels[variable] = self.of(value)
                case ast.Return(value=ast.Dict(keys=keys, values=values)) if name != ONLY:
                    entries = {getattr(key, "value", None): value for key, value in zip(keys, values, strict=True)}
                    return self.of(entries.get(name))
                case ast.Return(value=value):
                    return self.of(value)
                case _ if _may_change_result(statement):
                    return None
        return None

    def of(self, expression: ast.expr | None) -> float | None:
        match expression:
            case ast.Name(id=variable):
                return self.levels.get(variable)
            case ast.Attribute(value=array, attr="values" | "data" | "T"):
                return self.of(array)
            case ast.Subscript(value=array, slice=ast.Constant(value=label)):
                return self.of(array) if isinstance(label, int) or label in self.labels else None
            case ast.Subscript(value=array, slice=ast.Slice() | ast.Compare() | ast.UnaryOp() | ast.Tuple()):
                return self.of(array)
            case ast.Call():
                return self._of_call(expression)
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as operator, right=right):
                return self._of_sum(left, operator, right)
            case ast.BinOp(left=ast.Constant(value=factor), op=ast.Mult(), right=array) if factor in PLAIN_FACTORS:
                return self._scaled(array, factor)
            case ast.BinOp(left=array, op=ast.Mult(), right=ast.Constant(value=factor)) if factor in PLAIN_FACTORS:
                return self._scaled(array, factor)
            case ast.BinOp(left=array, op=ast.Div(), right=ast.Constant(value=2)):
                return self._scaled(array, 0.5)
        return None

    def _of_call(self, call: ast.Call) -> float | None:
        match call:
            case ast.Call(func=ast.Name(id="float" | "min" | "max" | "sorted"), args=[array]):
                return self.of(array)
            case ast.Call(func=ast.Attribute(attr="copy"), keywords=[*_, ast.keyword(arg="data", value=values)]):
                return self.of(values)
            case (
                ast.Call(func=ast.Attribute(attr="copy"), args=[_, _])
                | ast.Call(func=ast.Attribute(attr="copy"), keywords=[_, _])
            ):
                return None  # one of them gives other values
            case ast.Call(func=ast.Attribute(value=ast.Name(id="np" | "xr"), attr=method), args=[array, *_]):
                return self._after(method, array)
            case ast.Call(func=ast.Attribute(value=array, attr=method)):
                return self._after(method, array)
        return None

    def _after(self, method: str, array: ast.expr) -> float | None:
        level = self.of(array)
        if level is not None and method in GIVE_DIFFERENCE:
            return DIFFERENCE
        return level if method in KEEP_UNITS else None

    def _scaled(self, array: ast.expr, factor: Any) -> float | None:
        level = self.of(array)
        return None if level is None else factor * level

    def _of_sum(self, left: ast.expr, operator: ast.operator, right: ast.expr) -> float | None:
        """Add or subtract two levels. A plain number has none: less 273.15, a temperature is no longer in K."""
        one, other = self.of(left), self.of(right)
        if one is None or other is None:
            return None
        return one + other if isinstance(operator, ast.Add) else one - other


def _may_change_result(statement: ast.stmt) -> bool:
    """Tell whether a statement returns, or assigns to anything but attributes. A check or a `print` does neither."""
    for node in ast.walk(statement):
        is_assigned = isinstance(getattr(node, "ctx", None), ast.Store) and ".attrs" not in ast.unparse(node)
        if is_assigned or isinstance(node, ast.Return):
            return True
    return False


def _times_units_are_set(function: UserFunction) -> int:
    """Count the places at which a function sets `units`, itself or by a call of another in its file."""
    setters = set()
    for name, definition in function.definitions.items():
        if any(map(_sets_units, ast.walk(definition))):
            setters.add(name)
    count = 0
    for node in ast.walk(function.definition):
        calls_setter = isinstance(node, ast.Call) and ast.unparse(node.func) in setters
        if calls_setter or _sets_units(node):
            count += 1
    return count


def _sets_units(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Attribute(attr="assign_attrs" | "update") | ast.Name(id="dict"), keywords=keywords):
            return any(keyword.arg == "units" for keyword in keywords)
        case ast.Dict(keys=keys):
            return any(getattr(key, "value", None) == "units" for key in keys)
        case ast.Subscript(slice=ast.Constant(value="units"), ctx=ast.Store()):
            return True
    return False


def _quantities(argument: Any) -> set[tuple[str | None, bool]]:
    """Collect the units of the arrays in an argument, each with whether it is a difference."""
    found = set()
    for _, content in _contents(argument):
        if isinstance(content, xr.DataArray):
            found.add((content.attrs.get("units"), bool(content.attrs.get("difference"))))
    return found


def _contents(argument: Any, label: str = "") -> Iterator[tuple[str, Any]]:
    """Go through an argument and all that it holds, with the label of each."""
    yield label, argument
    if isinstance(argument, xr.Dataset | xr.DataTree):  # a tree holds its arrays and its children
        for name, content in argument.items():
            yield from _contents(content, str(name))
    elif isinstance(argument, list):
        for content in argument:
            yield from _contents(content)
