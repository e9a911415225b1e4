"""What a job tells the reader of its report: warnings, repairs to the data, and plain notes."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple

FILE = "notes.json"  # in a folder of files, where its rule says what it did
Level = Literal["warning", "repair", "note"]


class Note(NamedTuple):
    level: Level
    text: str
    dataset: str = ""


class Trail:
    """The warnings that concern one item: its own, and those of the items that it was made from.

    It keeps the trails of those items and not their warnings, since Dask may add to them later.
    """

    def __init__(self, own: Iterable[Note] = (), earlier: Iterable["Trail"] = ()) -> None:
        self.own = dict.fromkeys(own)
        self.earlier = list(earlier)

    def warnings(self) -> list[Note]:
        """List each warning so far once, the item's own first."""
        found: dict[Note, None] = {}
        trails, seen = [self], {self}
        for trail in trails:
            found |= trail.own
            trails += [earlier for earlier in trail.earlier if earlier not in seen]
            seen.update(trail.earlier)
        return list(found)


_notes: ContextVar[dict[Note, None] | None] = ContextVar("notes", default=None)
_dataset: ContextVar[str] = ContextVar("dataset", default="")
_trail: ContextVar[Trail | None] = ContextVar("trail", default=None)
_coverages: ContextVar[list["Coverage"] | None] = ContextVar("coverages", default=None)
_ONE_AT_A_TIME = threading.Lock()


class Coverage:
    """A warning about the current item that gives the share of its data that are present, over all chunks so far.

    `text` has `{share}` in it, and is stated while that is under `enough`.
    """

    def __init__(self, text: str, enough: float = 1.0) -> None:
        self.text, self.enough = text, enough
        self.present = self.possible = 0.0
        self.remark = ""
        self._dataset = _dataset.get()
        self._places = [_notes.get(), (_trail.get() or Trail()).own]
        self._stated: Note | None = None
        self._all = coverages()
        self._all.append(self)

    def add(self, present: float, possible: float, remark: str = "") -> None:
        """Count a chunk's values. A remark on any chunk follows the text."""
        with _ONE_AT_A_TIME:
            self.present += float(present)
            self.possible += float(possible)
            self.remark = self.remark or remark
            self.state(self.warning())

    def warning(self) -> str:
        if self.present >= self.enough * self.possible:
            return ""
        share = math.floor(self.present / self.possible * 1000 + 1e-6) / 10  # so that a gap never reads as 100%
        return f"{self.text.format(share=f'{share:g}%')} {self.remark}".strip()

    def state(self, text: str) -> None:
        """Put this text, if any, in the place of what was stated before."""
        earlier = self._stated
        self._stated = Note("warning", text, self._dataset) if text else None
        if self._stated == earlier:
            return
        for place in self._places:
            if place is None:
                continue
            # Another member of the dataset may have the same to say.
            sharing = (other for other in self._all if other._stated == earlier)
            if earlier and not any(place is theirs for other in sharing for theirs in other._places):
                place.pop(earlier, None)
            if self._stated:
                place[self._stated] = None


def coverages() -> list[Coverage]:
    """List the coverages since `start`, in the order in which they were begun."""
    begun = _coverages.get()
    return [] if begun is None else begun


def later() -> Callable[[Level, str], None]:
    """Make a recorder that is tied to the current item, for code that Dask runs later or on another thread."""
    notes, dataset, trail = _notes.get(), _dataset.get(), _trail.get()

    def record(level: Level, text: str) -> None:
        if notes is not None:
            notes[Note(level, text, dataset)] = None
        if trail is not None and level == "warning":
            trail.own[Note(level, text, dataset)] = None

    return record


def warn(text: str) -> None:
    """Put a footnote under the numbers that come from the current item. It is no excuse for a wrong one."""
    later()("warning", text)


def repaired(text: str) -> None:
    """Record that the data were changed from what their file says."""
    later()("repair", text)


def note(text: str) -> None:
    """Record a detail of the method that depends on the data."""
    later()("note", text)


def start() -> dict[Note, None]:
    """Record notes from now on, each once and in order, in the mapping returned."""
    notes: dict[Note, None] = {}
    _notes.set(notes)
    _coverages.set([])
    return notes


@contextmanager
def about(keys: Mapping[str, str]) -> Iterator[None]:
    """Attribute the notes made inside to the item with these keys."""
    token = _dataset.set(keys.get("dataset", ""))
    try:
        yield
    finally:
        _dataset.reset(token)


@contextmanager
def new_trail() -> Iterator[Trail]:
    """Start the trail of an item that is made inside."""
    trail = Trail()
    token = _trail.set(trail)
    try:
        yield trail
    finally:
        _trail.reset(token)


def inherit(*trails: Trail) -> None:
    """Pass the warnings of these inputs on to the item that is being made."""
    if trail := _trail.get():
        trail.earlier += trails


def by_text(notes: Iterable[Note]) -> dict[str, list[str]]:
    """Group notes by their text, each with the datasets that it is about."""
    datasets: dict[str, set[str]] = {}
    for note in notes:
        datasets.setdefault(note.text, set()).add(note.dataset)
    return {text: sorted(names - {""}) for text, names in datasets.items()}
