"""Totals of a steady 2 mm of rain a day, on each calendar."""

import pytest

from support.fields import write_run
from support.quick import answer, findings_of

pytestmark = pytest.mark.usefixtures("blank_figures")


def write_rain(calendar, dataset="A"):
    options = {"variable": "pr", "units": "kg m-2 s-1", "calendar": calendar, "years": (2003, 2005)}
    write_run("data", lambda year, month, lat, lon: 2 / 86400 + 0 * lat, dataset, **options)


def after(steps):
    plan = f"data: {{d: {{variable: pr}}}}\nsteps: {{r: [from: d, area_mean, time_mean, {steps}]}}\nfindings: [r]"
    return findings_of(plan, "data")[0]["value"]


@pytest.mark.parametrize(
    ("calendar", "words", "days"),
    [
        ("360_day", "mean annual total precipitation", 360),
        ("noleap", "total precipitation in 2004", 365),
        ("standard", "total precipitation in 2004", 366),
        ("standard", "total precipitation in 2003", 365),
    ],
)
def test_a_total_counts_the_days_of_its_year(calendar, words, days):
    write_rain(calendar)
    assert answer(f"What is the {words}?", "data")[0]["value"] == pytest.approx(2 * days, rel=1e-5)


def test_a_total_converts_back_to_its_rate():
    write_rain("360_day")
    assert after("convert: {to: mm/yr}, convert: {to: mm/day}") == pytest.approx(2, rel=1e-5)


def test_a_mean_over_calendars_takes_the_mean_year():
    write_rain("360_day")
    write_rain("standard", "B")
    assert after("ensemble_mean: {over: dataset}, convert: {to: mm/yr}") == pytest.approx(730.5, rel=1e-4)
