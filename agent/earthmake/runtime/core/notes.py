"""What a job tells the reader of its report: warnings, repairs to the data, and plain notes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple

FILE = "notes.json"  # in a folder of files, where its rule says what it did
Level = Literal["warning", "repair", "note"]


class Note(NamedTuple):
    level: Level
    text: str
    dataset: str = ""


_notes: ContextVar[dict[Note, None] | None] = ContextVar("notes", default=None)
_dataset: ContextVar[str] = ContextVar("dataset", default="")


def later() -> Callable[[Level, str], None]:
    """A recorder tied to the current item, for code that Dask runs later or on another thread."""
    notes, dataset = _notes.get(), _dataset.get()

    def record(level: Level, text: str) -> None:
        if notes is not None:
            notes[Note(level, text, dataset)] = None

    return record


def warn(text: str) -> None:
    """The result may mislead unless the reader knows this."""
    later()("warning", text)


def repaired(text: str) -> None:
    """The data were changed from what their file says."""
    later()("repair", text)


def note(text: str) -> None:
    """A detail of the method that depends on the data."""
    later()("note", text)


def start() -> dict[Note, None]:
    """Record notes from now on, each once and in order, in the mapping returned."""
    notes: dict[Note, None] = {}
    _notes.set(notes)
    return notes


@contextmanager
def about(keys: Mapping[str, str]) -> Iterator[None]:
    """Attribute the notes made inside to the item with these keys."""
    token = _dataset.set(keys.get("dataset", ""))
    try:
        yield
    finally:
        _dataset.reset(token)
