"""Findings, the answer in sentences, verdicts, and the report's page."""

import json
from pathlib import Path
from typing import Any

Row = dict[str, Any]  # one number with its labels, as in findings.json
Call = dict[str, Any]  # one operation with its parameters, as in manifest.json
Manifest = dict[str, Any]


def read_json(path: str | Path, if_absent: Any = None) -> Any:
    """Read a JSON file. Only with `if_absent` may it be missing."""
    if if_absent is not None and not Path(path).exists():
        return if_absent
    return json.loads(Path(path).read_text("utf-8"))
