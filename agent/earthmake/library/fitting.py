"""A reading set against one recipe: the values of its slots, and what does not fit, in the question's own words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ..catalog import Catalog
from ..runtime.core import variables
from ..runtime.core.errors import listing
from ..runtime.geo import regions
from . import quantities
from .lexicon import Reading, Token, vocabulary
from .recipe import Recipe, Slot

_NOUNS = {
    ("period", "reference"): "baseline period",
    ("dataset", "reference"): "reference dataset",
    ("dataset", "without"): "dataset to leave out",
}


@dataclass
class Fit:
    recipe: Recipe
    cues: set[str]
    values: dict[str, Any] = field(default_factory=dict)
    assumptions: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    @property
    def distance(self) -> tuple[int, bool]:
        """Of two recipes with as many faults, one that the question calls for is the nearer."""
        return len(self.faults), not self.recipe.is_cued_by(self.cues)


def fit_recipe(recipe: Recipe, reading: Reading, catalog: Catalog) -> Fit:
    fit = Fit(recipe, reading.cues)
    fit.faults += [_missing_cue(group) for group in recipe.needs if not reading.cues & set(group)]
    if extra := reading.cues.difference(recipe.allows, *recipe.needs):
        said = (reading.typed.get(cue, cue.replace("_", " ")) for cue in sorted(extra))
        fit.faults.append(f"it has no place for {_quoted(said, 'and')}")
    left = [token for token in reading.tokens if token.type != "method"]
    for name, slot in recipe.slots.items():
        if slot.type == "cue":
            fit.values[name] = name in reading.cues
            continue
        tokens = [token for token in left if _takes(slot, token, reading)]
        left = [token for token in left if token not in tokens]
        values = [token.value for place, token in enumerate(tokens) if token not in tokens[:place]]
        values = values or [value for cue, value in slot.implied.items() if cue in reading.cues][:1]
        if slot.type == "variable" and tokens:
            values = _variable(values, reading, catalog, fit)
        elif slot.type == "variable" and slot.required and not (values or slot.many or fit.faults):
            values = _only_variable(reading, catalog)
        _fill(fit, name, slot, values)
    fit.faults += [f'it cannot use the {_noun(token)} "{token.typed or token.value}"' for token in left]
    _settle_season(fit)
    return fit


def _fill(fit: Fit, name: str, slot: Slot, values: list[Any]) -> None:
    if slot.one and not any(re.match(slot.one, value) for value in values):
        fit.faults.append(f"it needs {_noun(slot)}s such as {listing(slot.example)}")
    if len(values) > 1 and not slot.many:
        fit.faults.append(f"it takes one {_noun(slot)}, not {len(values)}")
    if not values and slot.required:
        fit.faults.append(f"it needs the {_noun(slot)} to be named")
    if not values and slot.assumption:
        fit.assumptions.append(slot.assumption)
    fit.values[name] = (values if slot.many else values[0]) if values else slot.default


def _takes(slot: Slot, token: Token, reading: Reading) -> bool:
    if (slot.type, slot.role) != (token.type, token.role) or not re.match(slot.pattern, str(token.value)):
        return False
    if slot.only_with and not reading.cues & set(slot.only_with):
        return False
    ends = re.fullmatch(r"(\d+)/(\d*)", str(token.value)) if slot.longest else None
    return not ends or (bool(ends[2]) and int(ends[2]) - int(ends[1]) < (slot.longest or 0))


def _present(reading: Reading, catalog: Catalog) -> set[str]:
    """The variables of the datasets and experiments that the question names, and of its reference too if it can."""
    named = {token.value for token in reading.of("dataset") if not token.role} & set(catalog.values("dataset"))
    runs = [run.first for run in catalog.runs if not named or run.first.dataset in named]
    experiments = {token.value for token in reading.of("experiment")}
    simulated = [run for run in runs if run.experiment] if reading.cues & {"models", "simulated"} else []
    own = {run.variable for run in [run for run in runs if run.experiment in experiments] or simulated or runs}
    references = {token.value for token in reading.of("dataset") if token.role == "reference"}
    theirs = {run.first.variable for run in catalog.runs if run.first.dataset in references}
    return own & theirs or own


def _only_variable(reading: Reading, catalog: Catalog) -> list[str]:
    known = [name for name in _present(reading, catalog) if name in variables.table() and name != "sftlf"]
    return known if len(known) == 1 else []


def _variable(phrases: list[tuple[str, ...]], reading: Reading, catalog: Catalog, fit: Fit) -> list[str]:
    """The one variable that all the phrases allow, preferring one that the data have."""
    allowed = [name for name in phrases[0] if all(name in phrase for phrase in phrases)]
    if not allowed:
        return [phrase[0] for phrase in phrases]
    if reading.of("level"):
        allowed = [name for name in allowed if variables.table().get(name, {}).get("levels")] or allowed
    present = _present(reading, catalog)
    held = (name for name in allowed if quantities.inputs(name, present))
    choice = next(held, "tos" if "tos" in allowed and present & set(quantities.INDICES) else allowed[0])
    if len(allowed) > 1:
        fit.assumptions.append(f"The variable meant is {quantities.about(choice)['name']} ({choice}).")
    return [choice]


def _settle_season(fit: Fit) -> None:
    """Winter and summer depend on the hemisphere."""
    if isinstance(season := fit.values.get("season"), tuple):
        region = fit.values.get("region") or quantities.about(fit.values.get("variable") or "").get("cells")
        southern = regions.resolve(region).is_southern if region else False
        fit.values |= {"season": season[southern], "loose_season": True}
        fit.assumptions.append(
            f"The season is that of the {'southern' if southern else 'northern'} hemisphere: {season[southern]}."
        )


def _noun(part: Slot | Token) -> str:
    return _NOUNS.get((part.type, part.role), part.type.replace("_", " "))


def _missing_cue(group: list[str]) -> str:
    known = vocabulary()["cues"]
    phrases = [known[cue][0] for cue in group if cue in known] or [cue.replace("_", " ") for cue in group]
    return f"it needs a word such as {_quoted(phrases[:2], 'or')}"


def _quoted(phrases: Iterable[str], joint: str) -> str:
    return f" {joint} ".join(f'"{phrase}"' for phrase in dict.fromkeys(phrases))
