"""A source of data, resolved: its items with their keys, kinds and files, and what it adds to the bundle."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import networkx as nx
from pydantic import BaseModel

from ...catalog import Catalog
from ...runtime.core.kinds import Kind
from ...runtime.core.notes import Note
from ...runtime.core.periods import MONTH, Period
from ..graph import Node
from ..problems import Problems


@dataclass(frozen=True)
class SourceItem:
    keys: dict[str, str]
    kind: Kind
    reader: str  # a module of runtime.io.readers
    # The reader's arguments that are lists of files, as (root, path). With the root "", a rule makes the file.
    files: dict[str, list[tuple[str, str]]]
    options: dict[str, Any]  # its other arguments
    size: int  # in memory, in bytes
    shown: dict[str, str]  # its row in the report's table of data


@dataclass(frozen=True)
class Source:
    items: list[SourceItem]
    left_out: dict[str, str] = field(default_factory=dict)  # dataset and reason
    env: str = "core"  # of the job that reads it
    notes: list[Note] = field(default_factory=list)
    # For a source whose files the bundle makes:
    modules: list[str] = field(default_factory=list)  # files of rules/, envs/ and so on to copy; rules are included
    emitted: dict[str, str] = field(default_factory=dict)  # further files, by their path in the bundle
    shapes: dict[str, bytes] = field(default_factory=dict)  # the user's files of outlines, likewise
    details: dict[str, Any] = field(default_factory=dict)  # for those rules, in the manifest
    config: dict[str, Any] = field(default_factory=dict)  # site paths, for config.yaml

    @property
    def flow(self) -> list[tuple[str, str]]:
        """Each of its own rules with one that follows it, or with "" where the data come out."""
        return [(rule, later) for rule, later in self.details.get("flow", ())]


@dataclass(frozen=True)
class Request:
    """What a form may use to resolve its source."""

    node: Node
    catalog: Catalog
    folder: Path | None  # the plan's
    problems: Problems
    selections: list[Node]  # the `select` calls through which all use of the source goes, if it does
    graph: nx.DiGraph


@dataclass(frozen=True)
class Form:
    """`resolve` takes the validated model. It declines, or records its problems and returns None."""

    key: str  # the key that marks an entry as of this form
    model: type[BaseModel]
    resolve: Callable[[Any, Request], Source | None]
    # For a model that the bundle runs: the steps that an entry, as it is written, needs before it can run.
    steps_needed: Callable[[Any], list[str]] = lambda entry: []
    preview: str = ""  # the figure that is drawn of it where a plan asks for nothing


def steps_in(period: Period, frequency: str) -> float:
    """Estimate how many time steps a period holds, for the size of an item."""
    a_month = {"yr": 1 / 12, "season": 1 / 3, "mon": 1, "day": 31, "hour": 744}.get(frequency, 62)
    return max((period.stop - period.start) / MONTH * a_month, 1)
