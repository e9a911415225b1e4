"""Steps become a plan, and a part of the query that a recipe does not read is declined."""

import pytest

from earthmake.catalog import Catalog
from earthmake.recipes import PlanBuilder, Query, recipe
from earthmake.recipes.fitting import Unused, fit


@recipe("peak", example="What is the peak?", true_of="highest")
def peak(query, plan):
    """Find the highest value of a region."""
    values = plan.step("values", plan.source("runs", {"variable": "tas"}).select(region=query.region).area_mean())
    plan.step("unused", values.trend(per=None))
    plan.finding("peak", values.time_max(), "peak of {variable}")


def written(terms, **fields):
    query = Query(frozenset(terms.split()), **fields)
    return fit(query, [peak], {"weighted": ["area_mean"], "linear": ["trend"]}, Catalog({})).plan.build("?", [])


def test_only_what_a_finding_needs_is_written():
    plan = written("peak", region={"lat": [0.0, 30.5]})
    assert plan.steps == {
        "values": [{"from": "runs"}, {"select": {"region": {"lat": [0, 30.5]}, "cells": "share"}}, "area_mean"],
        "peak": [{"from": "values"}, "time_max"],
    }
    assert plan.findings == {"peak": "Peak of {variable}"}


def test_a_term_that_is_true_of_the_plan_need_not_be_read():
    assert written("peak highest weighted") == written("peak")


@pytest.mark.parametrize(
    ("terms", "fields", "said"),
    [
        ("peak map", {}, '"map"'),
        ("peak linear", {}, '"linear"'),
        ("peak", {"season": "JJA"}, "the season"),
        ("peak", {"region": "arctic", "details": {"second region": ("tropics",)}}, "a second region"),
    ],
)
def test_any_other_part_is_declined(terms, fields, said):
    with pytest.raises(Unused, match=said):
        written(terms, **fields)


def test_a_second_input_needs_a_name():
    runs = PlanBuilder(Query(), Catalog({})).source("runs", {"variable": "tas"})
    with pytest.raises(ValueError, match="needs a name"):
        runs.subtract(other=runs.time_mean())
