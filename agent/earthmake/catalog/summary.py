"""The catalog as rows, for people and for models."""

from collections import defaultdict
from typing import Any

from .catalog import Catalog
from .records import Run


def summarise(catalog: Catalog) -> list[dict[str, Any]]:
    """One row for each dataset, experiment, variable, frequency and period, with its members and gaps."""
    groups: dict[tuple[str, ...], list[Run]] = defaultdict(list)
    for run in catalog.runs:
        first = run.first
        groups[first.dataset, first.experiment, first.variable, first.frequency, str(run.period or "")].append(run)
    return [
        {
            "dataset": dataset,
            "experiment": experiment,
            "variable": variable,
            "frequency": frequency,
            "period": period,
            "members": list(dict.fromkeys(run.first.member for run in runs if run.first.member)),
            "gaps": list(dict.fromkeys(str(gap) for run in runs for gap in run.gaps)),
            "files": sum(len(run.files) for run in runs),
        }
        for (dataset, experiment, variable, frequency, period), runs in groups.items()
    ]
