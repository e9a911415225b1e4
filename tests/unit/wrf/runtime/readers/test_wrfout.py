import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
from earthmake.wrf.runtime.readers import wrfout
from support import ops
from support.wrfout import Domain

GRID = Domain(shape=(5, 6))


def temperatures(paths):
    return ops.area_mean(ops.getvar(wrfout.load(paths, False), name="T2")).values


@pytest.mark.parametrize("lazy", [False, True])
def test_a_restart_time_counts_once_whatever_the_order_of_files(lazy):
    paths = [GRID.write(f"part{hours[0]}", hours, T2=lambda hour, *_: 280 + hour) for hours in ([6, 12], [0, 3, 6])]
    series = ops.area_mean(ops.getvar(wrfout.load(paths, lazy), name="T2"))
    assert series.values == pytest.approx([280, 283, 286, 292])
    assert float(ops.time_mean(series)) == pytest.approx(286)  # of a straight line, though the steps are uneven


def test_files_of_two_runs_are_declined():
    paths = [GRID.write("a", [0]), GRID.write("b", [6], attrs={"SIMULATION_START_DATE": "2020-09-01_06:00:00"})]
    with pytest.raises(Declined, match="its start differs"):
        wrfout.load(paths, False)


def test_the_checker_and_the_job_see_one_kind():
    kind = kind_of(GRID.run([0, 12, 23]))
    assert str(kind.period) == "2020-09-01T00:00/2020-09-01T23:00"
    assert kind == wrfout.output_kind(kind.period, kind.grid)


def test_files_that_disagree_are_declined_unless_they_only_meet():
    first = GRID.write("a", [0, 3, 6], T2=280)
    assert temperatures([first, GRID.write("b", [6, 9], T2=290)]) == pytest.approx([280, 280, 280, 290])
    with pytest.raises(Declined, match="different fields for 2020-09-01 03:00"):
        temperatures([first, GRID.write("b", [3, 6, 9], T2=290)])


def test_a_run_made_again_from_a_restart_replaces_what_it_overlaps():
    crashed = GRID.write("a", [0, 3, 6, 9], T2=280, attrs={"START_DATE": "2020-09-01_00:00:00"})
    again = GRID.write("b", [3, 6, 9, 12], T2=290, attrs={"START_DATE": "2020-09-01_03:00:00"})
    assert temperatures([again, crashed]) == pytest.approx([280, 280, 290, 290, 290])
