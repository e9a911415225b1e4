"""Namelists are imported and written back with the same meaning."""

import re
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import f90nml
import numpy as np
import pytest

from earthmake.config import yamlfile
from earthmake.runtime.core.errors import Declined
from earthmake.wrf.commands.namelists import imported_source
from earthmake.wrf.plan.importing import import_namelists
from earthmake.wrf.plan.namelists import derive, whole_seconds, written
from earthmake.wrf.plan.schema import Experiment

PAIRS = (
    "matthew-mercator texas-3-domains sydney-urban new-mexico-hrrr new-zealand-4-domains sao-paulo sandy-nest "
    "antalya-ratio-5 east-africa-mercator arctic-polar-chem cyclone-lat-lon"
).split()
DATES = r"(start|end)_(date|year|month|day|hour|minute|second)|run_\w+|history_interval\w*"


def entries(*namelists):
    return {(g, name): value for one in namelists for g, group in one.items() for name, value in group.items()}


def run_period(found):
    def first(name):
        return int(np.atleast_1d(found.get(("time_control", name), 0))[0])

    start, end = (
        datetime(*(first(f"{e}_{u}") for u in "year month day hour minute".split())) for e in ("start", "end")
    )
    length = timedelta(first("run_days"), hours=first("run_hours"), minutes=first("run_minutes"))
    output = first("history_interval") + first("history_interval_m") + 60 * first("history_interval_h")
    return start, start + length if length else end, output


@pytest.mark.parametrize("pair", PAIRS)
def test_written_back_with_the_same_meaning(shared, pair):
    folder = shared / "wrf" / "namelists" / pair
    experiment = Experiment(**yamlfile.parse(imported_source(folder)).data["data"]["runs"]["wrf"])
    groups = derive(experiment, whole_seconds(experiment.interval)).groups
    after = entries(*(f90nml.reads(written(groups, wps)) for wps in (True, False)))
    before = entries(*(f90nml.read(folder / name) for name in ("namelist.wps", "namelist.input")))
    count = before["domains", "max_dom"]
    assert run_period(after) == run_period(before)
    for key, value in before.items():
        if re.fullmatch(DATES, key[1]) or after.get(key) == value:
            continue
        old, new = np.atleast_1d(value)[:count], np.atleast_1d(after.get(key, np.nan))
        if key not in after:  # WRF's own value
            assert (old == {"time_step_fract_num": 0, "time_step_fract_den": 1}.get(key[1], -1)).all(), key
        else:
            own = slice(key[1] == "parent_id", len(old))  # the outer domain has no parent
            assert new[own] == pytest.approx(old[own], rel=1e-4), key
    added = {name for _, name in after.keys() - before.keys() if not re.fullmatch(DATES, name)}
    assert added <= {"parent_id", "parent_grid_ratio", "i_parent_start", "j_parent_start", "truelat2", "stand_lon"}


@pytest.fixture
def edited(shared):
    def edit(name, old, new):
        for file in ("namelist.wps", "namelist.input"):
            shutil.copyfile(shared / "wrf" / "alps" / file, file)
        text, count = re.subn(old, new, Path(name).read_text(), count=1)
        assert count
        Path(name).write_text(text)
        return import_namelists(Path())

    return edit


def test_disagreements_are_said(edited):
    said = edited("namelist.wps", r"e_sn += 31, 31", "e_sn = 31, 34").conflicts["domains"]
    assert said == ["e_sn is 31, 34 in namelist.wps and 31, 31 in namelist.input."]
    assert (
        "6000, 2000 m by namelist.wps" in edited("namelist.input", "6000, 2000", "6000, 3000").conflicts["domains"][0]
    )
    shorter = edited("namelist.input", "&time_control", "&time_control\n run_hours = 3,")
    assert shorter.entries["period"] == "2014-01-26T00/2014-01-26T03"
    assert "namelist.wps covers 2014-01-26T00/2014-01-26T06" in shorter.resolved["period"][-1]
    assert "starts later" in edited("namelist.input", r"start_hour += 0, 0", "start_hour = 0, 3").conflicts["period"][0]


def test_fortrans_other_spellings_mean_the_same(edited):
    plain = edited("namelist.input", "&physics", "&physics").entries
    for spelling in ("MP_PHYSICS = 2*6", "mp_physics(1) = 6, mp_physics(2) = 6 ! WSM6"):
        assert edited("namelist.input", r"mp_physics += 6, 6,", spelling).entries == plain


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (r"time_step += 36,", "", "lack time_step in &domains"),
        (r"start_month += 1, 1", "start_month = 13, 13", "month must be in"),
        (r"e_we += 31, 31", "e_we = 31", "lack e_we in &domains for d02"),
        ("e_we ", "e%we ", "e is a complex number or has parts"),
        ("e_we ", "max_dom = 99999999\n e_we ", "max_dom must be from 1 to 21"),
        (r"e_we += 31, 31", "e_we = 99999999*31", "repeat count"),
        ("&dynamics", "&physics", "the group &physics twice"),
        (r"/\s*\Z", "", "not a Fortran namelist"),
    ],
)
def test_broken_namelists_are_refused(edited, old, new, cause):
    with pytest.raises(Declined, match=cause):
        edited("namelist.input", old, new)
