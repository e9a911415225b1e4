"""The user's agreement that search terms, which give a question away, may leave the machine."""

import json
from collections.abc import Callable
from pathlib import Path

from ..config.agent_settings import AgentSettings
from ..config.settings import user_folder
from ..runtime.core.files import write_text


def may_search(settings: AgentSettings) -> bool:
    """Tell whether the settings allow searches or, where they are silent, the user agreed to each address."""
    if settings.online is not None:
        return settings.online
    answers = _answers()
    return all(answers.get(address) is True for address in settings.search_addresses)


def ask_once(settings: AgentSettings, confirm: Callable[[str], bool]) -> None:
    """Ask about searches, unless the settings or an earlier answer decide, and keep the answer."""
    answers = _answers()
    if settings.online is not None or all(address in answers for address in settings.search_addresses):
        return
    addresses = "".join(f"\n  {address}" for address in settings.search_addresses)
    agreed = confirm(
        f"The agents can search the literature and the web. Words of your questions would then go to:{addresses}\n"
        f"Your answer is kept in {_record()}. The setting agents.online overrules it."
    )
    answers |= dict.fromkeys(settings.search_addresses, agreed)
    write_text(_record(), json.dumps(answers, indent=2) + "\n")


def _record() -> Path:
    """Name the file of answers. It is not in EARTHMAKE_HOME, which a group may share."""
    return user_folder() / "searches.json"


def _answers() -> dict[str, bool]:
    try:
        return dict(json.loads(_record().read_text("utf-8")))
    except (OSError, TypeError, ValueError):  # what cannot be read is no agreement
        return {}
