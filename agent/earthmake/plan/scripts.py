"""Checks of a script step's code. It is parsed here, never run."""

import ast
from inspect import Parameter, Signature
from pathlib import Path, PurePosixPath
from typing import Any

from ..config.folders import UNSAFE_IN_INPUT, check_carriable
from ..config.yamlfile import read_text
from ..runtime.core.errors import Declined, unknown
from ..runtime.core.figure_options import inches
from .graph import FIGURE_KEYS, Node
from .schema import Script

BUNDLE_FOLDERS = ("scripts", "rules", "envs", "profiles", "work", "results", "logs", "history")


def script_file(node: Node) -> str:
    """Say where a step's code lies in a bundle. A file keeps its place, so that the bundle's own plan finds it."""
    assert node.script
    if node.script.file:
        return str(PurePosixPath(node.script.file))
    return f"scripts/steps/{node.name}.py"


def test_file(node: Node) -> str:
    return f"scripts/steps/tests/{node.name}.py"


def carried_path(given: str, what: str, suffixes: tuple[str, ...], example: str) -> str:
    """Check the path of a file beside the plan, which it keeps in the bundle."""
    path = PurePosixPath(given)
    if path.is_absolute() or ".." in path.parts or path.suffix not in suffixes or path.parts[0] in BUNDLE_FOLDERS:
        raise Declined(
            f"The {what} {given!r} must be a {suffixes[0]} file in or below the plan's folder, such as {example}, "
            f"and not in a folder that bundles use: {', '.join(BUNDLE_FOLDERS)}."
        )
    check_carriable(str(path), f"a {what}", UNSAFE_IN_INPUT)
    return str(path)


def read_script(node: Node, folder: Path | None, drafting: bool = False) -> str:
    """Read a step's source, and check that it has a function that takes what the plan gives it."""
    assert node.script
    script = node.script
    path = script_file(node)
    if node.form == "figure":
        _check_keys_of_figure(script)
    else:
        _check_keys_of_step(script)
    if not script.is_written:
        if drafting:
            return ""
        raise Declined("Give either `file` or `code`.")
    if script.test is not None:
        _check_call(script.test, "The test", "test", {})
    if script.code is not None:
        source = script.code
    elif folder is None:
        raise Declined("This plan has no folder in which to find a script's `file`.")
    else:
        source = read_text(folder / carried_path(path, "script", (".py",), "steps/mine.py"))
    _check_call(source, path, script.function, {**script.parameters, **script.inputs})
    return source


def _check_keys_of_figure(script: Script) -> None:
    misplaced = script.model_fields_set & {"over", "match", "gives", "results", "test"}
    if misplaced:
        raise Declined(f"This script draws a figure from the whole value, so it takes no `{min(misplaced)}`.")
    inches(script.width or "double")  # it declines what is no length
    _check_argument_names(script, FIGURE_KEYS & script.inputs.keys())


def _check_keys_of_step(script: Script) -> None:
    misplaced = script.model_fields_set & (FIGURE_KEYS - {"parameters"})
    if misplaced:
        raise Declined(f"This script is not the last operation of a figure, so it takes no `{min(misplaced)}`.")
    if script.written_by and not script.test:
        raise Declined("Model-written code needs a `test`.")
    if script.together and script.match and not script.over:
        raise Declined("With `together` and no `over`, each of `inputs` comes whole. Leave out `match`.")
    _check_argument_names(script, {"match", "over", "average_members"} & {*script.parameters, *script.inputs})


def _check_argument_names(script: Script, reserved: set[str]) -> None:
    """Decline a name that is both a parameter and an input, or one of the `reserved` that the script uses."""
    taken = reserved | (script.parameters.keys() & script.inputs.keys())
    if taken:
        raise Declined(f"The argument name {min(taken)!r} is in use. Choose another.")


def _check_call(source: str, name: str, function: str, arguments: dict[str, Any]) -> None:
    """Check that the file `name` has this function, and that it can be called with an item and these arguments."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Declined(f"{name} is not valid Python: {error}.") from None
    functions = {entry.name: entry for entry in tree.body if isinstance(entry, ast.FunctionDef)}
    if function not in functions:
        raise Declined(unknown("function", function, functions))
    try:
        _signature(functions[function].args).bind(None, **arguments)
    except TypeError as error:
        raise Declined(f"{function} cannot be called with the item and these arguments: {error}.") from None


def _signature(arguments: ast.arguments) -> Signature:
    """Build a function's signature from its syntax. Of a default, only its presence matters."""
    positional = [*arguments.posonlyargs, *arguments.args]
    required = len(positional) - len(arguments.defaults)
    parameters = []
    for place, entry in enumerate(positional):
        default = Parameter.empty if place < required else None
        parameters.append(Parameter(entry.arg, Parameter.POSITIONAL_OR_KEYWORD, default=default))
    if arguments.vararg:
        parameters.append(Parameter(arguments.vararg.arg, Parameter.VAR_POSITIONAL))
    for entry, written in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        parameters.append(Parameter(entry.arg, Parameter.KEYWORD_ONLY, default=written or Parameter.empty))
    if arguments.kwarg:
        parameters.append(Parameter(arguments.kwarg.arg, Parameter.VAR_KEYWORD))
    return Signature(parameters)
