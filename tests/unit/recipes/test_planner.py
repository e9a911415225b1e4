"""The planner accounts for every word, and a refusal says what can be asked instead."""

import re
from functools import cache

import pytest
import yaml
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from earthmake.catalog import Catalog
from earthmake.questions.lexicon import topics
from earthmake.recipes.declare import recipes
from earthmake.recipes.planner import Planner, example_plans, plan_question
from earthmake.runtime.core.errors import Declined
from support.fields import write_field, write_run
from support.questions import computed

SAMPLE = Planner(topics()["climate"], topics()["climate"].sample())
RECIPES = [recipe for recipe in recipes("climate") if recipe.name != "constraint_from_table"]  # the sample has no table

# Content words. Each has what a plan must hold for the word to be true of it, or None if it is true of none.
CONTENT = dict.fromkeys(
    "not no never only if unless except without before after until twice half 3 -5 < night daily banana emissions "
    "people crops sea strong weak coarse large decade median land winter March 1990 Sahel snowfall hail polar".split()
) | {
    "basin": "region: (?!global)",
    "region": "region: (?!global)|latitude",
    "box": "region: (?!global)|latitude",
    "level": "level|baseline|above|depth",
    "season": "season",
    "month": "month|climatology|lag",
    "scenario": "ssp",
    "projected": "ssp",
    "reanalysis": "observations|ERA5",
    "observed": "observations|ERA5",
    "ocean": "tos|thetao|msftmz",
    "precipitation": r"\bpr\b",
    "temperature": r"\b(tas|tos|thetao)\b",
    "global": "region: global",
    "tropics": "region: tropics",
    "ssp585": "ssp585",
    "aerosols": "hist-aer",
    "MIROC6": None,
    "map": r"\bmap\b|section",
    "trend": "trend|climate_sensitivity",
    "anomaly": "anomaly|change|trend|variability|eof",
    "percent": "explained_variance",
    "maximum": "_max|spectral_peak",
    "minimum": "_min",
    "monthly": "variable: ",  # the sample's data are monthly
    "spread": "ensemble_spread",
    "bias": "reference: |observed_",
    "detrended": "detrend|variability",
    "significant": "confidence|trend|change|correlation|composite|wavelet|constraint",
    "linear": "trend|climate_sensitivity|variability",
    "regridded": "regrid",
    "El Niño": "nino",
}


@pytest.fixture(scope="module")
def planner(tmp_path_factory):
    """Two models and one set of observations, as in the sample, but with files."""
    root, grid = tmp_path_factory.mktemp("archive"), {"lat": [-60, 0, 60], "lon": [60, 180, 300]}
    for variable, units in {"tas": "K", "pr": "mm/day", "tos": "K"}.items():
        options = {"variable": variable, "units": units, **grid}
        write_field(root / f"ERA5_{variable}.nc", constant, years=(1850, 2014), **options)
        for model in ("CESM2", "MIROC6"):
            write_run(root, constant, model, years=(1850, 2014), **options)
            write_run(root, constant, model, experiment="ssp585", years=(2015, 2100), **options)
    return Planner(topics()["climate"], Catalog.scan([root]))


def constant(year, month, lat, lon):
    return 280 + 0 * lat * lon


def plan_or_none(question, planner):
    try:
        return computed(yaml.load(planner.plan(question).text, yaml.CSafeLoader))
    except Declined:
        return None


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.name)
def test_each_recipe_takes_its_example(recipe):
    assert SAMPLE.plan(recipe.example).recipe == recipe.name


@pytest.fixture(scope="module")
def original_of(planner):
    """The planner that takes a recipe's example, and its plan."""

    @cache
    def find(recipe):
        on_files = plan_or_none(recipe.example, planner)
        return (planner, on_files) if on_files else (SAMPLE, plan_or_none(recipe.example, SAMPLE))

    return find


@settings(max_examples=60)
@given(st.sampled_from(RECIPES), st.sampled_from(sorted(CONTENT)), st.integers(0, 30))
def test_an_added_word_changes_the_plan_or_is_true_of_it_or_is_declined(original_of, recipe, word, place):
    sentence = recipe.example.rstrip("?.").split()
    place %= len(sentence) + 1
    question = " ".join([*sentence[:place], word, *sentence[place:]])
    assume(not question.startswith(("How large", "How strong")))  # these only ask
    planner, original = original_of(recipe)
    if plan_or_none(question, planner) == original:
        assert CONTENT[word]
        computation = {name: original.get(name) for name in ("data", "steps", "figures")}
        assert re.search(CONTENT[word], yaml.safe_dump(computation))


def test_a_model_is_shown_the_plans_of_the_nearest_recipes():
    first, second = example_plans("Is there a trend in the Hurst exponent?", 2, Catalog({}))
    assert "trend" in yaml.safe_load(first)["findings"]
    assert yaml.safe_load(second)["question"] != yaml.safe_load(first)["question"]


@pytest.fixture(scope="module")
def rain(tmp_path_factory):
    root = tmp_path_factory.mktemp("rain")
    write_run(root, lambda y, m, lat, lon: 3 + 0 * lat * lon, "ONE", variable="pr", units="mm/day", years=(1990, 2009))
    return Catalog.scan([root])


def offered(question, catalog):
    with pytest.raises(Declined) as refusal:
        plan_question(question, catalog)
    message = str(refusal.value)
    return message, [line.strip(' "') for line in message.splitlines() if line.startswith('  "')]


def test_a_suggestion_keeps_all_that_was_understood_and_names_what_it_drops(rain):
    message, questions = offered("What is the trend of JJA rain in the tropics on weekends in 1990-2009?", rain)
    assert questions == ["What is the trend of JJA rain in the tropics in 1990-2009?"]
    assert 'Without "weekends"' in message


def test_other_suggestions_are_marked_as_such_and_fit_the_data(rain):
    message, questions = offered("What is the odd trend of temperature?", rain)
    assert "other questions" in message
    assert len({plan_question(question, rain)[0].recipe for question in questions}) == 3
