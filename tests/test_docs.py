"""The generated pages are up to date, and the links lead somewhere."""

import json
import re
from pathlib import Path

import pytest

from earthmake.plan import json_schema
from earthmake.plan.reference import operations_as_markdown

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs" / "reference"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/README.md")])


def test_the_operations_page_and_the_schemas_snapshot_are_current():
    """After `make docs`, the snapshot's diff must only add: released names, parameters and defaults stay."""
    assert operations_as_markdown() in (REFERENCE / "operations.md").read_text("utf-8")
    assert json.loads((REFERENCE / "plan.schema.json").read_text("utf-8")) == json.loads(json.dumps(json_schema()))


def prose(page):
    """Return a page without its blocks of code."""
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)


def anchors(page):
    """Return the anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_and_anchor_resolves(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), f"there is no {path}"
        if anchor:
            assert anchor in anchors(target), f"{target.name} has no heading for #{anchor}"
