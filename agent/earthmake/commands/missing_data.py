"""A question with no data at hand: find out what it needs, and fetch that."""

from pathlib import Path

from ..agents.finder import find_needs
from ..catalog.catalog import NO_DATA
from ..config.settings import Settings
from ..recipes.needs import needs_of
from ..runner.costs import Approve
from ..runtime.core.errors import Declined
from .acquire import acquire
from .research import session


def fetch_for(question: str, model: str | None, claim: bool, settings: Settings, approve: Approve | None) -> list[Path]:
    """Give the folders of data for a question. A recipe says what it needs, or else the model does."""
    try:
        needs = needs_of(question, claim)
    except Declined as cause:
        if not (model and approve):
            raise Declined(f"{NO_DATA}\nNone can be fetched for this question as it stands. {cause}") from None
        with session(model, settings, "find data", question) as sources:
            needs = find_needs(question, sources.model)
    try:
        return [acquire(needs, settings, approve)]
    except Declined as cause:
        raise Declined(f"{NO_DATA}\n{cause}") from None
