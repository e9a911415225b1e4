"""The generated pages are up to date, and the links lead somewhere."""

import json
import re
from pathlib import Path

from earthmake.plan import json_schema
from earthmake.plan.reference import operations_as_markdown

ROOT = Path(__file__).parents[1]


def test_the_operations_page_and_the_schemas_snapshot_are_current():
    """After `make docs`, the snapshot's diff must only add: released names, parameters and defaults stay."""
    assert operations_as_markdown() in (ROOT / "docs" / "operations.md").read_text("utf-8")
    assert json.loads((ROOT / "docs" / "plan.schema.json").read_text("utf-8")) == json.loads(json.dumps(json_schema()))


def test_links_between_pages():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
