"""What Earthmake 0.1.0 stored and documented. `tests/released/0.1.0/make.py` says how the bundles were made."""

import re
import tarfile

from .folders import TESTS

FOLDER = TESTS / "released" / "0.1.0"
EXPORT = FOLDER / "export.zip"
_BLOCKS = re.findall(r"^## (.+?)\n\n```(\w+)\n(.*?)```", (FOLDER / "examples.md").read_text("utf-8"), re.S | re.M)
EXAMPLES = {name: text for name, _, text in _BLOCKS}
COMMANDS = [
    line.removeprefix("$ ")
    for _, language, text in _BLOCKS
    for line in text.splitlines()
    if language in ("sh", "console") and line.removeprefix("$ ").startswith("earthmake ")
]


def extract_bundles():
    """Put the bundles `question`, `script` and `wrf` here, with their `data` and `forcing`."""
    with tarfile.open(FOLDER / "bundles.tar.xz") as archive:
        archive.extractall(filter="data")
