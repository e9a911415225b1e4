"""From a topic to a hypothesis, and from a hypothesis to its verdict."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..agents.debate import Debate, Proposal, is_topic
from ..agents.debate_page import write_debate
from ..agents.history import record_transcript
from ..agents.literature import Sources
from ..agents.lookups import describe_means
from ..bundle.audit.record import read_json
from ..bundle.folder import check_target
from ..config.settings import Settings, load_settings
from ..runtime.core.errors import Declined
from .ask import ask, folder_name
from .compile import open_catalog
from .research import session

log = logging.getLogger(__name__)
OWN = {"debate.json", "debate.html", "history"}


def debate(
    topic: str,
    data: Sequence[Path] = (),
    out: Path | None = None,
    model: str | None = None,
    settings: Settings | None = None,
    **changes: Any,
) -> Path:
    """Hold a debate, and return its folder. `changes` overrule the settings under agents.debate."""
    settings = settings or load_settings()
    name, out = model or settings.model, out or Path("results", f"debate-{folder_name(topic)}")
    if not name or not topic.strip():
        raise Declined("A debate needs a topic and a model. Name one with --model.")
    if out.exists() and (not out.is_dir() or {path.name for path in out.iterdir()} - OWN):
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
    settings: Settings | None = None,
    **options: Any,
) -> Path:
    """Test a claim, or the winner of a debate: one in a folder, or a new one on a topic. `options` go to `ask`."""
    settings = settings or load_settings()
    name, out = model or settings.model, out or Path("results", folder_name(text))
    check_target(out)
    options["settings"] = settings
    file = Path(text[:255].replace("\0", ""), "debate.json") if text.strip() else None
    debated = read_json(file) if file and file.is_file() else None
    if debated and not name:
        raise Declined("The experiment for a debate's hypothesis is designed by a model. Name one with --model.")
    if not name or debated:
        return _test(text, debated, data, out, name, options)
    # The debate stays in the journal until the study is over, so that no second one is paid for after a fault.
    with session(name, settings, "study", str(out.resolve()), text) as sources:
        debated = _hold(text, data, sources, settings, {}) if text.strip() and is_topic(text, sources) else None
        _test(text, debated, data, out, name, options)
        record_transcript(out, sources.model)
    return out


def _test(text: str, debated: Any, data: Sequence[Path], out: Path, model: str | None, options: dict[str, Any]) -> Path:
    claim = Proposal.model_validate(debated["choice"]).in_words() if debated else text
    try:
        return ask(claim, data, out, model, testing=True, **options)
    finally:
        if debated and (out / "manifest.json").exists():
            write_debate(out / "history", debated)


def _hold(
    topic: str, data: Sequence[Path], sources: Sources, settings: Settings, changes: dict[str, Any]
) -> dict[str, Any]:
    rules = settings.agents.debate.changed(changes)
    record = Debate(topic, describe_means(open_catalog(settings, data)), rules, sources).hold()
    log.info("The chosen hypothesis: %s", record["choice"]["claim"])
    return record
