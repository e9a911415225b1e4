"""A recipe: a plan with typed slots, the cues that call for it, and one canonical sentence."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from pydantic import BaseModel, ConfigDict

from ..catalog import Catalog
from ..runtime import regions
from ..site import yamlfile
from . import quantities
from .context import USUAL
from .holdings import Holdings
from .lexicon import vocabulary
from .subjects import Subjects
from .wrfout_words import field_words, place_words

FOLDER = Path(__file__).with_name("recipes")


class Slot(BaseModel):
    model_config = ConfigDict(extra="forbid")

    type: str
    role: str = ""
    many: bool = False
    required: bool = False
    default: Any = None
    assumption: str = ""  # stated when the question leaves the slot empty
    pattern: str = ""  # what each value must match
    longest: int | None = None  # for a period, in years
    example: Any = None
    one: str = ""  # what at least one of the values must match
    implied: dict[str, Any] = {}  # the value that a cue gives the slot where the question leaves it empty
    prefers: list[str] = []  # for observations, the properties by which one is chosen


class Recipe(BaseModel):
    """`needs` holds groups of cues, one of each of which must occur. No cue outside `needs` and `allows` may.

    Every recipe allows the vocabulary's mild cues, but for those that it `refuses`. A slot of the type `cue` is true
    if the question has the cue of its name.
    """

    model_config = ConfigDict(extra="forbid")

    name: str
    about: str
    needs: list[list[str]] = []
    allows: list[str] = []
    refuses: list[str] = []
    slots: dict[str, Slot]
    sentence: str
    plan: str

    def canonical(self, values: dict[str, Any]) -> str:
        return " ".join(_render(self.sentence, values).split()).replace(" ?", "?").replace(" ,", ",").replace(" .", ".")

    def filled(
        self, values: dict[str, Any], question: str, assumptions: list[str], catalog: Catalog | None = None
    ) -> str:
        held = Holdings(values, catalog)
        body = _render(self.plan, {"reference": None, **values, "held": held, "find": Subjects(held)})
        stated = "".join(f"\n  - {_as_yaml(text)}" for text in [*assumptions, *held.assumptions]) or " []"
        return f"format: 1\nquestion: {_as_yaml(question)}\nassumptions:{stated}\n\n{body}"

    def examples(self) -> dict[str, Any]:
        return {name: slot.default if slot.example is None else slot.example for name, slot in self.slots.items()}

    def example_plan(self) -> str:
        values = self.examples() | USUAL | ({"experiment": "historical"} if "experiment" in self.slots else {})
        if "experiments" in values and "domain" not in values:
            values["experiments"] = values["experiments"] or ["historical"]
        values |= {"control": "control", "treatments": ["treated"]} if "control" in self.slots else {}
        return self.filled(
            values, self.canonical(values), [s.assumption for s in self.slots.values() if s.assumption][-1:]
        )


@cache
def recipes(folder: str = "") -> dict[str, Recipe]:
    """Those in the folder `wrfout` are for existing WRF output, and have words of their own."""
    shared = yamlfile.load(FOLDER / folder / "_slots.yaml")
    found = {}
    for path in sorted((FOLDER / folder).glob("[!_]*.yaml")):
        entries = yamlfile.load(path)
        slots = {name: shared.get(name, {}) | (own or {}) for name, own in entries.pop("slots").items()}
        mild = [cue for cue in vocabulary()["mild"] if not folder and cue not in entries.get("refuses", ())]
        own = [name for name, slot in slots.items() if slot["type"] == "cue"]
        entries["allows"] = [*entries.get("allows", ()), *mild, *own]
        found[path.stem] = Recipe(name=path.stem, slots=slots, **entries)
    return found


def _as_yaml(value: Any) -> str:
    """A value in YAML's flow style. Anything but a plain name is quoted, so that text stays text."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_yaml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_as_yaml(entry)}" for key, entry in value.items() if entry is not None) + "}"
    if isinstance(value, float):
        return f"{value:g}"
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
    return re.sub(r"^(\d+)/(\d+)$", r"\1-\2", str(value))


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
        "yaml": _as_yaml,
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
    return _template(source).render(values)
