"""Why a recipe does not fit a question, in the question's own words."""

from collections.abc import Iterable

from .lexicon import Reading, Token, vocabulary
from .recipe import Slot

_NOUNS = {
    ("period", "reference"): "baseline period",
    ("dataset", "reference"): "reference dataset",
    ("dataset", "without"): "dataset to leave out",
}


def noun(part: Slot | Token) -> str:
    return _NOUNS.get((part.type, part.role), part.type.replace("_", " "))


def missing_cue(group: list[str]) -> str:
    known = vocabulary()["cues"]
    phrases = [known[cue][0] for cue in group if cue in known] or [cue.replace("_", " ") for cue in group]
    return f"it needs a word such as {_quoted(phrases[:2], 'or')}"


def extra_cues(cues: set[str], reading: Reading) -> str:
    return (
        f"it has no place for {_quoted((reading.typed.get(cue, cue.replace('_', ' ')) for cue in sorted(cues)), 'and')}"
    )


def unused(token: Token) -> str:
    return f'it cannot use the {noun(token)} "{token.typed or token.value}"'


def _quoted(phrases: Iterable[str], joint: str) -> str:
    return f" {joint} ".join(f'"{phrase}"' for phrase in dict.fromkeys(phrases))
