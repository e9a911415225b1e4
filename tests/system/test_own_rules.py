"""A user's own rules in a bundle, as docs/how-to/own-rules.md shows them."""

import re
from pathlib import Path

import pandas as pd
import pytest

from support.fields import write_run
from support.folders import TESTS
from support.real import earthmake, snakemake

RULES, SCRIPT = re.findall(r"```python\n(.*?)```", (TESTS.parent / "docs/how-to/own-rules.md").read_text("utf-8"), re.S)
PLAN = """
format: 1
question: A test
data:
  tas: {variable: tas, experiment: historical}
steps:
  yearly: [{from: tas}, area_mean, annual_mean]
  anomalies: [{from: yearly}, {anomaly: {baseline: 2000/2000}}]
  mean: [{from: anomalies}, time_mean]
findings: [mean]
"""


def last_anomaly(bundle):
    return pd.read_csv(f"{bundle}/results/anomalies.csv")["tas"].iloc[-1]


def test_an_own_rule_runs_survives_an_edit_and_is_passed_on():
    write_run(Path("data"), lambda year, month, lat, lon: 280.0 + year - 2000)
    Path("plan.yaml").write_text(PLAN)
    earthmake("compile", "plan.yaml", "--out", "bundle", "--data", "data")
    Path("bundle/rules/table.smk").write_text(RULES)
    Path("bundle/own").mkdir()
    Path("bundle/own/table.py").write_text(SCRIPT)
    assert snakemake("bundle").returncode == 0
    assert last_anomaly("bundle") == pytest.approx(9)

    Path("bundle/plan.yaml").write_text(PLAN.replace("2000/2000", "2004/2004"))
    earthmake("run", "bundle")
    assert last_anomaly("bundle") == pytest.approx(5)
    assert re.search(r"rules/table\.smk.*own rules", earthmake("review", "bundle").stdout)

    earthmake("export", "bundle", "--out", "bundle.zip")
    earthmake("unpack", "bundle.zip", "--out", "copy", "--data", "data")
    assert Path("copy/rules/table.smk").read_text() == RULES
    assert last_anomaly("copy") == pytest.approx(5)
    assert "rules/table.smk" in earthmake("verify", "copy").stdout

    Path("copy/rules/table.smk").write_text(RULES + "# edited\n")
    said = earthmake("verify", "copy", "--reduced", status=1).stdout
    assert "rules/table.smk is not as it was" in said
    assert said.endswith("earthmake record copy\n")
