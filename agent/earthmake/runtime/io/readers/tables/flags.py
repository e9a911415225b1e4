"""Quality flags beside a column, by which its publisher says that a value failed a check."""

import re
from dataclasses import replace

import numpy as np

from .cells import Column
from .time import name_of

# For each service: the name of the flags of a column NAME, and the flags of a value that failed.
_CONVENTIONS = {
    "q{}": re.compile(r"[19]"),  # ECA&D: suspect, or missing
    "{}attributes": re.compile(r"[A-Z ]?,[A-Z],.*"),  # GHCN-Daily: measurement, quality and source
    "qflag{}": re.compile(r"[A-Z]"),  # the same, as rnoaa and others split it
    "{}qflag": re.compile(r"[A-Z]"),
}
_VALUES = ("value", "datavalue")  # of GHCN-Daily with a row for each element, whose flags are plain `qflag`


def apply_flags(columns: list[Column]) -> list[Column]:
    """Blank the values that are flagged as wrong, and leave out the flags themselves."""
    by_name = {name_of(column): place for place, column in enumerate(columns)}
    kept = dict(enumerate(columns))
    for name, place in by_name.items():
        for form, failure in _CONVENTIONS.items():
            of_flags = by_name.get(form.format(name))
            if of_flags is None and name in _VALUES:
                of_flags = by_name.get(form.format(""))
            if of_flags is None or not name or not _holds_flags(columns[of_flags], form):
                continue
            flags = columns[of_flags]
            is_failure = np.array([bool(failure.fullmatch(text)) for text in flags.texts])
            kept[place] = replace(columns[place], flagged=is_failure[flags.codes])
            kept.pop(of_flags, None)
    return [column for column in kept.values() if name_of(column) != "souid"]  # ECA&D's number of the source


def _holds_flags(column: Column, form: str) -> bool:
    """Tell ECA&D's flags from a measurement with a like name, as a discharge `Q_river` beside `river`."""
    return form != "q{}" or (column.heading[:2].lower() == "q_" and set(column.texts) <= {"0", "1", "9"})
