"""Text files as any editor saves them."""

import codecs
from pathlib import Path

from ...core.errors import Declined


def read_text(path: Path, most_bytes: int) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends."""
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise Declined(f"{path} cannot be read: {error.strerror}.") from None
    if len(raw) > most_bytes:
        raise Declined(f"{path} is larger than the limit of {most_bytes:,} bytes.")
    for encoding in (
        ("utf-16",) if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else ("utf-8-sig", "cp1252")
    ):
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    raise Declined(f"{path} is not a text file. Save it as UTF-8.")
