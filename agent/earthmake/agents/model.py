"""Language models behind litellm, one for each role. Calls are counted, capped and kept, and keys reach no file."""

import logging
import os
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any

from ..library.search import Embedder
from ..runtime.errors import Declined, Failed, unknown
from ..site.agent_settings import AgentSettings, Endpoint
from ..site.secrets import redacted
from .journal import Journal

log = logging.getLogger(__name__)
Message = dict[str, Any]
RETRIES = 2
RESUME = "The work so far is kept: the same command goes on from here, and does not pay for it again."
_IMPORTING = threading.Lock()


class TooLong(Declined):
    """The prompt does not fit into the model's context."""


class Unusable(Declined):
    """The model cannot be asked anything, with this name or key."""


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False


@dataclass
class Spent:
    calls: int = 0
    tokens: int = 0
    dollars: float = 0.0
    unpriced: int = 0  # calls to a model with no known price
    recalled: int = 0  # calls that an earlier run paid for

    @classmethod
    def total(cls, parts: Iterable["Spent"]) -> "Spent":
        return cls(*map(sum, zip(*map(astuple, parts), strict=True)))

    def __str__(self) -> str:
        cost = f"${self.dollars:.2f}" + (f" and {self.unpriced} with no known price" if self.unpriced else "")
        cost = "no known price" if self.unpriced and not self.dollars else cost
        again = f" {self.recalled} more came from an earlier run." if self.recalled else ""
        return f"Model calls: {self.calls}, with {self.tokens:,} tokens and {cost}.{again}"


_METER: ContextVar[list[Spent]] = ContextVar("meter")


@contextmanager
def metered() -> Iterator[list[Spent]]:
    """What each model that is made meanwhile spends, whether or not its command ends with an answer."""
    token = _METER.set([])
    try:
        yield _METER.get()
    finally:
        _METER.reset(token)


def roles() -> list[str]:
    """Each role has its instructions in a file of its name."""
    return sorted(path.stem for path in (Path(__file__).with_name("prompts") / "roles").glob("*.md"))


@dataclass
class Model:
    """The models of one command. `name` plays each role that the settings give to no other."""

    name: str
    settings: AgentSettings
    journal: Journal
    spent: Spent = field(default_factory=Spent)
    transcript: list[dict[str, Any]] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    unfinished: bool = False  # something was left out for a cause that may pass
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        for role in self.settings.models.keys() - roles():
            raise Unusable(f"agents.models in the settings: {unknown('role', role, roles())}")
        _METER.get([]).append(self.spent)

    def endpoint(self, role: str) -> Endpoint:
        return _endpoint(self.settings.models.get(role, self.name))

    def sees_images(self, role: str) -> bool:
        """False only where that is known. Another model is tried, and its refusal is reported."""
        endpoint = self.endpoint(role)
        if endpoint.sees_images is not None:
            return endpoint.sees_images
        prices = _litellm().model_cost
        known = prices.get(endpoint.name) or prices.get(endpoint.name.partition("/")[2])
        return not known or bool(known.get("supports_vision"))

    def ask(self, role: str, messages: list[Message]) -> Reply:
        endpoint = self.endpoint(role)
        request = [role, endpoint.model_dump(), self.settings.reply_tokens, messages]
        if answer := self.journal.recall(request):
            with self._lock:
                self.spent.recalled += 1
        else:
            self.journal.keep(request, answer := self._complete(role, endpoint, messages))
        shown = [message | {"content": _without_images(message["content"])} for message in messages]
        self.transcript.append({"role": role, "model": endpoint.name, "messages": shown, **answer})
        return Reply(answer["reply"], answer["cut_off"])

    def probe(self) -> None:
        """One short call that is not kept, which raises what any call would."""
        self._complete("doctor", _endpoint(self.name), [{"role": "user", "content": "Reply with the word ready."}])

    def embedder(self) -> Embedder | None:
        if self.settings.embedding is None:
            return None
        endpoint = _endpoint(self.settings.embedding)

        def embed(texts: list[str]) -> list[list[float]]:
            response = self._call("embedding", endpoint, "embedding", input=texts)
            if len(response.data) != len(texts):
                raise Failed(f"{endpoint.name} gave {len(response.data)} vectors for {len(texts)} texts.")
            return [row["embedding"] for row in response.data]

        return Embedder(endpoint.name, embed)

    def leave_out(self, text: str) -> None:
        if text and text not in self.left_out:
            log.warning("Left out: %s", text)
            self.left_out.append(text)

    @contextmanager
    def optional(self, what: str) -> Iterator[None]:
        """Work that the answer can do without. If it fails, the report says so."""
        try:
            yield
        except (Declined, Failed) as cause:
            self.unfinished |= isinstance(cause, Failed)
            self.leave_out(f"{what}. {getattr(cause, 'summary', None) or ' '.join(str(cause).split())[:500]}")

    def _complete(self, role: str, endpoint: Endpoint, messages: list[Message]) -> dict[str, Any]:
        bound = {"max_tokens": self.settings.reply_tokens} if self.settings.reply_tokens else {}
        response = self._call("completion", endpoint, role, messages=messages, **bound)
        choice = response.choices[0] if response.choices else None
        usage = getattr(response, "usage", None)
        return {
            "reply": redacted(choice.message.content or "").encode(errors="replace").decode() if choice else "",
            "cut_off": bool(choice and choice.finish_reason == "length"),
            "tokens": {"sent": getattr(usage, "prompt_tokens", 0), "received": getattr(usage, "completion_tokens", 0)},
        }

    def _call(self, kind: str, endpoint: Endpoint, role: str, **request: Any) -> Any:
        litellm = _litellm()
        address = _address(litellm, endpoint)
        with self._lock:
            for name, most in self.settings.caps:
                if getattr(self.spent, name) >= most and (most or name == "calls" or getattr(self.spent, name)):
                    raise Failed(f"The cap of {most:,} {name} was reached. It is agents.caps.{name} in the settings.")
            self.spent.calls += 1
        try:
            response = getattr(litellm, kind)(
                model=endpoint.name,
                timeout=self.settings.timeout_seconds,
                max_retries=RETRIES,
                extra_headers={"X-Earthmake-Role": role},
                **address,
                **request,
            )
        except Exception as error:  # providers raise many kinds; none may reach the user with a key in it
            raise _explained(endpoint.name, error) from None
        dollars = None
        with suppress(Exception):  # litellm raises a bare Exception for a model that it has no price for
            dollars = litellm.completion_cost(response, model=endpoint.name)
        with self._lock:
            self.spent.tokens += getattr(getattr(response, "usage", None), "total_tokens", 0) or 0
            self.spent.dollars += dollars or 0.0
            self.spent.unpriced += not dollars
        return response


def _litellm() -> Any:
    with _IMPORTING:  # roles run side by side, and litellm cannot be imported by two threads at once
        os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")  # else the import fetches a price list
        import litellm

    litellm.suppress_debug_info = True
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    return litellm


def _endpoint(entry: str | Endpoint) -> Endpoint:
    return Endpoint(name=entry) if isinstance(entry, str) else entry


def _address(litellm: Any, endpoint: Endpoint) -> dict[str, str]:
    try:
        litellm.get_llm_provider(endpoint.name)
    except litellm.BadRequestError:
        raise Unusable(
            f"The model {endpoint.name!r} is not known. Name it with its provider, as in openai/NAME."
        ) from None
    if endpoint.api_base:  # a config.yaml may come with a download, so it cannot send a provider's key elsewhere
        return {"api_base": endpoint.api_base, "api_key": os.environ.get("EARTHMAKE_API_KEY") or "none"}
    needed = litellm.validate_environment(endpoint.name)
    if not needed["keys_in_environment"] and (keys := [k for k in needed["missing_keys"] if k.endswith("_KEY")]):
        raise Unusable(f"The model {endpoint.name} needs a key. Set {' or '.join(keys)} in the environment.")
    return {}


def _without_images(content: str | list[dict[str, Any]]) -> str:
    return content if isinstance(content, str) else "\n".join(part.get("text", "(an image)") for part in content)


def _explained(name: str, error: Exception) -> Exception:
    said = redacted(str(error))[:400]
    status = getattr(error, "status_code", None)
    if status in (401, 403):
        return Unusable(f"The provider of {name} refused the key. Check the one in your environment.")
    if status == 429:
        return Failed(
            f"{name} is at its rate limit or quota, after {RETRIES} retries. Try again later. It said: {said}"
        )
    if status == 408:
        return Failed(f"{name} did not reply in time. The limit is agents.timeout_seconds in the settings.")
    if status in (400, 413) and re.search(r"context.?(size|length|window)|too long", said, re.IGNORECASE):
        return TooLong(f"The prompt is too long for {name}: {said}")
    if status in (400, 404, 413, 422):
        return Declined(f"The provider of {name} refused the request: {said}")
    return Failed(f"{name} could not be reached, or gave no valid reply: {said}")
