"""A bundle on its way to a referee, with real Snakemake: export, unpack and verify."""

import json
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from rocrate.rocrate import ROCrate

from support import plans
from support.fields import write_run
from support.real import earthmake, snakemake

# The second figure has data and a job of its own, on which no finding rests.
PLAN = plans.WITH_FIGURE.replace("steps:", "  alone: {variable: tas, dataset: A}\nsteps:")
PLAN += "  only_drawn: [from: alone, area_mean, series]\n"
PLAN = PLAN.replace("How warm?", '"How warm? {{ 1 / 0 }} *really*"').replace("Warmth", '"Warmth of {{ each }} model"')


def test_an_export_verifies_elsewhere_and_names_what_moved(tmp_path, monkeypatch):
    for dataset in "AB":
        write_run("data", lambda *_: 280.0, dataset, attrs={"tracking_id": f"hdl:{dataset}", "license": "CC BY 4.0"})
    Path("plan.yaml").write_text(PLAN)
    earthmake("compile", "plan.yaml", "--data", "data", "--out", "out")
    earthmake("run", "out")
    snakemake("out", "--report", "report.html")
    assert "Warmth of {{ each }} model" in Path("out/report.html").read_text()

    monkeypatch.setenv("SOME_API_KEY", "sk-0123456789")
    Path("out/history").mkdir(exist_ok=True)
    Path("out/history/notes.txt").write_text(f"sk-0123456789 in {tmp_path}/data and {Path.home()}/x")
    earthmake("export", "out", "--out", "out.zip")
    with zipfile.ZipFile("out.zip") as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert not any(text.encode() in everything for text in ("sk-0123456789", str(tmp_path), f"{Path.home()}/"))
    crate = ROCrate("out.zip")
    (action,) = crate.get_by_type("CreateAction")
    assert action["instrument"] is crate.mainEntity
    assert {entity.get("identifier") for entity in action["object"]} == {None, "hdl:A", "hdl:B"}
    assert any(pin.startswith("xarray=") for pin in crate.get("#environment-core")["softwareRequirements"])

    Path("data").rename("moved")
    assert "is missing" in earthmake("unpack", "out.zip", "--out", "bare").stdout
    said = earthmake("verify", "bare").stdout
    assert "verified in part" in said
    assert "Not rerun, as the raw data are not here" in said
    assert "All are here" in earthmake("unpack", "out.zip", "--out", "copy", "--data", "moved").stdout
    assert earthmake("verify", "copy").stdout == "copy: verified\n"

    recorded = Path("copy/results/recorded/findings.json").read_bytes()
    changed = write_run(
        "moved",
        lambda year, month, lat, lon: 280.0 + 9 * (year == 2003) * (month == 1) * (lat == 15) * (lon == 30),
        "B",
    )
    said = earthmake("verify", "copy", "--junit", "junit.xml", status=1).stdout
    assert f"{changed.name} (B) has changed" in said
    assert "The first step that differs is yearly, in B historical" in said
    assert "What changed there: input data" in said
    assert ("mean B historical" in said, "mean A historical" in said) == (True, False)
    assert ElementTree.parse("junit.xml").find(".//testcase[@name='inputs']/failure") is not None
    assert Path("copy/results/recorded/findings.json").read_bytes() == recorded

    script = Path("bare/scripts/compute_mean.py")
    script.write_text(
        script.read_text().replace("time_means.time_mean)", "time_means.anomaly).map(time_means.time_mean)")
    )
    Path("bare/results/findings.json").write_text(json.dumps(json.loads(recorded)[:1]))
    said = earthmake("verify", "bare", status=1).stdout
    assert "What changed there: operation: scripts/compute_mean.py" in said
    assert "mean B historical r1i1p1f1: missing before" in said
