"""A recipe: a plan with typed slots, the cues that call for it, and one canonical sentence."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from pydantic import BaseModel, ConfigDict

from ..catalog import Catalog
from ..config import yamlfile
from ..runtime.core.periods import MONTH_NAMES
from ..runtime.geo import regions
from . import quantities
from .context import USUAL
from .holdings import Holdings
from .lexicon import vocabulary
from .subjects import Subjects
from .wrfout_words import field_words, place_words

FOLDER = Path(__file__).with_name("recipes")
OPTIONAL = ("reference", "latitude", "time_step", "baseline")  # slots that shared macros read, and a recipe may lack


class Slot(BaseModel):
    model_config = ConfigDict(extra="forbid")

    type: str
    role: str = ""
    many: bool = False
    required: bool = False
    default: Any = None
    assumption: str = ""  # stated when the question leaves the slot empty
    pattern: str = ""  # what each value must match
    only_with: list[str] = []  # cues, one of which the slot needs to take a value
    longest: int | None = None  # for a period, in years
    example: Any = None
    one: str = ""  # what at least one of the values must match
    implied: dict[str, Any] = {}  # the value that a cue gives the slot where the question leaves it empty
    prefers: list[str] = []  # for observations, the properties by which one is chosen


class Recipe(BaseModel):
    """`needs` holds groups of cues, one of each of which must occur. No cue outside `needs` and `allows` may.

    Every recipe allows the vocabulary's mild cues, but for those that it `refuses`. A slot of the type `cue` is true
    if the question has the cue of its name. `lead` names the finding that was asked for, or several of which the
    first in the plan counts. A recipe with one has the slots of _summaries.yaml too, and may be one of two cases.
    """

    model_config = ConfigDict(extra="forbid")

    name: str
    about: str
    needs: list[list[str]] = []
    allows: list[str] = []
    refuses: list[str] = []
    slots: dict[str, Slot]
    lead: str = ""
    sentence: str
    plan: str

    def is_cued_by(self, cues: set[str]) -> bool:
        return all(cues & set(group) for group in self.needs)

    def canonical(self, values: dict[str, Any]) -> str:
        return " ".join(_render(self.sentence, values).split()).replace(" ?", "?").replace(" ,", ",").replace(" .", ".")

    def leading(self, values: dict[str, Any]) -> list[str]:
        return _render(self.lead, values).split()

    def body(self, values: dict[str, Any], catalog: Catalog | None = None) -> tuple[str, list[str]]:
        """The plan from its data on, and what it assumes."""
        held = Holdings(values, catalog)
        return _render(self.plan, {**values, "held": held, "find": Subjects(held)}), held.assumptions

    def examples(self) -> dict[str, Any]:
        return {name: slot.default if slot.example is None else slot.example for name, slot in self.slots.items()}

    def example_plan(self) -> str:
        values = self.examples() | USUAL
        if "experiments" in values and "domain" not in values:
            values["experiments"] = values["experiments"] or ["historical"]
        values |= {"control": "control", "treatments": ["treated"]} if "treatment" in self.slots else {}
        body, assumed = self.body(values)
        usual = [slot.assumption for slot in self.slots.values() if slot.assumption][-1:]
        return heading(self.canonical(values), [*usual, *assumed]) + body


def heading(question: str, assumptions: list[str]) -> str:
    stated = "".join(f"\n  - {as_yaml(text)}" for text in assumptions) or " []"
    return f"format: 1\nquestion: {as_yaml(question)}\nassumptions:{stated}\n\n"


@cache
def _slots(folder: str, name: str) -> dict[str, Any]:
    return yamlfile.load(FOLDER / folder / f"_{name}.yaml")


@cache
def recipes(folder: str = "") -> dict[str, Recipe]:
    """Those of a shelf."""
    found = {}
    for path in sorted((FOLDER / folder).glob("[!_]*.yaml")):
        entries = yamlfile.load(path)
        slots = {
            name: _slots(folder, "slots").get(name, {}) | (own or {}) for name, own in entries.pop("slots").items()
        }
        slots |= _slots(folder, "summaries") if "lead" in entries else {}
        mild = [cue for cue in vocabulary(folder).get("mild", ()) if cue not in entries.get("refuses", ())]
        mild += ["ensemble_mean"] if {"models", "mean"} <= set(entries.get("allows", ())) else []
        own = [name for name, slot in slots.items() if slot["type"] == "cue"]
        entries["allows"] = [*entries.get("allows", ()), *mild, *own]
        found[path.stem] = Recipe(name=path.stem, slots=slots, **entries)
    return found


def as_yaml(value: Any) -> str:
    """A value in YAML's flow style. Anything but a plain name is quoted, so that text stays text."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_yaml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {as_yaml(entry)}" for key, entry in value.items() if entry is not None) + "}"
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, str) and re.fullmatch(r"(?!(?i:null|true|false)$)([A-Za-z]|\d+[/ ])[\w/. -]*(?<! )", value):
        return value
    return re.sub(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]", " ", json.dumps(value, ensure_ascii=False))


def _in_words(value: Any) -> str:
    """A slot's value as the lexicon reads it back."""
    if isinstance(value, list):
        names = list(map(_in_words, value))
        return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    if isinstance(value, dict):
        sides = {"lat": "NS", "lon": "EW"}
        return ", ".join(" to ".join(f"{abs(x):g}°{sides[axis][x < 0]}" for x in ends) for axis, ends in value.items())
    if str(value).endswith("*"):
        return str(vocabulary()["experiments"][value][0])
    if ends := re.fullmatch(r"(\d+)-(\d\d)/(\d+)-(\d\d)", str(value)):
        return " to ".join(f"{MONTH_NAMES[int(ends[at + 1]) - 1]} {ends[at]}" for at in (1, 3))
    text = re.sub(r"^(first|last) (\d+)$", r"the \1 \2 years", str(value))
    return re.sub(r"^(years )?(\d+)/(\d+)$", r"\1\2-\3", text)


def _place(region: Any) -> str:
    if isinstance(region, dict) and "surface" in region:
        rest = {key: value for key, value in region.items() if key != "surface"}
        return f"over {region['surface']} {_place(rest.get('name', rest)) if rest else ''}".strip()
    if isinstance(region, dict) and isinstance(region["lat"], float):
        return f"at {_in_words({axis: [value] for axis, value in region.items()})}"
    if isinstance(region, dict):
        return f"over {_in_words(region)}"
    return regions.named()[region].get("phrase") or f"in the {regions.named()[region]['words'][0]}"


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "yaml": as_yaml,
        "words": _in_words,
        "place": _place,
        "zip": zip,
        "long_name": lambda name: quantities.about(name)["name"],
        "shown_units": lambda name: quantities.about(name).get("shown"),
        "parts": lambda name: quantities.about(name).get("parts", []),
        "field_words": field_words,
        "place_words": place_words,
    }
    return templates


@cache
def _template(source: str) -> jinja2.Template:
    macros = {"part": "_parts.j2", "step": "_steps.j2", "ocean": "_indices.j2"}
    imports = "".join(f'{{% import "{file}" as {name} with context %}}' for name, file in macros.items())
    return _templates().from_string(imports + source)


def _render(source: str, values: dict[str, Any]) -> str:
    return _template(source).render(dict.fromkeys(OPTIONAL) | values)
