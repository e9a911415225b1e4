"""Findings: the numbers of a value, each with its units and labels."""

import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray as xr

from ..core.errors import Declined
from ..core.files import write_text
from ..core.kinds import WHERE
from ..core.value import Value
from ..job import Job

MOST_ROWS = 200_000
NO_VALUE = "Too few valid data: the input is missing or masked here, or covers less than the method needs."


def write_findings(job: Job, names: list[str]) -> None:
    """Write the findings of the named steps, and what the report says about them."""
    findings, about = [], {}
    for name in names:
        value = job.read(name)
        if sum(item.data.size for item in value) > MOST_ROWS:
            raise Declined(f"{name} has more than {MOST_ROWS} numbers. Reduce it further, or draw it as a figure.")
        found = [{"name": name, **row, "step": name} for row in rows(value)]
        if all(row.get("reason") == NO_VALUE for row in found):  # an operation's own reason is an answer
            said = " ".join(dict.fromkeys(note.text for note in job.notes if note.level == "warning"))
            raise Declined(f"{name} has no value at all. {NO_VALUE} {said}")
        findings += found
        about[name] = _about(value)
    write_text(job.snakemake.output.details, json.dumps({"about": about, "notes": list(job.notes)}, indent=1))
    write_text(job.snakemake.output.findings, json.dumps(findings, indent=1, allow_nan=False) + "\n")


def rows(value: Value[xr.DataArray]) -> Iterator[dict[str, Any]]:
    for item in value:
        data = item.data.compute()
        labels = {str(dim): dimension_labels(data, str(dim)) for dim in data.dims}
        columns = {
            name: data[name].variable.set_dims(dict(data.sizes)).values
            for name in ("low", "high", "n", "p")
            if name in data.coords
        }
        remarks = {
            name: data[name].variable.set_dims(dict(data.sizes)).values
            for name in ("verdict", *WHERE)
            if name in data.coords
        }
        for index, number in np.ndenumerate(data.values):
            where = {name: texts[at] for (name, texts), at in zip(labels.values(), index, strict=True)}
            row: dict[str, Any] = {
                "value": float(number),
                "units": data.attrs["units"],
                "labels": {**item.keys, **where},
            }
            if not math.isfinite(number):
                yield row | {"value": None, "reason": data.attrs.get("reason", NO_VALUE)}
                continue
            extras = {name: float(column[index]) for name, column in columns.items() if math.isfinite(column[index])}
            said = {name: np.asarray(column[index]).item() for name, column in remarks.items()}
            # A number may have no position: a line of length 0 has no centre.
            row |= {name: text for name, text in said.items() if not isinstance(text, float) or math.isfinite(text)}
            yield row | {name: int(extra) if name == "n" else extra for name, extra in extras.items()}


def dimension_labels(data: xr.DataArray, dim: str) -> tuple[str, list[Any]]:
    """The name under which a dimension labels findings, and its labels."""
    values = data[dim].values
    if dim != "time":
        return dim, values.tolist()
    if data.attrs.get("frequency") == "yr":
        return "year", [stamp.year for stamp in values]
    length = {"mon": 7, "season": 7, "day": 10}.get(data.attrs.get("frequency", ""), 16)
    return "time", [stamp.isoformat()[:length] for stamp in values]


def _about(value: Value[xr.DataArray]) -> dict[str, str]:
    about = {}
    for name in ("long_name", "period", "season", "interval", "counted"):
        texts = {item.data.attrs.get(name, "") for item in value} - ({""} if name == "interval" else set())
        about[name] = texts.pop() if len(texts) == 1 else ""
    first = value.items[0].data
    return about | {"level_units": first["level"].attrs.get("units", "") if "level" in first.dims else ""}
