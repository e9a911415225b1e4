"""A debate on disk: as data, and as one page."""

import json
from pathlib import Path
from typing import Any

import jinja2

from ..config.secrets import redacted
from ..runtime.core.files import write_text
from .debate import CRITERIA


def write_debate(folder: Path, debate: dict[str, Any]) -> None:
    source = Path(__file__).with_suffix(".html").read_text("utf-8")
    page = jinja2.Template(source, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    write_text(folder / "debate.json", redacted(json.dumps(debate, indent=1)))
    write_text(folder / "debate.html", redacted(page.render(debate, criteria=CRITERIA)))
