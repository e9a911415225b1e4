"""Those variants of the demo that differ only after the raw data are reduced, against its plain run."""

import json
import shutil
from pathlib import Path

from earthmake.commands.demo import QUESTION, sample_data

from .measure import EARTHMAKE, Row, timed


def against_the_plain_run(scratch: Path) -> list[Row]:
    data = scratch / "data"
    shutil.copytree(sample_data(), data)  # which no cache knows
    bundle = scratch / "bundle"
    timed([*EARTHMAKE, "ask", QUESTION, "--data", data, "--out", bundle, "--plan-only"], scratch)
    with (bundle / "plan.yaml").open("a") as plan:
        plan.write("choices: {yearly.select.cells: []}\n")  # another weighting of cells needs the raw data
    timed([*EARTHMAKE, "prepare", bundle], scratch)
    plain = timed([*EARTHMAKE, "run", bundle], scratch)
    varied = timed([*EARTHMAKE, "robustness", bundle], scratch)
    section = json.loads((bundle / "manifest.json").read_text())["robustness"]
    raw = sum(len(rule["sources"]) for rule in section["rules"].values())
    print(f"  The plain run: {plain}. {len(section['variants'])} variants: {varied}")
    return [
        Row("Robustness, against the plain run", varied.seconds / plain.seconds, 2),
        Row("Sources that its variants read again", raw, 0),
    ]
