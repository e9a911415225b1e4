"""From a pair of namelists to the entries of a plan."""

import logging
from pathlib import Path
from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq

from ...config import yamlfile
from ..plan.importing import import_namelists

log = logging.getLogger(__name__)


def imported_source(folder: Path) -> str:
    """Write a plan's `data` section, and log where the two files disagree."""
    imported = import_namelists(folder)
    for texts in (*imported.conflicts.values(), *imported.resolved.values()):
        for text in texts:
            log.warning("%s", text)
    if imported.conflicts:
        log.warning("The plan follows namelist.input for sizes, and namelist.wps for dx. Check it before you run it.")
    entries = imported.entries
    short = {key: _inline(value) for key, value in entries.items()}
    short["domains"] = [_inline(domain) for domain in entries["domains"]]
    short["namelist"] = {}
    for group, of_group in entries["namelist"].items():
        short["namelist"][group] = {name: _inline(value) for name, value in of_group.items()}
    return yamlfile.dump({"data": {"runs": {"wrf": short}}})


def _inline(value: Any) -> Any:
    """Mark a list or a mapping to be written on one line."""
    if not isinstance(value, dict | list):
        return value
    flowing = CommentedMap(value) if isinstance(value, dict) else CommentedSeq(value)
    flowing.fa.set_flow_style()
    return flowing
