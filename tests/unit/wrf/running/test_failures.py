"""A failed job's logs name its cause."""

import pytest

from earthmake.wrf.running.failures import CAUSES, diagnose
from support.folders import ROOT

REAL_LOGS = {
    "cfl": "CFL",
    "time-step-too-large": "time step too large",
    "metgrid-levels": "metgrid levels",
    "soil-levels": "soil levels",
    "too-many-ranks": "too many ranks",
    "forcing-ends-early": "forcing not found",
    "boundary-ends-early": "boundaries end early",
    "outside-forcing": "outside the forcing",
    "p-top": "model top",
    "missing-geog": "missing static data",
    "wrong-vtable": "wrong Vtable",
    "wrong-vtable-era5": "forcing not found",
    "missing-vtable": "missing Vtable",
    "prefix-mismatch": "file prefix",
    "nest-size": "nest size",
    "pbl-surface-layer": "schemes that conflict",
    "namelist-typo": "namelist entry",
}


@pytest.mark.parametrize("failure", REAL_LOGS)
def test_real_logs_name_their_cause(shared, failure):
    assert diagnose(shared / "wrf" / "failures" / failure).name == REAL_LOGS[failure]


def test_the_manual_lists_every_cause():
    manual = (ROOT / "docs" / "how-to" / "wrf.md").read_text()
    assert [cause.name for cause in CAUSES if f"| {cause.name} |" not in manual] == []
