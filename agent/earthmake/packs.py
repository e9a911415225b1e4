"""The one registry. Built-in packs and installed ones add to Earthmake through it, in the same way.

A pack names the modules that hold its parts, and a part is imported only when something asks for it. So the command
line starts without xarray, and a job never imports a pack's recipes.
"""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

from .runtime.core.errors import Declined

T = TypeVar("T")
GROUP = "earthmake.packs"
BUILT_IN = {
    "core": "earthmake.packs:CORE",
    "wrf": "earthmake.wrf.pack:PACK",
    "impacts": "earthmake.impacts.pack:PACK",
}


@dataclass(frozen=True, kw_only=True)
class Pack:
    """What a pack adds. Each part is the dotted name of a module, or of a package whose modules are all read."""

    operations: str | None = None  # functions under `@operation`
    readers: str | None = None  # subclasses of `Reader`, one for each file format
    sources: str | None = None  # `Form`s: ways to write a source under a plan's `data`
    recipes: str | None = None  # functions under `@recipe`
    words: str | None = None  # what the words of a question mean
    costs: str | None = None  # modules with `pending(bundle)`: what the user must agree to before a run
    settings: str | None = None  # a subclass of `PackSettings`: further keys of config.yaml
    commands: str | None = None  # modules with `add(subparsers)`
    hooks: str | None = None  # a subclass of `hooks.Hooks`, for a pack that runs a model of its own
    prompts: str | None = None  # a package with templates for `agents.loop.prompt`
    evaluation: str | None = None  # a package with sets of questions for `earthmake eval`
    workflow: Path | None = None  # the folder that holds `envs/`, `rules/` and `scripts/`


_PACKAGE = Path(__file__).parent
# A wheel has `envs/`, `rules/` and `profiles/` inside the package, and a checkout at its root.
WORKFLOW = _PACKAGE / "workflow" if (_PACKAGE / "workflow").is_dir() else _PACKAGE.parents[1]
CORE = Pack(
    operations="earthmake.runtime.ops",
    readers="earthmake.catalog.formats",
    sources="earthmake.plan.sources",
    recipes="earthmake.recipes.climate",
    words="earthmake.questions.words",
    costs="earthmake.runner.costs",
    commands="earthmake.cli.commands",
    workflow=WORKFLOW,
)


@cache
def installed() -> dict[str, Pack]:
    """Load every pack's record, the built-in ones first."""
    built_in = [EntryPoint(name, reference, GROUP) for name, reference in BUILT_IN.items()]
    packs: dict[str, Pack] = {}
    for entry in [*built_in, *sorted(entry_points(group=GROUP), key=lambda entry: entry.name)]:
        if entry.name in packs:
            raise Declined(f"Two packs are named {entry.name!r}. Uninstall the one at {entry.value}, or rename it.")
        with _loading(entry.name, entry.value):
            pack = entry.load()
            if not isinstance(pack, Pack):
                raise TypeError(f"it is a {type(pack).__name__}, and must be an earthmake.packs.Pack")
        packs[entry.name] = pack
    return packs


@cache
def packages() -> frozenset[str]:
    """Name the top-level packages that hold the packs' code. A bundle carries what its jobs import of these."""
    parts = [part for pack in installed().values() for part in vars(pack).values() if isinstance(part, str)]
    return frozenset(part.partition(".")[0] for part in parts)


def modules(part: str) -> list[ModuleType]:
    """Import this part of every pack."""
    return [module for pack in installed() for module in _modules_of(pack, part)]


def functions(part: str, name: str) -> list[Callable[..., Any]]:
    """Find the function of this name in each module of this part that has one."""
    return [vars(module)[name] for module in modules(part) if inspect.isfunction(vars(module).get(name))]


def declared(part: str, kind: type[T], key: str = "name") -> dict[str, T]:
    """Find the objects of one type in this part of every pack, by the name in their attribute `key`."""
    return _instances(part, cast(Any, kind), key)


@cache
def subclasses(part: str, base: Any) -> dict[str, Any]:
    """Find the subclasses of `base` in this part of every pack, by name. One that sets no `name` is only a base."""

    def is_named_subclass(candidate: Any) -> bool:
        return isinstance(candidate, type) and base in candidate.__mro__[1:] and "name" in vars(candidate)

    return _find(part, is_named_subclass, "name")


def files(part: str, pattern: str) -> list[Path]:
    """List the data files that match a pattern in this part of every pack, where the part is a package."""
    folders = [folder for module in modules(part) for folder in getattr(module, "__path__", ())]
    return [path for folder in folders for path in sorted(Path(folder).glob(pattern))]


@cache
def workflow_files() -> dict[str, Path]:
    """Find the environments, rules and rules' scripts of every pack, by their path in a bundle."""
    found: dict[str, Path] = {}
    for pack in installed().values():
        if pack.workflow is None:
            continue
        for pattern in ("envs/*.*", "rules/*.smk", "scripts/*.py"):
            for path in sorted(pack.workflow.glob(pattern)):
                name = path.relative_to(pack.workflow).as_posix()
                if name in found:
                    raise Declined(_clash(name, str(found[name]), str(path)))
                found[name] = path
    return found


def _modules_of(pack: str, part: str) -> list[ModuleType]:
    name = getattr(installed()[pack], part)
    if name is None:
        return []
    with _loading(pack, name):
        found = [importlib.import_module(name)]
    for child in pkgutil.iter_modules(getattr(found[0], "__path__", ()), prefix=f"{name}."):
        with _loading(pack, child.name):
            found.append(importlib.import_module(child.name))
    return found


@cache
def _instances(part: str, kind: Any, key: str) -> dict[str, Any]:
    return _find(part, lambda candidate: isinstance(candidate, kind), key)


def _find(part: str, is_wanted: Callable[[Any], bool], key: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    places: dict[str, str] = {}
    for module in modules(part):
        for candidate in filter(is_wanted, vars(module).values()):
            name = getattr(candidate, key)
            # A module may import what another declares, which is no clash.
            if found.setdefault(name, candidate) is not candidate:
                raise Declined(_clash(f"{name!r} among their {part}", places[name], module.__name__))
            places.setdefault(name, module.__name__)
    return dict(sorted(found.items()))


def _clash(what: str, first: str, second: str) -> str:
    return f"{first} and {second} both have {what}. Rename one of the two, or uninstall its pack."


@contextmanager
def _loading(pack: str, module: str) -> Iterator[None]:
    """Name the pack to blame for an error while its code is imported."""
    try:
        yield
    except Declined:
        raise
    except Exception as error:
        remedy = "Reinstall Earthmake" if pack in BUILT_IN else "Repair or uninstall that pack"
        raise Declined(
            f"The pack {pack!r} cannot load {module}: {type(error).__name__}: {error}. {remedy}. --debug shows where."
        ) from error
