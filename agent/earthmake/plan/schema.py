"""The plan's Pydantic models. Those for the operations' parameters derive from their declarations."""

import hashlib
import inspect
import re
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ByteSize, ConfigDict, Field, create_model, field_validator, model_validator

from ..runtime.core.declare import Operation
from ..runtime.core.errors import listing
from ..runtime.core.figure_options import FIGURE_LABELS, OPTIONS
from ..runtime.core.value import KEYS
from ..runtime.job import sandbox
from .operations import operations

Key = str  # one of `value.KEYS`, or that of a sweep. The checker knows which a value has.
OWN_FIGURE_ENV = "script_figure"  # how the names of environments start that are `geo` and more
Names = Annotated[list[str], Field(min_length=1)]


class Strict(BaseModel):
    # A model is built at its first use, since a plan needs few of them and each costs time at the start.
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )


class Gives(Strict):
    """What a script returns. What is left out is taken from its result, or else stays as in its input."""

    units: str | None = None
    dims: list[str] | None = Field(default=None, description="[] for a single number; with `together`, its keys too")
    difference: bool | None = Field(
        default=None, description="whether it is a difference, such as an anomaly or a spread"
    )
    frequency: Literal["yr"] | None = Field(
        default=None, description="the function returns `year`, which becomes `time`"
    )


class Limits(Strict):
    """What sandboxed code may use for one item."""

    seconds: float = Field(default=sandbox.SECONDS, gt=0, le=1e6)
    # With less than a gigabyte, the scientific libraries cannot be imported.
    memory_mb: int = Field(default=sandbox.MEMORY_MB, ge=1000, le=10**7)


class Script(Strict):
    """A Python function as an operation. It takes an xarray.DataArray, and returns one, a number, or several by name.

    As the last operation of a figure it takes the whole value, and returns a Matplotlib figure.
    """

    function: str
    task: str | None = Field(None, description="what the function must compute, in words")
    file: str | None = Field(None, description="a path in or below the plan's folder")
    code: str | None = Field(None, description="the source, in place of `file`")
    parameters: dict[str, Any] = Field({}, description="keyword arguments")
    inputs: dict[str, str] = Field({}, description="keyword arguments that take the partner from another step")
    match: list[Key] = Field([], description="the keys by which partners are found")
    over: Key | None = Field(None, description="take a list of the items that differ in this key")
    together: bool = Field(False, description="take the whole value and whole `inputs`, with their keys as dimensions")
    gives: Gives = Gives()
    results: list[str] | dict[str, Gives] = Field([], description="its named results, each of which becomes a step")
    title: str | None = Field(None, description="of a figure: drawn above it")
    caption: str | None = Field(None, description="of a figure: " + FIGURE_LABELS["caption"])
    width: str | None = Field(None, description="of a figure: single, double or a length, unless the function sets it")
    height: str | None = Field(None, description="of a figure: a length, unless the function sets it")
    font: str | None = Field(None, description="of a figure")
    font_size: float | None = Field(None, description="of a figure, in points")
    dpi: int | None = Field(None, description="of a figure")
    formats: list[Literal["png", "pdf", "svg"]] | None = Field(None, description="[svg] saves a figure as that too")
    packages: list[str] = Field([], description="extra packages from conda-forge, each as name or name=version")
    formula: str | None = Field(None, description="the method, for the report")
    source: str | None = Field(None, description="where the method comes from")
    test: str | None = Field(None, description="the source of `test(function)`, which asserts a planted signal")
    written_by: str | None = Field(None, min_length=1, description="the model that wrote it; its code is sandboxed")
    limits: Limits = Field(Limits(), description="`seconds` and `memory_mb` for one item in the sandbox")

    @field_validator("packages")
    @classmethod
    def _plain_packages(cls, packages: list[str]) -> list[str]:
        """Refuse a channel, a URL or a pip section, which would install from elsewhere."""
        for package in packages:
            if not re.fullmatch(r"[a-z0-9_][a-z0-9_.-]*(=[0-9][A-Za-z0-9_.]*)?", package):
                raise ValueError(f"{package!r} must be a conda-forge name in lower case, or name=version")
            if package.endswith((".conda", ".tar.bz2")):
                raise ValueError(f"{package!r} is a file, not a name on conda-forge")
        return packages

    @model_validator(mode="after")
    def _one_source(self) -> "Script":
        if self.file is not None and self.code is not None:
            raise ValueError("Give either `file` or `code`")
        return self

    @property
    def is_written(self) -> bool:
        return self.file is not None or self.code is not None

    @property
    def named_results(self) -> dict[str, dict[str, Any]]:
        """What each of its `results` gives, beyond what `gives` says of all."""
        if isinstance(self.results, list):
            return {name: {} for name in self.results}
        return {name: gives.model_dump(exclude_none=True) for name, gives in self.results.items()}

    def environment(self, draws: bool = False) -> str:
        """Name its file in a bundle's envs/. Steps with the same packages share one, and figures have Cartopy."""
        name = OWN_FIGURE_ENV if draws else "script"
        if self.packages:
            checksum = hashlib.sha256(" ".join(sorted(self.packages)).encode()).hexdigest()
            return f"{name}_{checksum[:8]}"
        if self.test or self.written_by:  # the sandbox needs bubblewrap
            return name
        return "geo" if draws else "core"


class Link(Strict):
    """One step of a mechanism, with its prediction."""

    statement: str = Field(min_length=1)
    quantity: str = Field(description="a finding with one number for each run")
    treatment: str | None = Field(None, description="the experiment in which the effect is predicted")
    control: str | None = Field(None, description="the experiment to compare with; none if the quantity is a change")
    direction: Literal["increase", "decrease", "stronger", "weaker"]
    smallest: str = Field(description="the size of the smallest effect that matters, with units")


class Hypothesis(Strict):
    claim: str = Field(min_length=1)
    links: dict[str, Link] = Field(min_length=1)
    confidence: float = Field(0.95, ge=0.5, lt=1, description="for all predictions together")
    looks: int = Field(
        1, ge=1, le=100, description="how often it may be judged as runs are added; they share the level"
    )


class SetAside(Strict):
    """What no step reads, until the discoveries are tested on it."""

    years: str | None = Field(
        default=None, pattern=r"^\d{1,4}/\d{1,4}$", description="the last or the first years: 2005/2024"
    )
    members: list[str] = []
    datasets: list[str] = []
    seeds: int | None = Field(
        default=None, ge=2, le=1000, description="how many fresh seeds of each simulation the test runs"
    )

    @model_validator(mode="after")
    def _one_sort(self) -> "SetAside":
        if sum(map(bool, (self.years, self.members, self.datasets, self.seeds))) != 1:
            raise ValueError("Give one of `years`, `members`, `datasets` and `seeds`")
        return self

    @property
    def key(self) -> str:
        """The key in which the items that are set aside differ from the others. Years have none."""
        if self.years:
            return ""
        return "dataset" if self.datasets else "member"

    @property
    def words(self) -> str:
        if self.years:
            return f"the years set aside ({self.years.replace('/', '-')})"
        if self.seeds:
            return f"the {self.seeds} seeds set aside"
        if self.datasets:
            return f"the models set aside ({listing(self.datasets, 6)})"
        return f"the members set aside ({listing(self.members, 6)})"


class Discovery(Strict):
    """The number with the smallest p-value among those of the steps that have these labels, with its sign."""

    statement: str = Field(min_length=1)
    steps: Names
    labels: dict[str, str] = Field(
        default={}, description="such as {variable: WWV}; by default all numbers are candidates"
    )


class Round(Strict):
    question: str
    findings: list[str] = Field(default=[], description="the findings and figures that it added")
    looked_at: list[str] = Field(default=[], description="the pipelines whose values a model looked up before it")
    outcome: str = ""
    dead_end: bool = False


class Inquiry(Strict):
    """A search, and the test of what it found."""

    set_aside: SetAside | None = None
    discoveries: dict[str, Discovery] = {}
    confidence: float = Field(default=0.95, ge=0.5, lt=1, description="for all discoveries together")
    rounds: list[Round] = Field(default=[], description="what was tried, for the report")
    ended: str = Field(default="", description="why no more was tried")

    @model_validator(mode="after")
    def _testable(self) -> "Inquiry":
        if self.discoveries and not self.set_aside:
            raise ValueError("Discoveries are tested on what is `set_aside`, so give that too")
        return self


class Robustness(Strict):
    combinations: int = Field(default=20, ge=0, le=500, description="of several choices, after each was changed alone")
    seed: int = 0


class Plan(Strict):
    """Sources and pipelines are validated one by one, so that a fault in one does not hide the others'."""

    format: Literal[1]
    question: str = Field(min_length=1)
    assumptions: list[str] = Field([], description="what was chosen where the question is silent")
    data: dict[str, Any] = Field(min_length=1)
    steps: dict[str, Any] = {}
    hypothesis: Hypothesis | None = None
    inquiry: Inquiry | None = None
    findings: list[str] | dict[str, str] = Field([], description="steps to report, or each with its title")
    answer: list[str] | None = Field(None, description="the findings that the report leads with; by default all")
    figures: dict[str, Any] = {}
    choices: dict[str, list[Any]] = Field(
        {},
        description="other defensible values of what was assumed, as STEP.OPERATION.PARAMETER or SOURCE.KEY: [values]",
    )
    robustness: bool | Robustness = Field(False, description="also compute the answer under other choices")
    style: str | dict[str, Any] | list[str | dict[str, Any]] = Field(
        [], description="for all figures: a .mplstyle file, a style of Matplotlib, its settings, or a list of these"
    )
    job_memory: ByteSize | None = Field(
        None, ge=500 * 10**6, description="the most that a job asks for, as 4 GB; a large dataset is split to suit it"
    )


def listed(names: str | list[str] | None) -> list[str]:
    """Make a list without repeats of what a plan may write as nothing, one name or several."""
    if names is None:
        return []
    if isinstance(names, str):
        return [names]
    return list(dict.fromkeys(names))


def _option_fields() -> dict[str, Any]:
    fields = {}
    for name, annotated in OPTIONS.items():
        hint, description = get_args(annotated)
        fields[name] = (hint, Field("" if name in FIGURE_LABELS else None, description=description))
    return fields


@cache
def figure_options_model() -> type[Strict]:
    """Build the model of what a plan may write after any figure."""
    return create_model("figure", __base__=Strict, **_option_fields())


@cache
def parameters_model(name: str) -> type[Strict]:
    """Build the model of what a plan may write after an operation's name."""
    if name == "script":
        return Script
    operation = operations()[name]
    fields = _parameter_fields(operation)
    if operation.takes == "value":
        for option, field in _option_fields().items():
            fields.setdefault(option, field)
    if operation.takes == "items":
        fields["over"] = (Key, Field(description="the key to reduce"))
    if operation.takes != "value" and len(operation.roles) > 1:
        fields["match"] = (list[Key] | None, Field(None, description="the keys by which each item finds its partner"))
    if name == "select":
        for key in KEYS:
            fields[key] = (str | Names | None, Field(None, description="keep these only"))
        fields["where"] = (dict[Key, str | Names], Field({}, description="keep these labels of a sweep's keys only"))
    return create_model(name, __base__=Strict, __doc__=operation.doc, **fields)


def _parameter_fields(operation: Operation) -> dict[str, Any]:
    """Make a field of each parameter of an operation's function but the first, which is its input."""
    hints = get_type_hints(operation.function, include_extras=True)
    fields: dict[str, Any] = {}
    for parameter in list(inspect.signature(operation.function).parameters)[1:]:
        hint, description = hints[parameter], None
        if get_origin(hint) is Annotated:
            hint, description = get_args(hint)
        if parameter in operation.roles:  # the function gets an array, where the plan names a step
            hint = str | None if parameter in operation.defaults else str
        fields[parameter] = (hint, Field(operation.defaults.get(parameter, ...), description=description))
    return fields
