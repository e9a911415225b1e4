"""An entry under a plan's `data` that asks the catalog for runs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from pydantic import Field

from ...catalog import Record
from ...catalog.records import groups_of
from ...runtime.core.value import PARTS
from ..given import Given
from ..schema import Names, Strict
from .fixes import Fixes

# Where a run comes in several frequencies and the plan names none, the first of these is read.
FREQUENCIES = ("mon", "yr", "season", "climatology", "mean", "", "fx", "undated", "day", "hour", "irregular", "instant")
SUBMONTHLY = FREQUENCIES[FREQUENCIES.index("day") :]
EXCLUDED = "excluded by the plan"
GROUPS = ("project", *PARTS)  # the keys that choose among datasets without naming any


def split_exclusion(name: str) -> tuple[str, str]:
    """Give the dataset and the member in CanESM5:r2i1p1f1. Either may stand alone, and the other is then empty."""
    parts = re.fullmatch(r"(?:(.+?)[:/ ]+)?(r\d+i\d+p\d+(?:f\d+)?)", name) or re.fullmatch(r"(.+):(.+)", name)
    if not parts:
        return name, ""
    return parts[1] or "", parts[2]


def is_excluded(record: Record, names: Iterable[str]) -> bool:
    """Tell whether any of these exclusions names a run's dataset, or its member."""
    as_member = {(record.dataset, record.member), ("", record.member)}
    return any(name == record.dataset or split_exclusion(name) in as_member for name in names)


def is_in_groups(record: Record, wanted: Mapping[str, Sequence[str]]) -> bool:
    """Tell whether a run has one of the names wanted for each key."""
    groups = groups_of(record)
    return all(set(spellings(groups.get(key, ""))) & set(names) for key, names in wanted.items())


def spellings(label: str) -> list[str]:
    """List a name and its short forms: EUR for EUR-11, and RACMO22E for KNMI-RACMO22E, whose institute comes first."""
    if domain := re.fullmatch(r"([A-Z]{3,4})-\d+i?", label):
        return [label, domain[1]]
    words = label.split("-")
    names = [label]
    for start in (1, 2):  # an institute's name may have two parts, as MPI-CSC does
        short = "-".join(words[start:])
        if len(short) > 3 and short[0].isalpha():
            names.append(short)
    return names


class Query(Strict):
    """Data from the catalog."""

    variable: str | Names = Field(description="a CMOR name; with a list, items also have the key `variable`")
    dataset: str | Names = Field(
        "all", description="names, or `all`: the models that have every listed experiment and variable"
    )
    experiment: str | Names | None = Field(None, description="may be left out for observations")
    project: str | Names | None = Field(None, description="only the runs of CMIP5, CMIP6, CMIP7 or CORDEX")
    domain: str | Names | None = Field(None, description="only CORDEX runs of these domains: EUR-11")
    driving_model: str | Names | None = Field(None, description="only CORDEX runs that these models drove")
    regional_model: str | Names | None = Field(None, description="only CORDEX runs of these models: RACMO22E")
    member: str | Names = Field(
        "first", description="names, `all`, or `first`: each model's first member that has everything listed"
    )
    station: str | Names | None = Field(
        None,
        description="names, parts of names, ids, or `all`; each is then a series of its own, with the key `station`",
    )
    frequency: str | None = Field(None, description="mon, yr, day, ...; by default monthly where there is a choice")
    period: str | None = Field(
        None, description="read only this period; with `dataset: all`, leave out and name those that lack it"
    )
    exclude: list[str] | dict[str, str] = Field(
        [], description="datasets to leave out, or single members as DATASET:MEMBER; or each with the reason"
    )
    units: str | None = Field(None, description="the files' true units, where they give none or wrong ones")
    anomaly: bool = Field(False, description="the files hold anomalies and do not say so")
    grid: str | None = Field(None, description="a grid label such as gr; by default the native grid")
    version: str | None = Field(None, description="by default the newest that covers the period")
    file: str | None = Field(
        None, description="only files of this name, with * for any text; `variable` and `dataset` may then rename them"
    )
    stored_as: str | None = Field(None, description="the files' own name for `variable`, or the column's")
    dates: str | None = Field(None, description="the period of files that have no dates: 1871/1996")
    missing: list[float] = Field([], description="numbers that stand for no value, where the files do not say so")
    accumulated: Literal["step", "hour", "day", "month", "running"] | None = Field(
        None, description="over what amounts add up: each time step, an hour, a day, a month, or running from 00 UTC"
    )
    pick: dict[str, str] = Field({}, description="one label of a further dimension: {region: MED}, {latitude: 26.5}")
    given: list[Given] = Field([], description="such keys for single series, where they differ between those read")
    fixes: Fixes = "default"
