"""Which modules of Earthmake and its packs a script imports, directly or through others. Nothing is executed.

An import inside a function counts, and one under `if TYPE_CHECKING:` does not. Other libraries are not followed, since
they come from the job's environment.
"""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path

from ... import packs
from ...runtime.core.errors import Declined

FOLDER = "scripts/packages"  # of a bundle


def files_imported_by(script: str, also: Iterable[str] = ()) -> dict[str, Path]:
    """Find the files that a script needs, by their path in a bundle. `also` names modules that it loads by name."""
    waiting = [(name, "A script") for name in (*_imports(script, package=""), *also)]
    modules: dict[str, Path] = {}
    while waiting:
        name, importer = waiting.pop()
        if name in modules or (file := _file_of(name)) is None:
            continue
        _require_job_side(name, importer)
        modules[name] = file
        waiting += [(needed, name) for needed in _needed_by(name, file)]

    files = {}
    for name, file in modules.items():
        root = _root_of(name.partition(".")[0])
        for path in (file, *_data_files(file.parent, root)):
            files[f"{FOLDER}/{path.relative_to(root).as_posix()}"] = path
    return dict(sorted(files.items()))


def _needed_by(name: str, file: Path) -> list[str]:
    """List what a module imports, and its package, which Python imports first."""
    parent = name.rpartition(".")[0]
    source = file.read_text("utf-8")
    if file.name != "__init__.py":
        return [parent, *_imports(source, parent)]
    # A package that has a `__main__` starts it as a process, which no import shows.
    return [parent, f"{name}.__main__", *_imports(source, name)] if parent else list(_imports(source, name))


@cache
def _imports(source: str, package: str) -> tuple[str, ...]:
    """List the names that this source imports. In `from a import b`, `a.b` may be a module too."""
    names = []
    for statement in _executed(ast.parse(source)):
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and (package or not statement.level):
            module = resolve_name("." * statement.level + (statement.module or ""), package)
            names += [module, *(f"{module}.{alias.name}" for alias in statement.names)]
    return tuple(names)


def _executed(node: ast.AST) -> Iterator[ast.AST]:
    """Walk the statements below a node, but for those that only a type checker reads."""
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
        children = node.orelse
    for child in children:
        if not isinstance(child, ast.expr):
            yield child
            yield from _executed(child)


def _file_of(name: str) -> Path | None:
    """Find a module's source, if it belongs to Earthmake or a pack."""
    parts = name.split(".")
    if parts[0] not in packs.packages():
        return None
    return _source_at(_root_of(parts[0]), tuple(parts))


@cache
def _source_at(root: Path, parts: tuple[str, ...]) -> Path | None:
    place = root.joinpath(*parts)
    for file in (place / "__init__.py", place.with_suffix(".py")):
        # Where file names ignore case, the class in `from . import Job` must not be taken for job.py.
        if file.is_file() and {place.name, f"{place.name}.py"} & {entry.name for entry in place.parent.iterdir()}:
            return file
    return None


def _root_of(package: str) -> Path:
    """Find the folder from which a top-level package is imported."""
    spec = find_spec(package)
    assert spec, "its pack was loaded"
    places = spec.submodule_search_locations or [str(spec.origin)]
    return Path(next(iter(places))).parent


@cache
def _data_files(folder: Path, root: Path) -> list[Path]:
    """List the files in a module's folder, or in its `data/`, that are not Python."""
    if folder == root:  # a pack of one module has no folder of its own
        return []
    beside = [*folder.glob("[!.]*"), *folder.glob("data/**/[!.]*")]
    return [path for path in beside if path.is_file() and path.suffix not in (".py", ".pyc")]


def _require_job_side(name: str, importer: str) -> None:
    """Decline an import of the compiler, whose libraries no job's environment has."""
    if name.startswith("earthmake.") and name.split(".")[1] not in ("runtime", "draw", "packs", *packs.BUILT_IN):
        raise Declined(
            f"{importer} runs in a job, and imports {name}. A job has only earthmake.runtime and earthmake.draw. Keep "
            "a pack's operations and readers in other modules than its recipes, and import neither in its __init__.py."
        )
