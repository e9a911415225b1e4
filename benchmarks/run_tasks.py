"""Ask the benchmark's questions with no model, and compare the findings with their known answers.

    python benchmarks/run_tasks.py [NUMBER ...] [--out DIR] [--plan-only]

Each YAML file in tasks/ lists `tasks`. A task has a `number`, a `topic`, a `question`, its data and what to `expect`.
The data are `real`, as patterns in the folder of test data, or `generated`: a function of the Python file beside the
YAML file, which writes files with a planted answer into a folder and takes the task's `options`. An expectation has a
finding's `name` and `labels`, its `value`, and how far off it may be, as `within`: by default 1%.
"""

import argparse
import json
import os
import runpy
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from earthmake.site import yamlfile

HERE = Path(__file__).resolve().parent
REAL = Path(os.environ.get("EARTHMAKE_TEST_DATA") or HERE.parents[1] / "shared" / "data")


@dataclass(frozen=True)
class Task:
    file: Path
    number: int
    topic: str
    question: str
    expect: list[dict[str, Any]]
    real: list[str] = field(default_factory=list)
    generated: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    quick: bool = False  # the tests also run it to its findings

    def data(self, folder: Path) -> list[Path]:
        """The paths to pass as --data. Generated files are written into the folder."""
        found = [sorted(REAL.glob(pattern)) for pattern in self.real]
        if not all(found):
            raise FileNotFoundError(f"{REAL} lacks some of {', '.join(self.real)}")
        if self.generated:
            folder.mkdir(parents=True, exist_ok=True)
            runpy.run_path(str(self.file.with_suffix(".py")))[self.generated](folder, **self.options)
        return [*(path for paths in found for path in paths), *([folder] if self.generated else [])]

    def misses(self, findings: list[dict[str, Any]]) -> list[str]:
        """What is wrong with the findings."""
        wrong = []
        for wanted in self.expect:
            labels = wanted.get("labels", {})
            values = [
                f["value"] for f in findings if f["name"] == wanted["name"] and labels.items() <= f["labels"].items()
            ]
            within = wanted.get("within", abs(wanted["value"]) / 100)
            if len(values) != 1 or values[0] is None or abs(values[0] - wanted["value"]) > within:
                wrong.append(f"{wanted['name']} {labels} is {values}, not {wanted['value']} within {within:g}")
        return wrong


def tasks() -> list[Task]:
    found = [Task(path, **entry) for path in HERE.glob("tasks/*.yaml") for entry in yamlfile.load(path)["tasks"]]
    return sorted(found, key=lambda task: task.number)


def run(task: Task, folder: Path, plan_only: bool) -> list[str]:
    bundle = folder / "bundle"
    data = [f"--data={path}" for path in task.data(folder / "data")]
    command = [sys.executable, "-m", "earthmake", "ask", task.question, *data, f"--out={bundle}", "--yes"]
    no_model = {name: value for name, value in os.environ.items() if name != "EARTHMAKE_MODEL"}
    done = subprocess.run(command + ["--plan-only"] * plan_only, env=no_model, capture_output=True, text=True)
    if done.returncode:
        return done.stderr.splitlines()[-8:] or [f"exit status {done.returncode}"]
    if "No model was used" not in (bundle / "plan.yaml").read_text("utf-8"):
        return ["A model wrote the plan. Take it out of config.yaml."]
    return [] if plan_only else task.misses(json.loads((bundle / "results" / "findings.json").read_text("utf-8")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("numbers", nargs="*", type=int, help="the tasks to run; by default all")
    parser.add_argument("--out", type=Path, default=HERE.parent / "results" / "tasks")
    parser.add_argument("--plan-only", action="store_true", help="stop at each bundle")
    arguments = parser.parse_args()
    if unknown := set(arguments.numbers) - {task.number for task in tasks()}:
        parser.error(f"there is no task {min(unknown)}")
    failed = False
    for place, task in enumerate(tasks()):
        if arguments.numbers and task.number not in arguments.numbers:
            continue
        repeat = sum(other.number == task.number for other in tasks()[:place])
        folder, start = arguments.out.resolve() / f"{task.number}{f'-{repeat + 1}' if repeat else ''}", time.monotonic()
        try:
            wrong = run(task, folder, arguments.plan_only)
        except FileNotFoundError as absent:
            print(f"{task.number:3} skipped: {absent}", flush=True)
            continue
        failed |= bool(wrong)
        outcome = "WRONG" if wrong else "planned" if arguments.plan_only else "right"
        print(
            f"{task.number:3} {outcome:8}{time.monotonic() - start:4.0f} s  {task.topic}",
            *wrong,
            sep="\n      ",
            flush=True,
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
