"""A Vtable of WPS: which GRIB messages ungrib reads, and under which names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from ..data.grib import PRESSURE, Message

# The types of level, by GRIB edition: those of the free atmosphere, and heights and depths that a Vtable spells out.
LEVELS_ALOFT = {1: (PRESSURE, 107, 109), 2: (PRESSURE, 104, 105, 150)}
LEVELS_NAMED = {1: (105, 111, 112), 2: (103, 106)}
SOIL_MOISTURE = r"SM\d+|SOILM\d*"
# What WRF needs, with a pattern for the names that can supply it.
NEEDED_ALOFT = {
    "temperature aloft": "TT",
    "wind aloft": "UU",
    "northward wind aloft": "VV",
    "humidity aloft": "RH|SPECHUMD|QV",
    "height aloft": "HGT|GEOPT|GHT",
}
NEEDED_AT_SURFACE = {
    "2 m temperature": "TT",
    "10 m wind": "UU",
    "surface or sea level pressure": "PSFC|PMSL|LOGSFP",
    "skin temperature": "SKINTEMP",
    "soil temperature": r"ST\d+|SOILT\d*",
    "soil moisture": SOIL_MOISTURE,
}
Fields = dict[tuple[str, bool], set[float]]  # a field's name and whether it is aloft, with its levels


class Vtable:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.rows = []
        for line in text.splitlines():
            cells = [cell.strip() for cell in line.split("|")]
            if not line.startswith("#") and len(cells) >= 7 and cells[1].isdigit():
                self.rows.append(cells)
        self.field = cache(self._field)

    def _field(self, message: Message) -> str:
        """Name the field that a message is read as, or "" if it is not read."""
        for row in self.rows:
            if _matches(row, message):
                return row[4]
        return ""

    def fields(self, messages: Iterable[Message]) -> Fields:
        found: Fields = defaultdict(set)
        for message in messages:
            if name := self.field(message):
                found[name, message.level_type in LEVELS_ALOFT[message.edition]].add(message.level)
        return found

    def missing(self, messages: Iterable[Message]) -> list[str]:
        """List, in words, what WRF needs and these messages do not give."""
        found = self.fields(messages)
        absent = []
        for needed, aloft in ((NEEDED_ALOFT, True), (NEEDED_AT_SURFACE, False)):
            names = [name for name, is_aloft in found if is_aloft == aloft]
            for words, pattern in needed.items():
                if not any(re.fullmatch(pattern, name) for name in names):
                    absent.append(words)
        return absent


def _matches(row: list[str], message: Message) -> bool:
    """Compare a message with a row, whose columns are GRIB1's codes, two levels, three texts, and GRIB2's codes."""
    code, level_type = row[:2]
    if message.edition == 2:  # slices, since the Vtables for GRIB1 alone lack these columns
        code = " ".join(row[7:10])
        level_type = "".join(row[10:11])
    if (code, level_type) != (message.code, str(message.level_type)):
        return False
    if message.level_type not in LEVELS_NAMED[message.edition]:
        return True
    levels = zip(row[2:4], (message.level, message.bottom), strict=True)
    return all(cell in ("*", "", f"{level or 0:g}") for cell, level in levels)
