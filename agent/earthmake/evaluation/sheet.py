"""The sheet on which experts score each answer's plan, code and figures from 1 to 5, as EarthLink's experts did."""

import os
from collections.abc import Sequence
from pathlib import Path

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
    """A row for each question that was asked. It hides the outcome, and its paths start at the sheet's folder."""
    check_sheet(path)
    rows = []
    for result in results:
        if result.outcome != "skipped":
            answered = result.attempt.end == "answered"
            files = {what: result.bundle / file for what, file in SHOWN.items()}
            paths = {
                what: os.path.relpath(file.resolve(), path.resolve().parent) if answered and file.exists() else ""
                for what, file in files.items()
            }
            asked = {"id": result.name, "question": result.task.question}
            rows.append({"labels": asked, **paths, "no_answer": result.attempt.reason, **dict.fromkeys(TO_FILL_IN)})
    write_text(path, as_csv(rows))
