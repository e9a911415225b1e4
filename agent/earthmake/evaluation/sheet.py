"""The sheet on which experts score each answer's plan, code and figures from 1 to 5, as EarthLink's experts did."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..runtime.core.errors import Declined
from ..runtime.core.files import write_text
from ..runtime.io.spreadsheet import as_csv
from .results import Result

SHOWN = {"plan": "plan.yaml", "code": "scripts", "figures": "results/figures", "report": "results/report.html"}
TO_FILL_IN = ("plan_score_1_to_5", "code_score_1_to_5", "figures_score_1_to_5", "expert", "comments")


def check_sheet(path: Path) -> None:
    if path.exists():
        raise Declined(f"{path} exists and may hold scores, so it is left alone. Name a new file for the sheet.")


def write_sheet(path: Path, results: Sequence[Result]) -> None:
    """Write a row for each question that was asked. It hides the outcome, which could sway a score."""
    check_sheet(path)
    rows = [_row(result, path.resolve().parent) for result in results if result.outcome != "skipped"]
    write_text(path, as_csv(rows))


def _row(result: Result, folder: Path) -> dict[str, Any]:
    """Make a question's row, with paths that start at the sheet's folder."""
    row: dict[str, Any] = {"labels": {"id": result.name, "question": result.task.question}}
    for column, name in SHOWN.items():
        file = result.bundle / name
        row[column] = ""
        if result.attempt.end == "answered" and file.exists():
            row[column] = os.path.relpath(file.resolve(), folder)
    return row | {"no_answer": result.attempt.reason} | dict.fromkeys(TO_FILL_IN)
