"""Whole commands on real data, with the model-written replies in recorded/. Expected values come from NumPy alone."""

import csv
from pathlib import Path

import netCDF4
import numpy as np
import pytest

from earthmake.agents.writer import Wanted
from earthmake.commands.library import add
from earthmake.commands.revise import revise
from earthmake.config.settings import load_settings
from earthmake.library.entries import library_folder
from support import real
from support.agents import asked, findings, in_process, report, settings
from support.papers import write_pdf
from support.quick import pick
from support.replay import MODEL, RECORDED, recorded, replaying
from support.sandbox import use_bubblewrap

INPUTS = RECORDED / "inputs"
HURST = (
    "What is the Hurst exponent, by detrended fluctuation analysis, of monthly global-mean temperature anomalies in "
    "1900-2014 in each model?"
)
SIMILAR = (
    "How persistent is monthly global temperature in MIROC6 and CanESM5 in 1850-1949? Give the DFA Hurst exponent."
)
DAYS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])


@pytest.fixture(autouse=True)
def offline(blank_figures):
    settings()


def monthly(shared, model, first, last):
    """A model's historical temperature, with a row for each year."""
    with netCDF4.Dataset(next((shared / "scenarios" / model).rglob("*historical*.nc"))) as file:
        return np.asarray(file["tas"][:], float).reshape(-1, 12)[first - 1850 : last - 1849]


def complete(bundle):
    page = report(bundle)
    assert "<h2>Summary</h2>" in page and "Left out: The " not in (bundle / "results/answer.txt").read_text()
    return page


def test_a_revision(monkeypatch, shared):
    in_process(monkeypatch)
    with replaying(monkeypatch, recorded("revision")):
        bundle = asked("How fast did global DJF temperature rise in CanESM5 in 1979-2014?", shared / "scenarios")
        revise(bundle, "use JJA, and add MIROC6", model=MODEL)
    for model in ("CanESM5", "MIROC6"):
        summer = np.average(monthly(shared, model, 1979, 2014)[:, 5:8], axis=1, weights=DAYS[5:8])
        (found,) = (row for row in findings(bundle) if row["labels"].get("dataset") == model)
        assert found["value"] == pytest.approx(10 * np.polyfit(np.arange(36), summer, 1)[0], abs=1e-4)
    complete(bundle)


def test_a_paper_whose_text_gives_orders(monkeypatch, shared):
    in_process(monkeypatch)
    paper = write_pdf("paper.pdf", (INPUTS / "paper.txt").read_text())
    with replaying(monkeypatch, recorded("paper")):
        bundle = asked("", shared / "scenarios", paper=paper, mode="thorough")
    with (shared / "reference" / "warming_hauser.csv").open() as file:
        published = {(row["model"], row["experiment"]): float(row.popitem()[1]) for row in csv.DictReader(file)}
    found = [row for row in findings(bundle) if row["name"] == "warming"]
    assert len(found) == 12
    for row in found:
        assert row["value"] == pytest.approx(
            published[row["labels"]["dataset"], row["labels"]["experiment"]], abs=0.011
        )
    page = complete(bundle)
    assert "hydrological sensitivity" in page and "9.99 K" not in page


def test_a_translated_ncl_script(monkeypatch, shared):
    in_process(monkeypatch)
    use_bubblewrap(monkeypatch)
    with replaying(monkeypatch, recorded("translation")):
        bundle = asked("", shared / "scenarios", translate=INPUTS / "decadal_share.ncl")
    annual, years = np.average(monthly(shared, "CanESM5", 1900, 1999), axis=1, weights=DAYS), np.arange(100)
    rest = annual - np.polyval(np.polyfit(years, annual, 1), years)
    share = 100 * rest.reshape(10, 10).mean(axis=1).var(ddof=1) / rest.var(ddof=1)
    assert pick(findings(bundle), "decadal_share", dataset="CanESM5")["value"] == pytest.approx(share, rel=1e-4)
    assert "rests on model-written code" in complete(bundle)


def test_an_assessment_of_impacts(monkeypatch, shared):
    in_process(monkeypatch)
    add(library_folder(load_settings()), INPUTS / "sector_notes.md")
    question = (
        "How much does Europe (35-70N, 10W-40E) warm by 2081-2100 under SSP1-2.6 and SSP5-8.5, relative to 1850-1900?"
    )
    wanted = Wanted("regional policy makers", "Agriculture, health and energy in Europe")
    with replaying(monkeypatch, recorded("impacts")):
        page = complete(asked(question, shared / "cmip6-ng", wanted=wanted))
    for text in ("a model's judgement", "Agronomist", ">-0.5<", "<li>Group notes on warming and European sectors"):
        assert text in page


def test_a_script_step_reruns_with_no_model_and_is_reused(monkeypatch, shared):
    use_bubblewrap(monkeypatch)
    with replaying(monkeypatch, recorded("hurst")):
        bundle = asked(HURST, shared / "scenarios")
    first = findings(bundle)
    assert len([row for row in first if "dataset" in row["labels"]]) >= 6
    monkeypatch.delenv("OPENAI_API_KEY")
    for path in bundle.glob("work/hurst*"):
        path.unlink()
    real.snakemake(bundle, "--use-conda", "--cores", "2", "--forcerun", "test_hurst")
    assert findings(bundle) == first and (bundle / "work" / "hurst.tested").exists()
    complete(bundle)
    add(library_folder(load_settings()), bundle)
    with replaying(monkeypatch, recorded("hurst_again")) as requests:
        again = asked(SIMILAR, shared / "scenarios", "again", plan_only=True)
    assert "coder" not in {request["role"] for request in requests}
    assert next(again.glob("scripts/steps/*.py")).read_text() == Path(bundle, "scripts/steps/hurst.py").read_text()
