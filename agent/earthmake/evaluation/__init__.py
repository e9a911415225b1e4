"""Asking questions with known answers, and scoring a planner on their numbers."""

import json
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import __version__
from ..agents.planner import Mode
from ..config.settings import Settings
from ..runner.costs import Approve
from ..runtime.core.errors import Declined
from ..runtime.core.files import write_text
from .attempts import BUNDLE, Asker
from .results import Result, judge, totals
from .sheet import check_sheet, write_sheet
from .tasks import choose

log = logging.getLogger(__name__)
FORMAT = 1  # of the record


@dataclass(frozen=True)
class Evaluation:
    results: list[Result]
    record: Path


def evaluate(
    settings: Settings,
    sets: Sequence[str] = (),
    only: Sequence[str] = (),
    model: str | None = None,
    mode: Mode = "auto",
    real: Path | None = None,
    out: Path = Path("results", "eval"),
    sheet: Path | None = None,
    approve: Approve | None = None,
) -> Evaluation:
    """Ask the chosen questions that have no answer or refusal in `out` yet, and score them all."""
    tasks = choose(sets, only)
    model = model or settings.model
    if not model and mode != "auto":
        raise Declined("A mode needs a model. Name one with --model.")
    if real and not real.is_dir():
        raise Declined(f"{real} is not a folder. --real names the one that holds the real data.")
    if sheet:
        check_sheet(sheet)
    planner = re.sub(r"[^A-Za-z0-9]+", "-", f"{model} {mode}") if model else "library-planner"
    asker = Asker(model, mode, real, approve, settings)
    results = []
    for number, (name, task) in enumerate(tasks.items(), 1):
        log.info("\nQuestion %d of %d, %s: %s", number, len(tasks), name, task.question)
        folder = out / planner / name
        results.append(judge(name, task, asker.attempt(task, folder), folder / BUNDLE, by_recipe=not model))
        log.info("%s: %s", name, results[-1].outcome)
    record = {
        "format": FORMAT,
        "earthmake": __version__,
        "model": model,
        "mode": mode if model else None,
        "totals": totals(results),
        "questions": [result.record() for result in results],
    }
    path = out / planner / "eval.json"
    write_text(path, json.dumps(record, indent=1) + "\n")
    if sheet:
        write_sheet(sheet, results)
    return Evaluation(results, path)
