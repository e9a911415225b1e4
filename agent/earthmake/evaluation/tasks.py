"""Questions with known answers: the built-in sets, a user's own file, and the data that each question needs."""

import glob
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, field_validator, model_validator

from .. import packs
from ..commands.demo import sample_data
from ..config import yamlfile
from ..hooks import every_pack
from ..runtime.core import units
from ..runtime.core.errors import Declined, Failed, listing, unknown
from . import planted_climate, planted_ocean

# A pack's file that is named like one of the core's adds to that set.
BUILT_IN = [*sorted(Path(__file__).with_name("questions").glob("*.yaml")), *packs.files("evaluation", "*.yaml")]
SETS = {path.stem: path for path in sorted(BUILT_IN, key=lambda path: path.stem)}
GENERATORS: dict[str, Callable[..., None]] = {
    "albedo": planted_climate.albedo,
    "planted": planted_climate.planted,
    "scenarios": planted_climate.scenarios,
    "daily_rain": planted_ocean.daily_rain,
    "enso": planted_ocean.enso,
    "mixed_layer": planted_ocean.mixed_layer,
    "overturning": planted_ocean.overturning,
    "projections": planted_ocean.projections,
}
INHERITED = {"real", "demo", "generated", "options", "runs", "decline"}


class Absent(Exception):
    """Something that a question needs is not on this machine."""


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Expectation(_Entry):
    value: FiniteFloat
    units: str
    within: FiniteFloat | None = Field(None, ge=0, description="By default 1% of the value.")
    also: list[FiniteFloat] = Field([], description="Other values that a defensible method gives.")
    labels: dict[str, str] = {}
    name: str = Field("", description="The finding's name in a recipe. A model may choose any.")
    extra: bool = Field(False, description="A recipe gives it unasked, so a model need not.")

    @field_validator("units")
    @classmethod
    def _known(cls, text: str) -> str:
        try:
            units.parse(text)
        except Declined as cause:
            raise ValueError(str(cause).rstrip(".")) from None
        return text

    @property
    def tolerance(self) -> float:
        return abs(self.value) / 100 if self.within is None else self.within


class Task(_Entry):
    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=60)
    question: str = Field(pattern=r"\S")
    topic: str = ""
    real: list[str] = Field([], description="Patterns of paths in the folder of real data.")
    demo: bool = False
    generated: str = Field("", description="A function that writes files with a planted answer.")
    options: dict[str, Any] = {}
    runs: str = Field("", description="The pack whose model it runs. A file says so by `runs_PACK: true`.")
    expect: list[Expectation] = []
    figures: int = Field(0, ge=0, description="How many figures the answer must have, at least.")
    decline: str = Field("", description="Why no answer may be given.")
    method: str = Field("", description="Where the expected values come from.")

    @model_validator(mode="before")
    @classmethod
    def _named_pack(cls, entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        entry = dict(entry)
        names = [pack.name for pack in every_pack()]
        for name in names:
            if entry.pop(f"runs_{name}", False):
                entry["runs"] = name
        if entry.get("runs", "") not in ("", *names):
            raise ValueError(unknown("pack", entry["runs"], names).rstrip("."))
        return entry

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if bool(self.expect) == bool(self.decline):
            raise ValueError("A task needs either `expect` or `decline`")
        if self.expect and all(wanted.extra for wanted in self.expect):
            raise ValueError("A task needs an expectation that is not `extra`")
        if not (self.real or self.demo or self.generated):
            raise ValueError("A task needs data: `real`, `demo` or `generated`")
        if self.generated and self.generated not in GENERATORS:
            raise ValueError(unknown("generator", self.generated, GENERATORS).rstrip("."))
        return self

    def given_data(self, real: Path | None) -> list[Path]:
        """Find the paths of the real data and of the demo's."""
        paths = []
        for pattern in self.real:
            if real is None:
                raise Absent("It needs real data. Name their folder with --real.")
            found = sorted(glob.glob(pattern, root_dir=real, recursive=True))  # noqa: PTH207
            if not found:
                raise Absent(f"{real} has no {pattern}.")
            paths += [real.resolve() / path for path in found]
        try:
            return [*paths, sample_data()] if self.demo else paths
        except Failed as cause:
            raise Absent(str(cause)) from None

    def generated_data(self, folder: Path) -> list[Path]:
        if not self.generated:
            return []
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        GENERATORS[self.generated](folder, **self.options)
        return [folder]


def choose(sets: Sequence[str] = (), only: Sequence[str] = ()) -> dict[str, Task]:
    """Read the tasks by SET/ID, of built-in sets and files, by default of every set. `only` holds ids or patterns."""
    every: dict[str, Task] = {}
    for name, path in _files(sets).items():
        parts = [path]
        if path in BUILT_IN:
            parts = [part for part in BUILT_IN if part.stem == name]
        for part in parts:
            every |= {f"{name}/{task.id}": task for task in read_tasks(part)}
    chosen: set[str] = set()
    for pattern in only:
        found = {name for name, task in every.items() if fnmatchcase(task.id, pattern) or fnmatchcase(name, pattern)}
        if not found:
            raise Declined(unknown("question", pattern, every))
        chosen |= found
    return {name: task for name, task in every.items() if name in chosen or not only}


def _files(sets: Sequence[str]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for name in sets or SETS:
        path = SETS.get(name, Path(name))
        if not path.is_file():
            raise Declined(f"{unknown('set', name, SETS)} A file of questions is named by its path.")
        if files.setdefault(path.stem, path) != path:
            raise Declined(f"Two sets are named {path.stem}. Rename {path}.")
    return files


def read_tasks(path: Path) -> list[Task]:
    """Read a file's tasks. One that is `like: SET/ID` has that built-in task's data and asked numbers."""
    content = yamlfile.load(path)
    if set(content) != {"tasks"} or not isinstance(content["tasks"], list) or not content["tasks"]:
        raise Declined(f"{path} must hold `tasks`, a list of questions, and nothing else.")
    tasks, problems = [], []
    originals: dict[str, Task] = {}
    for place, entry in enumerate(content["tasks"], 1):
        try:
            tasks.append(Task.model_validate(_with_inherited(entry, originals, path)))
        except Declined as cause:
            problems.append(f"task {place}: {cause}")
        except ValidationError as invalid:
            for error in invalid.errors():
                parts = [f"task {place}", *map(str, error["loc"]), error["msg"].removeprefix("Value error, ")]
                problems.append(": ".join(parts) + ".")
    counts = Counter(task.id.lower() for task in tasks)  # ids name folders, whose case some systems ignore
    twice = [name for name, count in counts.items() if count > 1]
    if twice:
        problems.append(f"These ids are used twice: {listing(twice)}.")
    if problems:
        raise Declined("\n".join(f"{path}: {problem}" for problem in problems))
    return tasks


def _with_inherited(entry: Any, originals: dict[str, Task], path: Path) -> Any:
    """Fill in what an entry takes from the task that it is `like`. `originals` keeps the sets that were read."""
    if not isinstance(entry, dict) or "like" not in entry:
        return entry
    like = str(entry.pop("like"))
    source = like.partition("/")[0]
    if like not in originals and SETS.get(source, path) != path:
        originals |= choose([source])
    if like not in originals:
        raise Declined(f"like: {like!r} is not the SET/ID of a task in another, built-in set.")
    asked = [wanted.model_dump(exclude={"name"}) for wanted in originals[like].expect if not wanted.extra]
    return originals[like].model_dump(include=INHERITED) | {"expect": asked} | entry
