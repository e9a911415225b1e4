"""What one cell of a table holds, and a column of cells as numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ....core.errors import Declined

_MISSING = re.compile(r"|\*+|-+|[–—?.M]|#?n/?a|nan|null|none|missing", re.IGNORECASE)
_TRACE = re.compile(r"t|tr\.?|trace", re.IGNORECASE)
# A number with each decimal mark, where the other mark, a space or an apostrophe may group thousands.
_FORM = r"[-+]?(?:(?:[1-9]\d{0,2}(?:[%s '’]\d{3})+|\d+)(?:[%s]\d*)?|[%s]\d+)(?:[eEdD][-+]?\d+)?"
_NUMBERS = {".": re.compile(_FORM % (",", ".", ".")), ",": re.compile(_FORM % (".", ",", ","))}
# What stands in a number's place, such as (0.17), 5 mm or #DIV/0!. Its row is data, and its column holds numbers.
_DECORATED = re.compile(r"[(<>~≈]? ?[-+]?\.?\d[\d.,]*[-)*]? ?[A-Za-z%°/]{0,6}")
_SPOILT = re.compile(r"#[A-Z/0]+[!?]|[-+]?inf(?:inity)?|(?:about|approx\.?|ca\.|[<>~≈]) ?[-+]?[\d.,]+", re.IGNORECASE)
LARGEST = 1e100  # so that sums and squares stay finite
SAMPLE = 300  # lines or cells from which a table's layout is judged
MARK_SAMPLE = 20_000  # different cells of a column that vote on the decimal mark
T = TypeVar("T")


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell) is not None


def is_trace(cell: str) -> bool:
    """Recognise rain that fell and was too little to measure."""
    return _TRACE.fullmatch(cell) is not None


def is_number(cell: str) -> bool:
    return bool(_NUMBERS["."].fullmatch(cell) or _NUMBERS[","].fullmatch(cell))


def is_spoilt(cell: str) -> bool:
    return _SPOILT.fullmatch(cell) is not None


def is_meant_as_number(cell: str) -> bool:
    return is_number(cell) or _DECORATED.fullmatch(cell) is not None


def sample_of(entries: Sequence[T]) -> Sequence[T]:
    """Pick entries that are spread evenly over all."""
    return entries[:: len(entries) // SAMPLE + 1]


@dataclass
class Parsed(Sequence[str]):
    """Dates or numbers that pandas has read. Making text of a million would take five times as long as that."""

    values: np.ndarray  # of datetime64 or floats

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, place: Any) -> Any:
        if self.values.dtype.kind == "M":
            return np.datetime_as_string(self.values[place], unit="m").tolist()
        return np.where(np.isnan(self.values[place]), "", self.values[place].astype(str)).tolist()


@dataclass
class Column:
    """Each different text is kept and read once, which makes long records quick."""

    heading: str
    texts: Sequence[str]  # in the order in which they first occur
    codes: np.ndarray  # for each row, the place of its text
    lines: np.ndarray  # for each row, its line in the file
    mark: str = "."  # the table's decimal mark
    flagged: np.ndarray | None = None  # for each row, whether a quality flag marks its value as wrong

    @classmethod
    def of(cls, heading: str, cells: pd.Series, lines: np.ndarray) -> "Column":
        if cells.dtype.kind == "M":
            return cls(heading, Parsed(cells.dt.tz_localize(None).to_numpy()), np.arange(len(cells)), lines)
        values = cells.to_numpy()
        if values.dtype.kind == "f" and len(pd.unique(values[:: len(values) // SAMPLE + 1])) > SAMPLE / 2:
            return cls(heading, Parsed(values), np.arange(len(values)), lines)  # to find its repeats would not pay
        codes, texts = pd.factorize(values, use_na_sentinel=False)
        if values.dtype.kind == "f":
            return cls(heading, Parsed(texts), codes, lines)
        return cls(heading, [text.strip() for text in texts], codes, lines)

    def refusal(self, text: str, cause: str) -> Declined:
        """Name the first line that holds a text, and what is wrong with it."""
        line = self.lines[np.argmax(self.codes == self.texts.index(text))]
        return Declined(f"Line {line}: {text!r} {cause}")

    def require(self, pattern: str, cause: str) -> None:
        """Decline the first text that does not fit a pattern."""
        form = re.compile(pattern, re.DOTALL)
        for text in self.texts:
            if not form.fullmatch(text):
                raise self.refusal(text, cause)

    @cached_property
    def holds_numbers(self) -> bool:
        """Tell whether most cells that are filled are meant as numbers."""
        if isinstance(self.texts, Parsed):
            return self.texts.values.dtype.kind == "f"
        counts = np.bincount(self.codes)
        filled = numbers = traces = 0
        for place in sample_of(range(len(self.texts))):
            text = self.texts[place]
            if not is_missing(text):
                filled += counts[place]
            if is_meant_as_number(text):
                numbers += counts[place]
            elif is_trace(text):
                traces += counts[place]
        if not numbers:  # a T among no numbers is a flag
            return not filled
        return bool(2 * (numbers + traces) >= filled)

    @cached_property
    def traces(self) -> list[str]:
        if isinstance(self.texts, Parsed):
            return []
        return [text for text in self.texts if text[:1].isalpha() and is_trace(text)]

    @cached_property
    def numbers(self) -> np.ndarray:
        """Give each row's number: NaN where it is missing, and 0 for a trace."""
        if isinstance(self.texts, Parsed) and self.holds_numbers:
            values = self.texts.values
            unread = (values <= -LARGEST) | (values >= LARGEST)
        else:
            values = np.full(len(self.texts), np.nan)
            if self.mark == ".":
                values[:] = pd.to_numeric(np.array(self.texts, dtype=object), errors="coerce")
            unread = ~(np.abs(values) < LARGEST)
        for place in np.flatnonzero(unread).tolist():
            values[place] = self._number(self.texts[place])
        numbers: np.ndarray = values[self.codes]
        if self.flagged is not None:
            numbers[self.flagged] = np.nan
        return numbers

    def labels(self) -> tuple[np.ndarray, list[str]]:
        """Give each row's place among the labels, and the labels: in their usual case, with no idle zeros."""
        if self._has_decimals():
            codes, numbers = pd.factorize(self.numbers)
            return codes, [f"{number:.10g}" for number in numbers]
        folded = np.array([text.casefold().rstrip(".") for text in self.texts], dtype=object)
        places, different = pd.factorize(folded)
        labels = [""] * len(different)
        commonest_first = np.argsort(-np.bincount(self.codes), kind="stable").tolist()
        for place in reversed(commonest_first):  # so that the commonest spelling is written last
            labels[places[place]] = self.texts[place]
        return places[self.codes], labels

    def _has_decimals(self) -> bool:
        """Tell whether all cells are numbers, and not all of them whole."""
        if isinstance(self.texts, Parsed):
            return self.holds_numbers and not np.isnan(self.texts.values).any()
        return all(map(is_number, self.texts)) and not all(map(str.isdecimal, self.texts))

    def _number(self, text: str) -> float:
        if is_missing(text):
            return np.nan
        if is_trace(text):
            return 0.0
        if _NUMBERS[self.mark].fullmatch(text.replace("−", "-")):
            # Marks between thousands go. Fortran writes the exponent of a double with D.
            signs = {**dict.fromkeys(".,'’ "), self.mark: ".", "d": "e", "D": "e", "−": "-"}
            digits = text.translate(str.maketrans(signs))
            if abs(float(digits)) < LARGEST:
                return float(digits)
            raise self.refusal(text, "is too large.")
        cause = "is not a number"
        if is_number(text):
            cause = f"has another decimal mark than the rest ({self.mark})"
        raise self.refusal(text, f"{cause}. Correct it, or leave the cell empty.")


def decimal_mark(columns: Sequence[Column], separator: str) -> str:
    """Find a table's decimal mark from the numbers that can be read in one way only."""
    columns = [column for column in columns if not isinstance(column.texts, Parsed)]
    with_comma = _first_number_with_comma(columns)
    if with_comma is None:
        return "."
    votes: Counter[str] = Counter()
    for column in columns:
        for text in column.texts[:MARK_SAMPLE]:
            readings = [mark for mark, form in _NUMBERS.items() if form.fullmatch(text)]
            if len(readings) == 1:
                votes.update(readings)
    if votes:
        return votes.most_common(1)[0][0]
    if separator == ";":  # spreadsheets use it where the comma marks decimals
        return ","
    column, text = with_comma
    raise column.refusal(text, "has a comma that may mark decimals or thousands. Use decimal points.")


def _first_number_with_comma(columns: Sequence[Column]) -> tuple[Column, str] | None:
    for column in columns:
        for text in column.texts[:MARK_SAMPLE]:
            if "," in text and is_number(text):
                return column, text
    return None
