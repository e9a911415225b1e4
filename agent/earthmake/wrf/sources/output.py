"""Existing WRF output as a source: `runs: {wrfout: all}`, or `{wrfout: {experiment: [control, warm], domain: d02}}`."""

from typing import Literal

import numpy as np
import xarray as xr
from pydantic import Field

from ...plan.schema import Names, Strict, listed
from ...plan.sources.source import Form, Request, Source, SourceItem
from ...runtime.core import timeaxis
from ...runtime.core.errors import Declined, listing, unknown
from ...runtime.core.kinds import kind_of
from ...runtime.core.notes import Note
from ..data.runs import OutputRun, runs_in, unreadable_output
from ..runtime.readers import wrfout

BYTES_A_CELL = 4 * 50  # a field on every level


class Choice(Strict):
    experiment: str | Names | None = Field(None, description="as `earthmake data` names them; by default all")
    member: str | Names | None = None
    domain: str | Names | None = Field(None, description="d01, d02, ...")


class Output(Strict):
    """WRF output files among the data (listed with the variable wrfout). Take fields from them with `getvar`."""

    wrfout: Literal["all"] | Choice


def resolve(output: Output, request: Request) -> Source:
    catalog = request.catalog
    runs = runs_in(catalog)
    unreadable = unreadable_output(catalog)
    if not runs:
        causes = [*unreadable, *catalog.unreadable][:5]
        raise Declined(" ".join(["No WRF output was found. Give its folder with --data.", *causes]))
    if isinstance(output.wrfout, Choice):
        runs = _chosen(runs, output.wrfout)
    notes = [Note("warning", f"A file was skipped. {cause}") for cause in unreadable]
    items = []
    for run in runs:
        data = run.open(catalog.roots)
        items.append(_item(run, data))
        steps = np.unique(np.diff(timeaxis.hours(data)).round(2))
        if len(steps) > 1:
            hours = listing(f"{step:g}" for step in steps)
            notes.append(Note("note", f"The output times are uneven: {hours} h apart.", run.keys["dataset"]))
    return Source(items, notes=notes)


def _chosen(runs: list[OutputRun], choice: Choice) -> list[OutputRun]:
    for key, names in choice:
        if names is None:
            continue
        available = [run.keys[key] for run in runs]
        if absent := [name for name in listed(names) if name not in available]:
            raise Declined(unknown(key, absent[0], available))
        runs = [run for run in runs if run.keys[key] in listed(names)]
    return runs


def _item(run: OutputRun, data: xr.DataArray) -> SourceItem:
    kind = kind_of(data).but(stored=frozenset.intersection(*(file.variables for file in run.files)))
    shown = run.keys | {"period": str(kind.period), "grid": str(kind.grid), "files": str(len(run.files))}
    files = {"paths": [(file.root, file.path) for file in run.files]}
    return SourceItem(run.keys, kind, wrfout.__name__, files, {}, BYTES_A_CELL * data.size, shown)


FORM = Form("wrfout", Output, resolve)
