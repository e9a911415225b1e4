"""A finished bundle as the reviewers, the writer and the committee are shown it."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..plan import CheckedPlan
from .brief import Brief
from .claims import Grounds
from .drafts import without_code
from .literature import Sources
from .loop import prompt
from .readback import resolved

MAX_ROWS, SAMPLE_ROWS = 48, 16  # a finding with more rows than the first is shown by a sample


@dataclass
class Results:
    bundle: Path
    checked: CheckedPlan
    brief: Brief
    sources: Sources

    @cached_property
    def findings(self) -> list[dict[str, Any]]:
        return json.loads((self.bundle / "results" / "findings.json").read_text("utf-8"))

    @cached_property
    def details(self) -> dict[str, Any]:
        return json.loads((self.bundle / "work" / "findings.json").read_text("utf-8"))

    @property
    def images(self) -> dict[str, Path]:
        images = {}
        for name in self.checked.plan.figures:
            is_panel = self.checked.graph.out_degree(name) > 0
            if not is_panel:
                images[name] = self.bundle / "results" / "figures" / f"{name}.png"
        return images

    @cached_property
    def grounds(self) -> Grounds:
        labels: list[str] = []
        for row in self.findings:
            labels += map(str, row["labels"].values())
        setting = [without_code(self.checked.text), resolved(self.checked), *dict.fromkeys(labels)]
        for about in self.details["about"].values():
            setting += map(str, about.values())
        setting += self._notes
        judged = bool(self.checked.plan.hypothesis or self.checked.plan.inquiry)
        return Grounds(self.findings, "\n".join(setting), self.sources.records, judged)

    def shown(self, with_code: bool = False) -> str:
        """Sum up the plan and its findings. `with_code` adds what the method is judged by: scripts and definitions."""
        lines = []
        for name in self.checked.plan.findings:
            lines += self._lines(name)
        return prompt(
            "results",
            brief=self.brief,
            plan=self.checked.text if with_code else without_code(self.checked.text),
            resolved=resolved(self.checked, define=with_code),
            findings="\n".join(lines),
            notes="\n".join(self._notes),
        )

    @property
    def _notes(self) -> list[str]:
        notes = [*self.checked.notes, *self.details["notes"]]
        return list(dict.fromkeys(f"{level}: {text}" for level, text, _ in notes))[:40]

    def _lines(self, name: str) -> list[str]:
        """List a finding's rows, each with the number by which prose refers to it."""
        rows = {number: row for number, row in enumerate(self.findings, 1) if row["name"] == name}
        interval = self.details["about"][name]["interval"]
        head = f"{name} (low and high: {interval}):" if interval else f"{name}:"
        numbers = list(rows)
        if len(rows) > MAX_ROWS:
            head += f" a sample of its {len(rows)} rows, with the lowest and the highest"
            numbers = _sample(rows)
        return [head, *(_line(number, rows[number]) for number in numbers)]


def _sample(rows: dict[int, dict[str, Any]]) -> list[int]:
    """Choose evenly spaced rows, the last, the lowest and the highest."""
    numbers = list(rows)
    by_value = [number for number in numbers if rows[number]["value"] is not None]
    by_value.sort(key=lambda number: rows[number]["value"])
    return sorted({*numbers[:: len(numbers) // SAMPLE_ROWS], numbers[-1], *by_value[:1], *by_value[-1:]})


def _line(number: int, row: dict[str, Any]) -> str:
    amount = "no value" if row["value"] is None else f"{row['value']:.4g} {row['units']}"
    extras = "".join(f", {name} {row[name]:.4g}" for name in ("low", "high", "n", "p") if name in row)
    return f"  {{f{number}}} {' '.join(map(str, row['labels'].values()))}: {amount}{extras}"
