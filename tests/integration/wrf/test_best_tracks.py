"""Best tracks against their published values."""

from pathlib import Path

import pytest

from earthmake.catalog import Catalog
from earthmake.recipes.planner import plan_question
from earthmake.runtime.core.errors import Declined
from earthmake.wrf.runtime.readers.track_formats import read_fixes
from support.quick import findings_of, pick

HURDAT2 = """\
AL012005,             ARLENE,      2,
20050608, 1800,  , TD, 16.9N,  84.0W,  25, 1004,
20050609, 0000,  , EX, 17.4N,  83.9W,  30, -999,
"""
IBTRACS = """\
SID,SEASON,BASIN,NAME,ISO_TIME,NATURE,LAT,LON,WMO_WIND,WMO_PRES,TRACK_TYPE,USA_STATUS,USA_WIND,USA_PRES
 ,Year, , , , ,degrees_north,degrees_east,kts,mb, , ,kts,mb
2005160N17276,2005,NA,ARLENE,2005-06-08 18:00:00,TS,16.9,-84.0,20,1004,main,TD,25,1004
2005160N17276,2005,NA,ARLENE,2005-06-09 00:00:00,ET,17.4,276.1, , ,main, ,30," "
2005160N17277,2005,NA,ARLENE,2005-06-09 00:00:00,TS,17.0,-83.0,30,1003,spur-merge,TD,30,1003
"""
ATCF = """\
AL, 01, 2005060818,   , BEST,   0, 169N,  840W,  25, 1004, TD,  34
AL, 01, 2005060818,   , BEST,   0, 169N,  840W,  25, 1004, TD,  50
AL, 01, 2005060818, 03, OFCL,  12, 180N,  850W,  45,    0, TS,  34
AL, 01, 2005060900,   , BEST,   0, 174N,  839W,  30,    0, EX,   0
"""


@pytest.fixture(scope="module")
def tracks(shared):
    return Catalog.scan([shared / "tracks"])


def numbers_of(question, catalog):
    plan = plan_question(question, catalog)[0].text.partition("\nfigures:")[0]
    return findings_of(plan, *catalog.roots.values())


@pytest.mark.parametrize("text", [HURDAT2, IBTRACS, ATCF, ATCF.replace(",", ";").replace("\n", "\r\n")])
def test_each_format_gives_the_same_fixes(text):
    Path("track.txt").write_text(text)
    fixes = read_fixes(Path("track.txt").absolute())[1]
    assert fixes[["season", "lat", "lon", "wind", "pressure", "tropical"]].fillna(0).values.tolist() == [
        [2005, 16.9, -84.0, 25, 1004, 1],
        [2005, 17.4, -83.9, 30, 0, 0],
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HURDAT2.replace("  2,", "  3,"), "cut short"),
        (ATCF + "AL, 01, 20050609", "Line 5"),
        (ATCF.replace("1004", "104"), "hPa"),
    ],
)
def test_a_damaged_file_is_named(text, cause):
    Path("track.txt").write_text(text)
    with pytest.raises(Declined, match=f"track.txt.*{cause}"):
        plan_question("What was the peak intensity?", Catalog.scan([Path("track.txt")]))


@pytest.mark.parametrize("storm", ["Katrina", "Katrina in ATCF", "2005236N23285"])
def test_katrinas_peak_is_the_same_in_three_formats(storm, tracks):
    found = numbers_of(f"What was the peak intensity of {storm}?", tracks)
    for name, value in {"peak_wind": 150, "lowest_pressure": 902}.items():
        peak = pick(found, name)
        assert (peak["value"], peak["at_time"], peak["at_lat"], peak["at_lon"]) == (
            value,
            "2005-08-28T18:00",
            26.3,
            -88.6,
        )


def test_florences_peak(tracks):
    found = numbers_of("How strong was Hurricane Florence?", tracks)
    assert (pick(found, "peak_wind")["value"], pick(found, "lowest_pressure")["value"]) == (130, 937)


def test_katrinas_largest_change_in_a_day_ends_at_its_peak(tracks):
    found = numbers_of("What was Katrina's largest intensification in 24 h?", tracks)
    assert [(each["value"], each["at_time"]) for each in found] == [(50, "2005-08-28T18:00"), (-46, "2005-08-28T18:00")]


def test_the_season_of_2005(tracks):
    found = numbers_of("What was the ACE of the 2005 season?", tracks)
    assert pick(found, "ace")["value"] == pytest.approx(250.1, abs=0.05)
    assert [pick(found, name)["value"] for name in ("named_storms", "hurricanes", "major_hurricanes")] == [28, 15, 7]
    assert pick(found, "storm_ace", track="Katrina 2005")["value"] == pytest.approx(20.0, abs=0.05)


def test_the_netcdf_file_of_ibtracs_has_names(tracks):
    assert pick(numbers_of("What was Imogen's peak?", tracks), "peak_wind")["labels"]["basin"] == "South Pacific"


def test_the_simulated_katrina_against_its_best_track(shared):
    plan = """
data:
  runs: {wrfout: all}
  best: {best_track: {storm: Katrina, quantity: pressure}}
  winds: {best_track: {storm: Katrina}}
steps:
  lowest: [from: runs, getvar: {name: PSFC}, convert: {to: hPa}, area_min]
  pressure: [from: lowest, observed_track: {best: best, match: []}]
  wind: [from: lowest, observed_track: {best: winds, match: []}, convert: {to: m s-1}]
  error: [from: lowest, subtract: {other: pressure, match: []}]
  distance: [from: lowest, track_deviation: {other: pressure, match: [], component: distance}]
  strongest: [from: runs, getvar: {name: wspd10}, area_max]
findings: [error, distance, wind, strongest]
"""
    found = findings_of(plan, shared / "wrf/katrina/ci_test_file.nc", shared / "tracks/bal122005.dat")
    for name, value in {"error": 37.4, "distance": 22, "wind": 77.2, "strongest": 44.9}.items():
        assert pick(found, name, time="2005-08-28T18:00")["value"] == pytest.approx(value, abs=0.5)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("What was the ACE of the 2005 season according to ATCF?", "only part of"),
        ("What was the ACE of 1995?", "does not say when a storm was tropical"),
        ("What was Harvey's peak intensity in 2017?", "no Harvey in 2017"),
        ("What was Katrina's highest pressure?", "Its weakening"),
        ("What was the largest drop in Katrina's wind in 24 h?", "Its weakening"),
        ("What was the largest increase in Katrina's pressure?", "Its weakening"),
    ],
)
def test_what_the_tracks_cannot_tell_is_declined(question, cause, tracks):
    with pytest.raises(Declined, match=cause):
        plan_question(question, tracks)
