"""Text files as any editor saves them."""

import math
from pathlib import Path

from charset_normalizer import from_bytes

from ...core.errors import Declined

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class NoText(Declined):
    """The file holds something other than text."""


def read_text(path: Path, max_bytes: int) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, with any line ends."""
    try:
        with path.open("rb") as file:
            size = path.stat().st_size or max_bytes  # a pipe has none
            raw = file.read(min(size, max_bytes) + 1)
    except OSError as error:
        raise Declined(f"{path} cannot be read: {error.strerror}.") from None
    if len(raw) > max_bytes:
        raise Declined(f"{path} is larger than the limit of {max_bytes:,} bytes.")
    found = decoded(raw)
    if found is None:
        raise NoText(f"{path} is not a text file. Save it as UTF-8.")
    return found[0]


def decoded(raw: bytes) -> tuple[str, str] | None:
    """Give the text, with plain line ends, and its encoding. Bytes that are no text give None."""
    # The library's score of how much a sample looks like prose is switched off: by it, °C in UTF-8 can lose to Â°C.
    found = from_bytes(
        raw, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=math.inf, preemptive_behaviour=False
    ).best()
    if found is None or "\0" in str(found):
        return None
    text = str(found).removesuffix("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text, found.encoding
