"""Which runs are read for a period that some hold only in part."""

from pathlib import Path

from earthmake.catalog import Catalog
from earthmake.plan.sources.choice import choose_runs
from earthmake.plan.sources.query import Query


def chosen(files, **query):
    for dataset, member, years in files:
        Path(f"tas_Amon_{dataset}_historical_{member}i1p1f1_gn_{years}.nc").touch()
    runs, left_out = choose_runs(Query(variable="tas", period="1981/2010", **query), Catalog.scan([Path()]))
    return [(run.first.dataset, run.first.member[:2]) for run in runs], left_out


def test_a_member_without_gaps_is_preferred():
    files = [("A", "r1", "198101-199912"), ("A", "r1", "200101-201012"), ("A", "r2", "198101-201012")]
    assert chosen(files) == ([("A", "r2")], {})


def test_all_keeps_a_small_gap_and_leaves_out_a_large_one_unless_it_is_named():
    files = [("A", "r1", "198101-201012"), ("B", "r1", "198104-201012")]
    files += [("C", "r1", "198101-198512"), ("C", "r1", "200601-201012")]
    runs, left_out = chosen(files)
    assert runs == [("A", "r1"), ("B", "r1")]
    assert "gap in 1986/2005" in left_out["C"]
    assert chosen(files, dataset="C")[0] == [("C", "r1")]
