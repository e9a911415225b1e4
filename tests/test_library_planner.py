"""The planner with no model accounts for every word."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earthmake.catalog import Catalog
from earthmake.config import yamlfile
from earthmake.library import plan_from_library, planner
from earthmake.library.lexicon import vocabulary, words
from earthmake.library.recipe import recipes
from earthmake.library.shelves import Shelf
from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.quick import answer, pick

TELLING = (
    "not no never only if when unless except without before after until since more less most least warmer than "
    "above below maximum minimum median daily monthly night land ocean twice half first last 3 1990 -5 % < "
    "winter JJA March Arctic tropics precipitation ssp585 trend map anomaly El Niño volcanic banana"
).split()


def warming(rate):
    """`rate` K a decade, and twice that in the northern summer."""
    return lambda year, month, lat, lon: 280 + rate * (year - 1990) / 10 * (1 + ((month > 5) & (month < 9) & (lat > 0)))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    for dataset, rate in {"ONE-1.5": 0.1, "TWO-LR": 0.3, "TWO-LR-X": 0.8}.items():
        write_run(root, warming(rate), dataset, years=(1979, 2014))
    return root


@pytest.fixture(scope="module")
def catalog(data):
    return Catalog.scan([data])


def canonical(name):
    return recipes()[name].canonical(recipes()[name].examples())


@pytest.fixture(scope="module")
def any_names(catalog):
    """A shelf whose data have the names in the recipes' examples."""
    records = list(catalog.records)
    for recipe in recipes().values():
        for slot in recipe.slots.values():
            if slot.type in ("dataset", "experiment") and slot.example not in (None, ["observations"]):
                for name in slot.example if isinstance(slot.example, list) else [slot.example]:
                    observed = {"experiment": "", "member": ""} if slot.role == "reference" else {}
                    records.append(records[0]._replace(**observed | {slot.type: name}))
    return Shelf(Catalog(catalog.roots, [*records, records[0]._replace(variable="ts")]))


def read(question, shelf):
    """The recipe and the values of each case, or None if the question is declined."""
    found = planner.understand(shelf.read(question), shelf)
    return found and [(fit.recipe.name, fit.values) for fit in found.fits]


@pytest.mark.parametrize("name", recipes())
def test_canonical_sentence_reads_back_as_itself(name, any_names):
    ((recipe, values),) = read(canonical(name), any_names)
    assert recipe == name
    assert {k: v for k, v in recipes()[name].examples().items() if v}.items() <= values.items()
    assert recipes()[name].canonical(values) == canonical(name)
    assert yamlfile.parse(recipes()[name].example_plan()).data["findings"]


@settings(max_examples=400)
@given(st.sampled_from(sorted(recipes())), st.sampled_from(TELLING), st.integers(0, 30))
def test_an_inserted_word_changes_the_plan_or_is_declined(any_names, name, word, place):
    sentence = canonical(name).rstrip("?.").split()
    place %= len(sentence) + 1
    question = " ".join([*sentence[:place], word, *sentence[place:]])
    original = read(canonical(name), any_names)
    if read(question, any_names) == original:
        # Only a word that repeats what the sentence or its recipe already says may leave the plan as it is.
        said, changed, alone = any_names.read(canonical(name)), any_names.read(question), any_names.lexicon.read(word)
        meant = said.cues.union(recipes()[name].allows, *recipes()[name].needs)
        gained = changed.cues - said.cues  # "the" and "most" make a cue together
        assert (
            word.lower() in words(canonical(name)) or gained or not alone.unread or word in ("than", "above", "without")
        )
        assert gained <= meant
        for token in alone.tokens:
            options = token.value if isinstance(token.value, tuple) else [token.value]
            assert (
                token in said.tokens
                or token.type in ("method", "time_step")
                or set(options) & set(map(str, original[0][1].values()))
            )


def test_no_telling_word_is_filler():
    assert not {word.lower() for word in TELLING} & set(vocabulary()["filler"])


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the temperature trend in the southern hemisphere in 1979-2014 in ONE-1.5?", {"ONE-1.5": 0.1}),
        ("how fast did two-lr warm in JJA north of 30N between 1990 and 2010", {"TWO-LR": 0.6}),
        ("Summer warming rate, 0-90°N, 1980–2010, TWO-LR and TWO-LR-X", {"TWO-LR": 0.6, "TWO-LR-X": 1.6}),
        ("Summer warming rate in the southern hemisphere since 1985 without TWO-LR-X", {"ONE-1.5": 0.1, "TWO-LR": 0.3}),
        ("July tas trends from 1979 to 2014 in the northern hemisphere except ONE-1.5 and TWO-LR", {"TWO-LR-X": 1.6}),
    ],
)
def test_wordings(data, question, expected):
    found = {f["labels"]["dataset"]: f["value"] for f in answer(question, data) if f["name"] == "trend"}
    assert found == pytest.approx(expected, abs=1e-6)


def test_two_periods_are_told_apart(data):
    for question in (
        "How much did the southern hemisphere warm from 1980-1989 to 2000-2009 in TWO-LR?",
        "Relative to the 1980s, what is the SH temperature change in 2000-2009 in TWO-LR?",
    ):
        assert pick(answer(question, data), "change")["value"] == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Temperature trend in 1979-2014 only in La Niña years", "only"),
        ("Temperature trend in 1979-2014 in TWO-LRR", "did you mean TWO-LR"),
        ("Temperature trend in 1979-2014 in TWO-LR-Y", "TWO-LR-Y"),
        ("Precipitation trend in 1979-2014", "Choices: tas"),
        ("Temperature trend in 1901-2015", "nearest period is 1979/2014"),
        ("Temperature trend at 500 hPa in 1979-2014", "500 hPa|Unknown variable 'ta'"),
        ("Temperature trend in DJF, MAM and JJA", "one season"),
        ("Temperature trend in 2014-1979", "ends before it starts"),
        ("What is the best pizza in Naples?", "pizza"),
        ("Warming in 1990-1999 relative to 1990-1999", "zero by construction"),
        ("What is the ECS in winter?", 'cannot use the season "winter"'),
        ("How much will it warm under each scenario?", "needs an SSP scenario.*only in historical"),
    ],
)
def test_refusals_name_the_cause(data, question, said):
    with pytest.raises(Declined, match=said):
        answer(question, data)


@pytest.mark.parametrize(
    ("question", "recipe", "values"),
    [
        ("What is the mean temperature in 2005-2014 relative to 1980-1989?", "change", {"baseline": "1980/1989"}),
        ("Which model warms the least since 1979?", "trend", {"period": "1979/"}),
        ("How much will it warm by 2030 under SSP2-4.5?", "projection", {"period": "2021/2040"}),
        ("What is the trend of the Nino 3.4 index since 1950?", "trend", {"variable": "nino34"}),
        ("What is the land surface temperature trend?", "trend", {"variable": "ts", "region": {"surface": "land"}}),
    ],
)
def test_what_a_question_implies(any_names, question, recipe, values):
    ((name, found),) = read(question, any_names)
    assert name == recipe
    assert values.items() <= found.items()


@pytest.mark.parametrize(
    "question",
    ["Show the odd JJA profile in Australia", "What is the odd ECS under abrupt-4xCO2?", "Odd Niño 3.4 index trend"],
)
def test_suggestions_are_understood(catalog, question):
    with pytest.raises(Declined) as refusal:
        plan_from_library(question, catalog)
    offered = [line.strip(' "') for line in str(refusal.value).splitlines() if line.startswith('  "')]
    assert len(offered) == 3
    assert len({read(sentence, Shelf(catalog))[0][0] for sentence in offered}) == 3


def test_anomalies_give_no_mean_bias(shared):
    catalog = Catalog.scan([shared / "scenarios" / "MIROC6", *shared.glob("observations/HadCRUT*")])
    with pytest.raises(Declined, match="HadCRUT5 holds anomalies"):
        plan_from_library("What is the temperature bias of MIROC6 against HadCRUT5 in 1981-2010?", catalog)
    assert "rmse" in plan_from_library("How well does MIROC6 match HadCRUT5 temperature in 1981-2010?", catalog).text
