"""A function in a script's file, called so that whatever goes wrong names that file and a line of it.

The job and the process inside the sandbox both use this.
"""

import ast
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import xarray as xr

from ..core.errors import Declined
from ..core.labelled import variable_of

Results = xr.DataArray | xr.DataTree | dict[str, xr.DataArray]
ONLY = ""  # the name of a function's one result
FRAMES_SHOWN = 4
MESSAGE_LIMIT = 1500  # characters


@dataclass(frozen=True)
class UserFunction:
    file: str  # as messages name it
    name: str
    code: str

    @classmethod
    def read(cls, file: str, name: str) -> "UserFunction":
        path = Path(file)
        return cls(path.name if path.is_absolute() else file, name, path.read_text("utf-8-sig"))

    @cached_property
    def definitions(self) -> dict[str, ast.FunctionDef]:
        """The syntax trees of the functions in its file, by name."""
        return {entry.name: entry for entry in ast.parse(self.code).body if isinstance(entry, ast.FunctionDef)}

    @property
    def definition(self) -> ast.FunctionDef:
        return self.definitions[self.name]

    @cached_property
    def loaded(self) -> Callable[..., Any]:
        """The function itself. The first use runs its file."""
        # Tracebacks quote lines from this cache, and the sandbox has no file to read them from.
        linecache.cache[self.file] = (len(self.code), None, self.code.splitlines(keepends=True), self.file)
        module = sys.modules[f"<{self.file}>"] = ModuleType(f"<{self.file}>")
        module.__file__ = self.file
        exec(compile(self.code, self.file, "exec"), vars(module))
        function: Callable[..., Any] = getattr(module, self.name)
        return function

    def __call__(self, *given: Any, **named: Any) -> Any:
        with self.errors_located():
            return self.loaded(*given, **named)

    def results(self, *given: Any, **named: Any) -> Results:
        """Call the function, and make arrays of the numbers that it returns."""
        returned = self(*given, **named)
        with self.blamed():
            return as_results(returned)

    @contextmanager
    def errors_located(self) -> Iterator[None]:
        """Decline an error with the lines of this file that led to it. The log gets the whole traceback."""
        try:
            yield
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            places = lines_behind(error, self.file) or [f"{self._return_lines()}:"]
            raise Declined("\n".join([*places, in_words(error)])) from None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Complete a message such as "returned nothing" with the function and the line at which it returns."""
        try:
            yield
        except Declined as cause:
            raise Declined(f"{self._return_lines()}: {self.name} {cause}") from None

    def _return_lines(self) -> str:
        lines = list(_returns(self.definition)) or [self.definition.lineno]
        return f"{self.file}, line {' or '.join(map(str, lines))}"


def lines_behind(error: BaseException, *files: str) -> list[str]:
    """Quote the last lines of these files in an error's traceback."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    return [f"{frame.filename}, line {frame.lineno}: {frame.line}" for frame in frames[-FRAMES_SHOWN:]]


def in_words(error: BaseException) -> str:
    """Give an error's message, after its type unless it is one of Earthmake's refusals."""
    text = str(error).strip()[:MESSAGE_LIMIT]
    return text if isinstance(error, Declined) else f"{type(error).__name__}: {text}"


def as_results(returned: Any) -> Results:
    """Make an array of what a function returned, or one for each name in a dictionary or a Dataset."""
    if isinstance(returned, xr.DataTree):
        return returned
    if isinstance(returned, xr.Dataset):
        returned = {name: variable_of(returned, name) for name in map(str, returned.data_vars)}
    if not isinstance(returned, Mapping):
        return _as_array(returned, "")
    if not returned:
        raise Declined("returned no results.")
    return {str(name): _as_array(entry, f" as {name}") for name, entry in returned.items()}


def _as_array(returned: Any, role: str) -> xr.DataArray:
    if returned is None:
        raise Declined(f"returned nothing{role}.")
    wrong = (
        f"returned a {type(returned).__name__}{role}. "
        "Return a DataArray or a number, or for several results a dictionary of them."
    )
    if isinstance(returned, tuple | str | xr.Dataset | xr.DataTree):
        raise Declined(wrong)
    if isinstance(returned, xr.DataArray):
        return returned
    try:
        array = xr.DataArray(returned)
    except (TypeError, ValueError):
        raise Declined(wrong) from None
    if array.dtype.kind == "O":  # NumPy wraps any object that it does not know
        raise Declined(wrong)
    return array


def _returns(node: ast.AST) -> Iterator[int]:
    """Find the lines of a function's own `return` statements."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child.lineno
        elif not isinstance(child, ast.FunctionDef | ast.ClassDef):
            yield from _returns(child)
