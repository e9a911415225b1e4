"""`review`, `diff` and `unpack`, none of which run a bundle."""

import hashlib
import json
import zipfile
from pathlib import Path

import pytest

from earthmake.bundle.audit.diff import diff
from earthmake.bundle.audit.review import review
from earthmake.cli import main
from support import plans
from support.fields import write_run
from support.quick import findings_of

PLAN = plans.MEAN.replace("area_mean", "select: {period: 2000/2004}, area_mean")


@pytest.fixture
def bundle():
    write_run("data", lambda year, *_: 280.0 + year - 2000)
    findings_of(PLAN, "data", out=Path("out"))
    Path("out/job.log").unlink(missing_ok=True)
    return Path("out")


@pytest.mark.parametrize("with_data", [True, False])
def test_review_finds_an_edit_that_the_checksums_hide(bundle, with_data):
    if not with_data:
        Path("data").rename("elsewhere")
    clean = review(bundle)
    assert (clean.to_read, bool(clean.unchecked)) == ({}, not with_data)

    module = "scripts/packages/earthmake/runtime/ops/time_means.py"
    file, ledger = bundle / module, bundle / "emitted.sha256"
    before = hashlib.sha256(file.read_bytes()).hexdigest()
    file.write_text(file.read_text() + "open('ran', 'w')\n")
    ledger.write_text(ledger.read_text().replace(before, hashlib.sha256(file.read_bytes()).hexdigest()))
    (bundle / "scripts/numpy.py").write_text("")
    found = review(bundle)
    assert found.to_read.keys() == {module, "scripts/numpy.py"}
    assert any(line.startswith("+") and "open(" in line for line in found.diffs[module])
    assert not list(Path().rglob("ran"))


def test_review_says_what_another_version_hides(bundle, capsys):
    manifest = json.loads((bundle / "manifest.json").read_text())
    (bundle / "manifest.json").write_text(json.dumps(manifest | {"earthmake": "0.0.1"}))
    assert main(["review", "out"]) == 0
    assert "from Earthmake 0.0.1" in capsys.readouterr().out
    (bundle / "manifest.json").write_text(json.dumps(manifest | {"format": 99}))
    assert [main([command, "out"]) for command in ("review", "verify", "run", "export")] == [2] * 4
    assert capsys.readouterr().err.count("format 99") == 3


def test_an_edited_plan_is_not_taken_for_edited_code(bundle, capsys):
    (bundle / "plan.yaml").write_text(PLAN.replace("2004", "2002"))
    assert [main([command, "out"]) for command in ("review", "status")] == [0, 0]
    said = capsys.readouterr().out
    assert (said.count("plan.yaml was edited"), "by hand" in said, "Finished" in said) == (2, False, False)


def test_diff_shows_the_plan_and_the_findings(bundle):
    findings_of(PLAN.replace("2004", "2002"), "data", out=Path("other"))
    parts = diff(bundle, Path("other"))
    assert any(line.startswith("+") and "2000/2002" in line for line in parts["Plan"])
    assert parts["Findings"] == ["mean A historical r1i1p1f1: 282 -> 281 K"]
    assert parts["Inputs"] == parts["Environments"] == []


def test_diff_knows_an_input_under_another_root(bundle):
    findings_of(PLAN, ".", out=Path("other"))
    assert diff(bundle, Path("other"))["Inputs"] == []


@pytest.mark.parametrize("name", ["../escaped", "/tmp/escaped", "a\\..\\..\\escaped"])
def test_an_archive_that_leads_out_is_refused(capsys, name):
    with zipfile.ZipFile("bad.zip", "w") as archive:
        archive.writestr("manifest.json", "{}")
        archive.writestr(name, "")
    assert main(["unpack", "bad.zip", "--out", "out"]) == 2
    assert "leads out" in capsys.readouterr().err
    assert not Path("out").exists()
