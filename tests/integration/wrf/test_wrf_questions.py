"""Each word of a question about WRF output changes the plan, or the question is declined."""

from pathlib import Path

import numpy as np
import pytest
import yaml

from earthmake.catalog import Catalog
from earthmake.plan import check_plan
from earthmake.runtime.core import notes
from earthmake.runtime.core.errors import Declined
from support import ops
from support.questions import drafted, plan_of, planned
from support.quick import answer, pick
from support.wrfout import Domain

GRID = Domain(shape=(9, 11))
LAND = GRID.places()[1] > 20


def write(path, sea=None, soil=1.0):
    surface = (
        {"LANDMASK": LAND, "TSK": 300 + sea * ~LAND, "SMOIS": np.where(LAND, 0.3 * soil, 1)} if sea is not None else {}
    )
    rain = {"RAINC": lambda hour, *_: hour, "RAINNC": 0}
    GRID.write(path, (0, 6, 12), T2=lambda hour, lat, _: 240 + lat + abs(hour - 6), U10=3, V10=4, **rain, **surface)


def treatments(question, catalog):
    plan = yaml.safe_load(drafted(question, catalog, "wrf output").text)
    treated = plan["steps"]["lowest_pressure_change"][1]["select"]["experiment"]
    assert set(plan["data"]["runs"]["wrfout"]["experiment"]) == {"control", *treated}
    return treated


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    root = tmp_path_factory.mktemp("measured")
    runs = {"control": (0,), "one": (2,), "sea-plus-4K": (-1,), "three": (0, 0.5), "both": (3, 2)}
    for name, treatment in runs.items():
        write(root / f"{name}.nc", *treatment)
    return Catalog.scan([root])


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    root = tmp_path_factory.mktemp("named")
    for name in ("control", "sea-plus-2K", "sst-3K", "soil_dry", "other"):
        write(root / f"{name}.nc")
    return Catalog.scan([root])


@pytest.mark.parametrize(
    ("treatment", "by_fields", "by_name"),
    [
        ("a 2 K warmer sea", "one", "sea-plus-2K"),
        ("a warmer sea", "one", "sea-plus-2K"),
        ("a 1 K cooler sea", "sea-plus-4K", None),
        ("a cooler sea", "sea-plus-4K", None),
        ("a 2 K cooler sea", None, None),
        ("a 4 K warmer sea", None, None),
        ("a 3 K warmer sea", None, None),
        ("drier soil", "three", "soil_dry"),
        ("halving the soil moisture", "three", None),
        ("30% less soil moisture", None, None),
        ("doubling the soil moisture", None, None),
        ("a warmer sea and drier soil", None, None),
    ],
)
def test_a_treatment_is_confirmed_by_the_fields_or_else_the_name(measured, named, treatment, by_fields, by_name):
    question = f"Does {treatment} deepen this storm?"
    for catalog, expected in ((measured, by_fields), (named, by_name)):
        if expected:
            assert treatments(question, catalog) == [expected]
        else:
            with pytest.raises(Declined, match=r"No experiment can be confirmed.*relative to control"):
                planned(question, catalog)


def test_a_name_that_reads_like_a_treatment_can_be_asked_for(named):
    assert treatments("Compare the storm in sst-3K relative to control", named) == ["sst-3K"]


def test_runs_are_compared_with_the_control_that_a_question_names(measured):
    question = "Compare the storm in one and three with the control"
    assert treatments(question, measured) == ["one", "three"]
    for name in ("one", "three"):
        write(f"{name}.nc")
    with pytest.raises(Declined, match="Say which runs to compare"):
        planned(question, Catalog.scan([Path.cwd()]))


def test_a_named_experiment_must_have_the_treatment(measured):
    with pytest.raises(Declined, match="three has 50% drier soil"):
        planned("Does a warmer sea deepen the storm in one and three relative to control?", measured)


@pytest.mark.parametrize(
    ("question", "step", "mark", "first"),
    [
        ("Map the minimum 2 m temperature, and mark its minimum.", "time_min", "min", "lowest"),
        ("Map the minimum 2 m temperature, and mark its maximum.", "time_min", "max", "lowest"),
        ("Map the maximum 2 m temperature", "time_max", "max", "highest"),
        ("Map the mean 2 m temperature", "time_mean", "max", "mean"),
        ("Map the 2 m temperature with its minimum marked", {"snapshot": {"time": "last"}}, "min", "lowest"),
        ("What is the lowest 2 m temperature?", {"snapshot": {"time": "last"}}, "min", "lowest"),
        ("Map the lowest 2 m temperature at 06:00", {"from": "field"}, "min", "lowest"),
    ],
)
def test_a_statistic_and_a_mark_change_the_map(named, question, step, mark, first):
    filled = planned(question, named)
    plan = yaml.safe_load(filled.text)
    *_, before, drawn = plan["figures"]["field_map"]
    assert (before, drawn["map"]["mark"], plan["answer"][0]) == (step, mark, first)
    check_plan(filled.text, named)


def test_the_minimum_over_time_is_a_field():
    run = GRID.run((0, 6, 12), T2=lambda hour, lat, _: 240 + lat + abs(hour - 6))
    assert ops.time_min(ops.getvar(run, name="T2")).values == pytest.approx(240 + GRID.places()[0], abs=1e-3)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Map the minimum and maximum temperature", "one of the minimum"),
        ("Map the temperature, and mark its maximum and minimum", "one mark"),
        ("Map the mean temperature at 06:00", "no mean to map"),
        ("Map the temperature at each time", "shows one time"),
        ("Plot a time series of the temperature at 06:00", "not both"),
        ("Map the temperature from 06:00", "span of time"),
        ("Map the temperature from the start", "span of time"),
        ("Map the temperature by month", "month"),
        ("Map the extreme temperature", '"highest" or "lowest"'),
        ("What is the temperature in the eye?", "eye"),
        ("What is the temperature at the centre?", "centre"),
        ("What is the temperature ahead of the squall line?", "ahead"),
        ("What is the northward wind?", '"northward"'),
        ("Map the mean precipitation", "not of a mean"),
        ("Map the precipitation, and mark its minimum", '"mark its minimum"'),
        ("Map the divergence, and mark the strongest divergence", "strongest divergence"),
        ("Where is the divergence strongest?", "strongest divergence"),
    ],
)
def test_a_word_that_cannot_change_the_plan_is_declined(named, question, said):
    with pytest.raises(Declined, match=said):
        planned(question, named)


@pytest.mark.usefixtures("blank_figures")
def test_precipitation_at_a_time_is_the_total_until_then():
    Path("data").mkdir()
    write("data/control.nc")
    assert pick(answer("Map the storm's precipitation at 06:00 on September 1.", "data"), "most_rain")["value"] == 6


@pytest.mark.parametrize("more", ["", "after a spin-up of 0 h"])
def test_the_squall_recipe_leaves_out_the_fluxes_at_the_start(named, more):
    steps = yaml.safe_load(drafted(f"Summarise the squall line in control {more}", named, "wrf output").text)["steps"]
    assert steps["latent_heat"][0] == steps["sensible_heat"][0] == {"from": "analysed"}
    said = notes.start()
    run = ops.trim(GRID.run((0, 6, 12), LH=lambda hour, *_: 100 * (hour > 0)), **steps["analysed"][1]["trim"])
    assert (ops.getvar(run, name="LH") == 100).all() and not said


def test_a_change_between_two_times_says_which_is_subtracted(named):
    plan = plan_of("How did the 2 m temperature change between the first and the last time in control?", named)
    assert plan["findings"]["difference"] == "The later time minus the earlier time"
    assert {"snapshot": {"time": "last"}} in plan["steps"]["first_field"]
