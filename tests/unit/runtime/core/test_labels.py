import pytest

from earthmake.runtime.core.kinds import Kind
from earthmake.runtime.core.labels import fields_of
from earthmake.runtime.core.periods import Period
from earthmake.runtime.core.value import Item
from earthmake.runtime.core.wording import display_name, fill

CHANGE = Kind(
    frozenset(),
    "K",
    "change of air temperature",
    difference=True,
    season="DJF",
    region="Arctic",
    period=Period.parse("2081/2100"),
    baseline=Period.parse("1995/2014"),
)


def title(text, *kinds):
    return fill(text, fields_of(Item({"experiment": "ssp585"}, kind) for kind in kinds))


def test_a_title_says_what_where_and_when():
    expected = "Change of air temperature (Arctic, SSP5-8.5, DJF, 2081-2100, relative to 1995-2014)"
    assert title("{name} {scope}", CHANGE) == expected


def test_what_is_true_of_only_some_items_goes_unsaid():
    other = CHANGE.but(name="precipitation", season="", region="", baseline=None)
    assert title("{name} {scope}", CHANGE, other) == "Change of air temperature and precipitation (SSP5-8.5, 2081-2100)"


@pytest.mark.parametrize(
    ("periods", "words"),
    [
        (["1998"], "1998"),
        (["1979-06/1980-05"], "1979-06 to 1980-05"),
        (["0001/0150"], "model years 1-150"),
        (["1979/2014", "1850/2014"], "1850-2014 and 1979-2014"),
        (["1979/2020", "1850/2014", "1900/2000"], "various periods within 1850-2020"),
    ],
)
def test_periods_in_words(periods, words):
    assert title("In {period}", *(CHANGE.but(period=Period.parse(period)) for period in periods)) == f"In {words}"


def test_other_braces_and_names_with_braces_stay_text():
    assert title("{0} {name.__class__} {name}", CHANGE.but(name="{period}")) == "{0} {name.__class__} {period}"


@pytest.mark.parametrize(
    ("label", "printed"),
    [
        ("ssp585", "SSP5-8.5"),
        ("esm-ssp534-over", "esm-SSP5-3.4-over"),
        ("rcp45", "RCP4.5"),
        ("Nino34", "Niño 3.4"),
        ("nino3_anomaly", "Niño 3 anomaly"),
        ("enso_data", "ENSO data"),
        ("hist-GHG", "hist-GHG"),
        ("CESM2-WACCM", "CESM2-WACCM"),
    ],
)
def test_keys_are_spelt_as_in_print(label, printed):
    assert display_name(label) == printed
