"""The sets of recipes, each with its own words and its own way to look at the data."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from ..catalog import Catalog
from ..runtime.core import variables
from ..runtime.core.errors import Declined, listing, nearest
from .context import settle
from .fitting import Fit
from .grammar import apply_rules, parse
from .lexicon import OBSERVATIONS, Lexicon, Reading
from .recipe import Recipe
from .wrfout_context import settle_output
from .wrfout_words import OutputLexicon


class Shelf:
    """Questions about climate data, and experiments to run. `folder` is in both recipes/ and words/."""

    folder = ""
    offer = "Without a model, these can be answered:"

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.catalog, self.folder)

    def read(self, question: str) -> Reading:
        return parse(self.lexicon.read(question), self.catalog)

    def complete(self, case: Reading) -> Reading:
        """One of two cases, with what it implies on its own."""
        return parse(case, self.catalog)

    def settle(self, fit: Fit) -> Fit:
        """The fit with the facts that templates may use, and the assumptions made for them."""
        prefers = fit.recipe.slots["reference"].prefers if "reference" in fit.recipe.slots else []
        values, assumed = settle(fit.values, fit.cues, self.catalog, prefers)
        stale = [
            fit.recipe.slots[name].assumption
            for name in ("members", "region")
            if values.get(name) != fit.values.get(name)
        ]
        return replace(fit, values=values, assumptions=[*(a for a in fit.assumptions if a not in stale), *assumed])

    def has_data(self, values: dict[str, Any]) -> bool:
        if "case" in values:
            return bool(self.catalog.cases.folders)
        return "variable" not in values or values["variable"] in self.catalog.values("variable")

    def examples(self, recipe: Recipe) -> list[dict[str, Any]]:
        """Values for a suggestion: with a variable of the data, and as the recipe has them."""
        held = self.catalog.values("variable")
        present = [name for name in variables.table() if name in held] or held
        examples = recipe.examples() | {"reference": OBSERVATIONS if recipe.examples().get("reference") else None}
        return [examples | {"variable": next(iter(present), "tas")}, examples]

    def hints(self, reading: Reading) -> list[str]:
        if not (reading.unread and self.catalog.records):
            return []
        held = {facet: self.catalog.values(facet) for facet in ("variable", "dataset", "experiment")}
        close = {
            word: nearest(word, [name for names in held.values() for name in names]) for word in reading.unread[:20]
        }
        return [
            *(f"For {word}, did you mean {' or '.join(names)}?" for word, names in close.items() if names),
            *(f"The data have the {facet}s: {listing(held[facet], 45)}." for facet in ("variable", "dataset")),
        ]


class Claims(Shelf):
    """Hypotheses, such as "Aerosols cooled the globe". Here a verb's direction counts."""

    folder = "claims"
    offer = "Without a model, claims such as these can be tested:"

    def settle(self, fit: Fit) -> Fit:
        return fit


class Output(Shelf):
    """Questions about existing WRF output."""

    folder = "wrfout"
    offer = "Without a model, these can be answered from WRF output:"

    @cached_property
    def lexicon(self) -> Lexicon:
        return OutputLexicon(self.catalog)

    def read(self, question: str) -> Reading:
        return self.complete(self.lexicon.read(question))

    def complete(self, case: Reading) -> Reading:
        apply_rules(case, self.folder)
        return case

    def settle(self, fit: Fit) -> Fit:
        values, assumed = settle_output(fit.recipe, fit.values, fit.cues, self.catalog)
        return replace(fit, values=values, assumptions=[*fit.assumptions, *assumed])

    def examples(self, recipe: Recipe) -> list[dict[str, Any]]:
        return [recipe.examples()]

    def hints(self, reading: Reading) -> list[str]:
        names = dict.fromkeys(run.experiment for run in self.catalog.wrf_output[0])
        return [f"The experiments are: {listing(names, 30)}."]


def shelves_for(catalog: Catalog) -> list[Shelf]:
    runs, unreadable = catalog.wrf_output
    if unreadable and not (runs or catalog.records or catalog.cases.folders):
        raise Declined(" ".join(unreadable[:5]))
    climate = not runs or catalog.cases.folders or any(record.period for record in catalog.records)
    return [*([Shelf(catalog)] if climate else []), *([Output(catalog)] if runs else [])]
