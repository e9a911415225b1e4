"""The questions of a config.yaml, which the repository's Snakefile answers."""

import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from ..config.settings import load_settings
from ..runtime.core.errors import Declined
from .ask import ask
from .demo import sample_data

SAMPLE = "sample"  # in place of a path: the demo's data


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str
    data: str | list[str] = []
    model: str | None = None


def listed_questions(entries: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """List each question by the name of its folder, with all that its plan depends on."""
    settings, questions = load_settings(), {}
    for name, entry in entries.items():
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", str(name)):
            raise Declined(f"config.yaml: the question's name {name!r} must be letters, digits, - and _.")
        try:
            asked = Question.model_validate({"question": entry} if isinstance(entry, str) else entry)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            raise Declined(f"config.yaml: {'.'.join(map(str, (name, *error['loc'])))}: {error['msg']}.") from None
        data = [asked.data] if isinstance(asked.data, str) else asked.data
        if not data:
            data = list(map(str, settings.data))
        questions[str(name)] = {"question": asked.question, "data": data, "model": asked.model or settings.model}
    return questions


def plan_listed(asked: dict[str, Any], out: Path) -> None:
    data = [sample_data() if path == SAMPLE else Path(path) for path in asked["data"]]
    ask(asked["question"], data, out, asked["model"], plan_only=True)
