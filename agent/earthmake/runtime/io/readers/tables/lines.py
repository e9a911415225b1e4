"""The lines of a table that hold cells. They stay one block of bytes, as a long record has a million of them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

_COMMENT = re.compile(r'\s*"?(?:#(?!N/A)|%|!|//)+')
_DECORATION = re.compile(r"""[ \t,;|"']*|"?sep=."?|```\w*|[-=_+|\s]{4,}""")  # empty rows, and rules
# A line that leaves a quoted cell open, with the few lines up to the quote that closes it.
_OPEN_QUOTE = r'^(?:[^"\n]*+"[^"\n]*+")*+[^"\n]*+(?<![^,;\t\n])"[^"\n]*+'
_BROKEN_ROW = re.compile(_OPEN_QUOTE + r'(?:\n[^"\n]*+){1,4}".*', re.MULTILINE)
_IS_ALPHANUMERIC = np.array([chr(code).isalnum() for code in range(128)] + [False] * 128)


class Lines(Sequence[str]):
    """A text without its comments and empty rows. `numbers` says where each line stands in the file."""

    def __init__(self, text: str) -> None:
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
        if '"' in text:
            text = _BROKEN_ROW.sub(_on_one_line, text)
        self._raw = text.encode() or b"\n"
        self._bytes = np.frombuffer(self._raw, np.uint8)
        self._stops = np.append(np.flatnonzero(self._bytes == ord("\n")), len(self._raw))
        self._starts = np.append(0, self._stops[:-1] + 1)
        self.numbers = np.arange(1, len(self._stops) + 1)
        self.comments: list[tuple[int, str]] = []  # with their numbers
        self._leave_out(self._without_cells())

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return [self[each] for each in range(len(self))[row]]
        return self._raw[self._starts[row] : self._stops[row]].decode()

    def keep(self, first: int, stop: int, without: Sequence[str]) -> None:
        """Keep only these rows, and of them not those that are one of the given lines."""
        self._leave_out([*range(first), *range(stop, len(self))])
        for line in without:
            # Few rows have both its length and its first letter, and only those need be compared.
            as_long = np.flatnonzero(self._stops - self._starts == len(line.encode()))
            alike = as_long[self._bytes[self._starts[as_long]] == line.encode()[0]]
            self._leave_out([row for row in alike if self[row] == line])

    def joined(self) -> bytes:
        """Give all the lines as one text."""
        breaks = np.flatnonzero(np.diff(self.numbers) > 1)
        starts = self._starts[np.append(0, breaks + 1)]
        stops = self._stops[np.append(breaks, -1)]
        return b"\n".join(self._raw[start:stop] for start, stop in zip(starts, stops, strict=True))

    def _without_cells(self) -> list[int]:
        """Find the comments and the empty rows. Neither starts with a word or a number, quoted or not."""
        first, second = self._bytes.take(self._starts, mode="clip"), self._bytes.take(self._starts + 1, mode="clip")
        plain = _IS_ALPHANUMERIC[first] | ((first == ord('"')) & _IS_ALPHANUMERIC[second])
        plain[0] = False  # it may be a spreadsheet's sep=;
        rows = []
        for row in np.flatnonzero(~plain).tolist():
            line = self[row]
            if comment := _COMMENT.match(line):
                self.comments.append((row + 1, line[comment.end() :].strip(' \t",;')))
            if comment or _DECORATION.fullmatch(line):
                rows.append(row)
        return rows

    def _leave_out(self, rows: list[int]) -> None:
        if rows:
            self._starts = np.delete(self._starts, rows)
            self._stops = np.delete(self._stops, rows)
            self.numbers = np.delete(self.numbers, rows)


def _on_one_line(row: re.Match[str]) -> str:
    """Join a row's lines. Empty ones take their place, so that the later lines keep their numbers."""
    return row[0].replace("\n", " ") + "\n" * row[0].count("\n")
