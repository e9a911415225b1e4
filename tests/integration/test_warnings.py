"""A warning stands on the findings that it concerns, and on no others."""

from pathlib import Path

from support.fields import write_run
from support.quick import findings_of, pick

PLAN = """
data:
  runs: {variable: tas, dataset: [A, B]}
  other: {variable: tas, dataset: C}
steps:
  checked:
    - from: runs
    - script:
        function: checked
        code: |
          def checked(data):
              from earthmake.runtime.core import notes

              if data.mean() > 290:
                  notes.warn("Its thermometer moved.")
              return data
  mean: [from: checked, area_mean, time_mean]
  other_mean: [from: other, area_mean, time_mean]
  ensemble: [from: mean, ensemble_mean: {over: dataset}]
  of_a: [from: mean, select: {dataset: A}]
  of_b: [from: mean, select: {dataset: B}]
  against_a: [from: other_mean, subtract: {other: of_a, match: []}]
  against_b: [from: other_mean, subtract: {other: of_b, match: []}]
findings: [mean, other_mean, ensemble, against_a, against_b]
"""


def test_a_warning_follows_its_item_through_means_and_differences():
    for dataset, kelvin in {"A": 280, "B": 300, "C": 280}.items():
        write_run(Path("data"), lambda *_, kelvin=kelvin: kelvin, dataset, years=(2000, 2001))
    findings = findings_of(PLAN, "data", out=Path("bundle").absolute())
    warned = [(row["name"], row["labels"].get("dataset")) for row in findings if "warnings" in row]
    assert warned == [("mean", "B"), ("ensemble", None), ("against_b", "C")]
    assert pick(findings, "against_b")["warnings"] == ["B: Its thermometer moved."]
    assert "Warning: B: Its thermometer moved." in Path("bundle/results/answer.txt").read_text()
