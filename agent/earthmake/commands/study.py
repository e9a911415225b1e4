"""From a topic to a hypothesis, from a hypothesis to its verdict, and from a question to a tested discovery."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..agents.brief import Brief
from ..agents.debate import Debate, Proposal, triage
from ..agents.debate_page import write_debate
from ..agents.history import record_transcript
from ..agents.literature import Sources
from ..agents.lookups import describe_means
from ..agents.writer import Wanted
from ..bundle.audit.record import read_json
from ..bundle.emit.hypothesis import has_results
from ..bundle.folder import check_target
from ..catalog import Catalog
from ..config.settings import Settings
from ..plan import check_plan
from ..plan.schema import Inquiry
from ..plan.set_aside import choose_split
from ..plan.stated import apply_flags
from ..questions.lexicon import topics
from ..recipes.planner import LONGEST_QUESTION, Planner
from ..runtime.core.errors import Declined
from .ask import ask, catalog_with_data, folder_name
from .compile import compile_plan, open_catalog, write
from .investigate import Investigation
from .research import session
from .review import Review
from .with_model import compile_with_model
from .without_model import agree_without_model

log = logging.getLogger(__name__)
ROUNDS = 3
DEBATE_FILES = {"debate.json", "debate.html", "history"}


def debate(
    topic: str,
    data: Sequence[Path] = (),
    out: Path | None = None,
    model: str | None = None,
    *,
    settings: Settings,
    **changes: Any,
) -> Path:
    """Hold a debate, and return its folder. `changes` overrule the settings under agents.debate."""
    name = model or settings.model
    out = out or Path("results", f"debate-{folder_name(topic)}")
    if not name or not topic.strip():
        raise Declined("A debate needs a topic and a model. Name one with --model.")
    if out.exists() and (not out.is_dir() or {path.name for path in out.iterdir()} - DEBATE_FILES):
        raise Declined(f"{out} exists and is not a debate's folder, so it is left alone.")
    with session(name, settings, "debate", str(out.resolve()), topic) as sources:
        write_debate(out, _hold(topic, data, sources, settings, changes))
        record_transcript(out, sources.model)
    return out


def study(
    text: str,
    data: Sequence[Path] = (),
    out: Path | None = None,
    model: str | None = None,
    *,
    settings: Settings,
    rounds: int | None = None,
    core_hours: float | None = None,
    set_aside: str = "",
    **options: Any,
) -> Path:
    """Test a claim, search for the answer to a question, or carry a plan on. `options` are those of `ask`.

    A topic is debated first, and a debate's folder gives its winner. With `rounds` or `core_hours` the study goes on by
    itself. `set_aside` says what a search may not see.
    """
    name = model or settings.model
    out = out or Path("results", folder_name(text))
    check_target(out)
    _check_limits(rounds, core_hours)
    if not text.strip():
        raise Declined("The question is empty.")
    request = _Study(data, out, name, settings, rounds, core_hours, set_aside, options)
    path = Path(text[:255].replace("\0", ""))  # the system refuses to look up a longer name
    if path.suffix in (".yaml", ".yml"):
        return request.of_plan(path)
    debated = read_json(path / "debate.json") if (path / "debate.json").is_file() else None
    if debated and not name:
        raise Declined("The experiment for a debate's hypothesis is designed by a model. Name one with --model.")
    if not name:
        return request.without_model(text)
    # The debate stays in the journal until the study is over, so that no second one is paid for after a fault.
    with session(name, settings, "study", str(out.resolve()), text) as sources:
        sort = "topic" if debated else triage(text, sources)
        if sort == "topic":
            request.of_debate(debated or _hold(text, data, sources, settings, {}), sources)
        else:
            request.with_model(text, sort == "claim", sources)
        record_transcript(out, sources.model)
    return out


def _check_limits(rounds: int | None, core_hours: float | None) -> None:
    has_bad_rounds = rounds is not None and not 1 <= rounds <= 100
    has_bad_hours = core_hours is not None and not 0 < core_hours < math.inf
    if has_bad_rounds or has_bad_hours:
        raise Declined("--rounds must be from 1 to 100, and --core-hours a number above zero.")


@dataclass
class _Study:
    data: Sequence[Path]
    out: Path
    model: str | None
    settings: Settings
    rounds: int | None
    core_hours: float | None
    set_aside: str
    options: dict[str, Any]

    @property
    def goes_on(self) -> bool:
        return bool(self.rounds or self.core_hours or self.set_aside)

    def of_debate(self, debated: dict[str, Any], sources: Sources) -> None:
        """Test the hypothesis that a debate chose, and keep the debate in the bundle."""
        try:
            self.with_model(Proposal.model_validate(debated["choice"]).in_words(), True, sources)
        finally:
            if (self.out / "manifest.json").exists():
                write_debate(self.out / "history", debated)

    def with_model(self, text: str, is_claim: bool, sources: Sources) -> None:
        if is_claim and not self.goes_on:
            ask(text, self.data, self.out, self.model, testing=True, settings=self.settings, **self.options)
            return
        catalog = catalog_with_data(self.settings, self.data, self.options.get("exclude", ()))
        investigation = self._investigation(catalog)
        # A claim is tested on all of an archive. Fresh seeds take nothing from it.
        if self.set_aside or not is_claim or not catalog.records:
            split = choose_split(investigation.catalog, self.set_aside)
            investigation.inquiry = Inquiry(set_aside=split)
            log.info("No agent sees %s.", split.words)
        is_run = not self.options.get("plan_only")
        review = self.options.get("review") if is_run else None
        wanted = self.options.get("wanted") or Wanted()
        research = investigation.engage(Brief(text, testing=is_claim), sources, review=review, wanted=wanted)
        checked = compile_with_model(research, self.options.get("mode", "auto"), {})
        if is_run:
            investigation.pursue(checked)

    def without_model(self, text: str) -> Path:
        """Plan a claim or a search by a recipe."""
        is_claim = not _is_search(text, self.settings)
        if not self.goes_on:
            return ask(text, self.data, self.out, testing=is_claim, settings=self.settings, **self.options)
        options: dict[str, Any] = self.options | {"plan_only": True}
        ask(text, self.data, self.out, testing=is_claim, settings=self.settings, **options)
        return self._carry_on(self.options.get("review"))

    def of_plan(self, plan: Path) -> Path:
        exclude = self.options.get("exclude", ())
        compile_plan(plan, self.out, self.data, exclude=exclude, settings=self.settings)
        return self._carry_on(None)

    def _carry_on(self, review: Review | None) -> Path:
        """Write the limits into the plan that the bundle holds, and go on from there with no model."""
        exclude = self.options.get("exclude", ())
        investigation = self._investigation(open_catalog(self.settings, (), self.out, exclude=exclude))
        text = (self.out / "plan.yaml").read_text("utf-8")
        plan = check_plan(text, investigation.catalog, self.out).plan
        investigation.inquiry = (plan.inquiry or Inquiry()).model_copy(update={"ended": ""})
        if self.set_aside:
            split = choose_split(investigation.catalog, self.set_aside)
            investigation.inquiry = investigation.inquiry.model_copy(update={"set_aside": split})
        if not self.goes_on or has_results(self.out):  # the looks are as much fixed as the predictions
            investigation.looks = None
        checked = check_plan(investigation.amended(text), investigation.catalog, self.out)
        write(checked, self.out, ("plan.yaml",), cause="same")
        if not self.options.get("plan_only"):
            investigation.check_cost(checked)
            agree_without_model(checked, investigation.catalog, self.out, review)
            investigation.pursue(checked)
        return self.out

    def _investigation(self, catalog: Catalog) -> Investigation:
        if self.options.get("paper") or self.options.get("translate"):
            raise Declined("A paper or a script is repeated in one round. Use `ask`, or leave out the limits.")
        rounds = self.rounds or ROUNDS
        profile, approve = self.options.get("profile"), self.options.get("approve")
        catalog = apply_flags(catalog, self.options.get("stated") or {})
        return Investigation(self.out, catalog, rounds, self.core_hours, profile, approve, looks=rounds)


def _is_search(text: str, settings: Settings) -> bool:
    """Tell whether a text's words call for a recipe that searches."""
    planner = Planner(topics()["climate"], Catalog({}, settings=settings))
    return planner.lexicon.read(text[:LONGEST_QUESTION]).says("precursor")


def _hold(
    topic: str, data: Sequence[Path], sources: Sources, settings: Settings, changes: dict[str, Any]
) -> dict[str, Any]:
    rules = settings.agents.debate.changed(changes)
    record = Debate(topic, describe_means(open_catalog(settings, data)), rules, sources).hold()
    log.info("The chosen hypothesis: %s", record["choice"]["claim"])
    return record
