import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from earthmake.commands.compile import compile_plan
from support.fields import write_run

ONE_YEAR = {"years": (2000, 2000)}
COARSE = {"lat": np.arange(-85, 90, 10), "lon": np.arange(5, 360, 10), **ONE_YEAR}


def test_regridding_and_an_ar6_region_in_the_real_environment(tmp_path):
    write_run("data", lambda year, month, lat, lon: np.where((lat > 40) & (lon < 50), 280.0, 300.0), **COARSE)
    Path("plan.yaml").write_text(
        "format: 1\nquestion: Q\ndata: {t: {variable: tas}}\nfindings: [mean]\n"
        "steps: {mean: [from: t, regrid: {to: 2 deg}, select: {region: {name: EEU, surface: land}}, area_mean, "
        "time_mean]}\n"
    )
    compile_plan(Path("plan.yaml"), tmp_path / "b", [tmp_path / "data"])
    subprocess.run([sys.executable, "-m", "earthmake", "run", "b"], check=True)
    # Eastern Europe spans 40 to 60 E, so half of it is cold. The White and Caspian seas take a little.
    assert json.loads(Path("b/results/findings.json").read_text())[0]["value"] == pytest.approx(290, abs=0.4)
