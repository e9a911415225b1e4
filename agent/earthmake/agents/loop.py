"""The one loop that every role uses: ask, validate the reply locally, and send its faults back a few times."""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import jinja2

from ..runtime.errors import Declined
from .model import Message, Model

log = logging.getLogger(__name__)
T = TypeVar("T")
ROUNDS = 4
_PROMPTS = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("prompts")),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def prompt(name: str, **values: Any) -> str:
    return _PROMPTS.get_template(f"{name}.md").render(values)


def converse(model: Model, role: str, system: str, task: str, accept: Callable[[str], T], rounds: int = ROUNDS) -> T:
    """The first reply that `accept` takes. What it declines goes back to the model; other errors are raised."""
    messages: list[Message] = [{"role": "system", "content": system}, {"role": "user", "content": task}]
    faults = ""
    for number in range(1, rounds + 1):
        log.info("Asking %s as %s (round %d of at most %d).", model.name, role, number, rounds)
        reply = model.ask(role, messages)
        try:
            if reply.cut_off:
                raise Declined("The reply was cut off. Write a shorter one.")
            return accept(reply.text)
        except Declined as cause:
            faults = str(cause)
        messages.append({"role": "assistant", "content": reply.text or "(empty)"})
        messages.append({"role": "user", "content": prompt("faults", faults=faults)})
    raise Declined(f"{model.name} gave no usable reply as {role} in {rounds} rounds. The last one's faults:\n{faults}")


def fenced(reply: str, language: str) -> str:
    """The content of a reply's one code block."""
    blocks = re.findall(rf"^```(?:{language})?[ \t]*\n(.*?)^```[ \t]*$", reply, re.DOTALL | re.MULTILINE)
    if len(blocks) != 1:
        raise Declined(f"The reply must hold exactly one ```{language} block, and holds {len(blocks)}.")
    return str(blocks[0])
