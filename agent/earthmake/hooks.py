"""Where a pack with a model of its own joins in: the catalog, the agents' prompts, a run, and its audit.

Most packs need none of this. One that does names a module as its `hooks`, with a subclass of `Hooks` that overrides
what it needs. Every command imports that module, so its methods import what they use.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from . import packs

if TYPE_CHECKING:
    from .config.settings import Settings

Manifest = dict[str, Any]


class Verdict(NamedTuple):
    """The result of a test of `earthmake doctor`. `absent` is for what only some work needs."""

    state: Literal["ok", "absent", "problem"]
    text: str


class Repair(NamedTuple):
    plan: str  # the repaired plan's text
    summary: str  # what was changed, and why


class Hooks:
    name: ClassVar[str]  # of the folder in which its jobs work, of its entry in provenance.json, and as in `runs_NAME`
    title: ClassVar[str]  # as messages call its model

    # The catalog, for files that the pack's readers listed in `Catalog.others`.

    def has_data(self, catalog: Any) -> bool:
        """Tell whether there is anything for this pack that a question could be about."""
        return False

    def data_rows(self, catalog: Any) -> list[dict[str, Any]]:
        """Give rows for `earthmake data`, in the form of `catalog.summary.summarise`."""
        return []

    def data_remarks(self, catalog: Any) -> list[str]:
        """Give lines for `earthmake data` about what has no row."""
        return []

    def unreadable(self, catalog: Any) -> list[str]:
        """Say why any of the pack's files cannot be read."""
        return []

    # The agents' prompts.

    def describe_data(self, catalog: Any, words: str) -> list[str]:
        """Describe the pack's data to a model, which may have searched for `words`."""
        return []

    def describe_means(self, settings: "Settings") -> str:
        """Say which experiments can be run here."""
        return ""

    # A run.

    def examine(self, settings: "Settings") -> Verdict | None:
        """Test what the pack needs from this machine."""
        return None

    def obstacle(self, config: Mapping[str, Any]) -> str:
        """Say why the model cannot be run with these settings, or a bundle's config. Empty if it can."""
        return ""

    def progress(self, bundle: Path) -> list[str]:
        """Say how far each of the model's unfinished runs has come."""
        return []

    def core_hours(self, bundle: Path, sources: list[dict[str, Any]]) -> float:
        """Add up what the bundle's runs have taken, and what those of these sources' `details` will take."""
        return 0

    def explain_failure(self, bundle: Path, job: dict[str, Any]) -> str:
        """Name the cause of a failed job, and its remedy. Empty if it is not known."""
        return ""

    def repair(self, bundle: Path, since: float, model: str | None, settings: "Settings") -> Repair | None:
        """Change the plan so that the jobs which failed since this time can succeed. `model` may be asked how."""
        return None

    # The audit of a bundle. Manifests of earlier releases come here too.

    def simulates(self, manifest: Manifest) -> bool:
        """Tell whether the bundle runs the model, whose results differ a little from machine to machine."""
        return False

    def raw_inputs(self, source: dict[str, Any]) -> list[tuple[str, str]]:
        """List, as (root, path), the files that the rules of a manifest's source read and that no item names."""
        return []

    def provenance(self, bundle: Path, manifest: Manifest) -> dict[str, Any]:
        """Give what the record keeps of the model's runs."""
        return {}

    def upgrade_item(self, item: dict[str, Any]) -> dict[str, Any]:
        """Bring an item of an earlier release's manifest up to date."""
        return item


def every_pack() -> list[Hooks]:
    """Give the hooks of each pack that has any."""
    return [hooks() for hooks in packs.subclasses("hooks", Hooks).values()]
