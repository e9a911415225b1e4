"""The generated pages are up to date, the links lead somewhere, and the guides' code works."""

import json
import re

import pytest

from earthmake.plan import json_schema
from earthmake.plan.reference import operations_as_markdown
from support.folders import ROOT
from support.packs import installed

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


@pytest.mark.parametrize(("guide", "part"), [("add-an-operation", "operations"), ("add-a-recipe", "recipes")])
def test_a_guides_code_passes_the_guides_test(guide, part, tmp_path):
    page = (ROOT / "docs" / "how-to" / f"{guide}.md").read_text("utf-8")
    (path, code), (_, test) = re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.S)
    if (ROOT / path).exists():
        pytest.skip(f"the guide has been followed, and {path} has its own test")
    pack = f"from earthmake.packs import Pack\nPACK = Pack({part}='guide_code')"
    with installed({"guide_code.py": code, "guide_pack.py": pack}, guide="guide_pack:PACK"):
        names = {}
        exec(test, names)
        (check,) = [function for name, function in names.items() if name.startswith("test_")]
        check(tmp_path)
