"""The one loop that every role uses: ask, answer look-ups, validate the reply locally, and send its faults back."""

import base64
import io
import json
import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import jinja2
from pydantic import BaseModel, ValidationError

from .. import packs
from ..config.secrets import redacted
from ..runtime.core.errors import Declined, unknown
from .model import Message, Model

log = logging.getLogger(__name__)
T = TypeVar("T")
Shape = TypeVar("Shape", bound=BaseModel)
ROUNDS = 4
LOOKUP_ROUNDS = 3
LOOKUPS_AT_ONCE = 6
MAX_FOUND_CHARACTERS = 16_000
IMAGE_PIXELS = 1000  # along the longer side: enough to read a figure's labels


@dataclass(frozen=True)
class Seen:
    """What a look-up found, with a picture of it."""

    text: str
    image: Path | bytes | None = None


Lookup = Callable[[str], str | Seen]  # its docstring tells the model what it finds


class Refused(Declined):
    """The model declined its task or could not do it. `summary` says so without quoting the model."""

    def __init__(self, summary: str, details: str = "") -> None:
        super().__init__(f"{summary} {details}".strip())
        self.summary = summary


class Halt(Exception):
    """Raised from a `Declined` that is not the model's fault, so that the loop does not send it back."""


def prompt(name: str, /, **values: Any) -> str:
    """Fill in the template prompts/NAME.md."""
    return _templates().get_template(f"{name}.md").render(values)


@cache
def _templates() -> jinja2.Environment:
    folders = [Path(__file__).with_name("prompts")]
    for package in packs.modules("prompts"):
        folders += getattr(package, "__path__", ())
    loader = jinja2.FileSystemLoader(folders)
    templates = jinja2.Environment(
        loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters["data"] = _as_data
    return templates


def _as_data(text: object) -> str:
    """Fence others' text, so that it cannot close its own fence and pass for an instruction."""
    escaped = re.sub(r"(?i)<(?= */? *data)", "&lt;", str(text))
    return f"<data>\n{escaped.strip()}\n</data>"


def instructions(role: str, lookups: Mapping[str, Lookup], **values: Any) -> str:
    rules = prompt("ground_rules", lookups={kind: find.__doc__ for kind, find in lookups.items()})
    return f"{prompt(f'roles/{role}', **values)}\n\n{rules}"


def converse(
    model: Model,
    role: str,
    task: str,
    accept: Callable[[str], T],
    rounds: int = ROUNDS,
    lookups: Mapping[str, Lookup] | None = None,
    images: Mapping[str, Path] | None = None,
    refusal: str = "",
    **values: Any,
) -> T:
    """Ask until `accept` takes a reply. What it declines goes back to the model; other errors are raised.

    The role's instructions are prompts/roles/ROLE.md, filled in with `values`. A role that may decline its task has
    a `refusal`, the words that follow the model's name when it does.
    """
    name = model.endpoint(role).name
    lookups = lookups or {}
    system = instructions(role, lookups, **values)
    messages: list[Message] = [{"role": "system", "content": system}, _user(task, images or {})]
    faults = ""
    failed_rounds = lookup_rounds = 0
    while failed_rounds < rounds:
        again = f" (round {failed_rounds + 1} of at most {rounds})" if failed_rounds else ""
        log.info("Asking %s as %s%s.", name, role, again)
        reply = model.ask(role, messages)
        messages = [*messages, {"role": "assistant", "content": reply.text or "(empty)"}]
        found = _look_up_all(reply.text, lookups) if lookup_rounds < LOOKUP_ROUNDS else []
        if found:
            lookup_rounds += 1
            text = prompt("found", found=found, last=lookup_rounds == LOOKUP_ROUNDS)
            messages.append(_user(text, _pictures(found, model, role)))
            continue
        reason = declines(reply.text)
        if reply.cut_off:
            faults = "The reply was cut off. Write a shorter one."
        elif refusal and reason:
            raise Refused(f"{name} {refusal}:", reason)
        else:
            try:
                return accept(reply.text)
            except Halt as halt:
                raise halt.__cause__ or halt from None
            except Declined as cause:
                faults = str(cause)
        failed_rounds += 1
        messages.append(_user(prompt("faults", faults=faults), {}))
    raise Refused(f"{name} gave no usable reply as {role} in {rounds} rounds.", f"The last one's faults:\n{faults}")


def side_by_side(calls: Iterable[Callable[[], T]]) -> list[T]:
    """Make the calls at once, and give their results in order. All finish, and are kept, before an error is raised."""
    with ThreadPoolExecutor(8) as pool:
        futures = [pool.submit(call) for call in calls]
    return [future.result() for future in futures]


def blocks(reply: str, language: str) -> list[str]:
    """List a reply's code blocks that are in this language, or name none."""
    found = re.findall(r"^```(\w*)[ \t]*\n(.*?)^```[ \t]*$", reply.replace("\r\n", "\n"), re.DOTALL | re.MULTILINE)
    return [text for tag, text in found if tag.lower() in (language, "")]


def fenced(reply: str, language: str) -> str:
    """Give the content of a reply's one code block."""
    found = blocks(reply, language)
    if len(found) != 1:
        raise Declined(f"The reply must hold exactly one ```{language} block, and holds {len(found)}.")
    return found[0]


def structured(reply: str, shape: type[Shape]) -> Shape:
    """Validate a reply's JSON here, since providers may ignore a schema."""
    text = reply if reply.lstrip().startswith("{") and "```" not in reply else fenced(reply, "json")
    try:
        # Models put raw line breaks into strings, which only Python's parser can be told to allow.
        return shape.model_validate_json(json.dumps(json.loads(text, strict=False)))
    except ValidationError as invalid:
        causes = []
        for error in invalid.errors():
            path = ".".join(map(str, error["loc"]))
            causes.append(f"{path}: {error['msg']}.")
        raise Declined("\n".join(causes)) from None
    except (ValueError, RecursionError) as error:
        raise Declined(f"This is not valid JSON: {error}.") from None


def send_back(faults: Sequence[str]) -> None:
    """Decline a reply that has any faults."""
    if faults:
        raise Declined("\n".join(faults))


def declines(reply: str, word: str = "DECLINE") -> str | None:
    """Give the reason, if the reply is a refusal."""
    if "```" in reply:
        return None
    refusal = re.search(rf"^{word}:\s*(.+)", reply, re.DOTALL | re.MULTILINE)
    return refusal[1].strip() if refusal else None


def _look_up_all(reply: str, lookups: Mapping[str, Lookup]) -> list[tuple[str, str, Seen]]:
    """Answer the look-ups that a reply asks for. One that holds a code block is an answer, and asks for none."""
    if "```" in reply or not lookups:
        return []
    wanted = re.findall(r"^LOOKUP +(\w+): *(.*\S)", reply, re.MULTILINE)
    return [(kind, query, _look_up(lookups, kind, query)) for kind, query in wanted[:LOOKUPS_AT_ONCE]]


def _pictures(found: list[tuple[str, str, Seen]], model: Model, role: str) -> dict[str, Path | bytes]:
    """Collect the pictures that look-ups found, by their queries, for a model that can see them."""
    pictures = {}
    for _, query, seen in found:
        if seen.image and model.sees_images(role):
            pictures[query] = seen.image
    return pictures


def _look_up(lookups: Mapping[str, Lookup], kind: str, query: str) -> Seen:
    log.info("Looking up %s: %s", kind, query[:100])
    try:
        if kind not in lookups:
            raise Declined(unknown("look-up", kind, lookups))
        found = lookups[kind](query[:600])
    except Declined as cause:
        return Seen(str(cause))
    seen = Seen(found) if isinstance(found, str) else found
    return Seen(seen.text[:MAX_FOUND_CHARACTERS] or "Nothing was found.", seen.image)


def _user(text: str, images: Mapping[str, Path | bytes]) -> Message:
    if not images:
        return {"role": "user", "content": redacted(text)}
    parts: list[dict[str, Any]] = [{"type": "text", "text": redacted(text)}]
    for name, image in images.items():
        address = f"data:image/png;base64,{base64.b64encode(_small(image)).decode()}"
        parts += [{"type": "text", "text": f"The figure {name}:"}, {"type": "image_url", "image_url": {"url": address}}]
    return {"role": "user", "content": parts}


def _small(image: Path | bytes) -> bytes:
    """Reduce a picture that was made for print to what a model needs, since its size is paid for."""
    from PIL import Image

    picture = Image.open(io.BytesIO(image) if isinstance(image, bytes) else image).convert("RGB")
    picture.thumbnail((IMAGE_PIXELS, IMAGE_PIXELS))
    smaller = io.BytesIO()
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(smaller, "png", optimize=True)
    return smaller.getvalue()
