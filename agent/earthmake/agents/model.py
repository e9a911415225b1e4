"""Language models, one for each role. Calls are counted, capped and kept, and keys reach no file."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..config.agent_settings import AgentSettings, Endpoint
from ..config.secrets import redacted
from ..library.search import Embedder
from ..runtime.core.errors import Declined, Failed, unknown
from . import provider
from .journal import Journal
from .provider import Unusable
from .spending import Spent, meter

log = logging.getLogger(__name__)
Message = dict[str, Any]
RESUME = "The work so far is kept: the same command goes on from here, and does not pay for it again."


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False


def roles() -> list[str]:
    """List the roles. Each has its instructions in a file of its name."""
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
    lasting: list[str] = field(default_factory=list)  # those about the plan or its review, which new text leaves true
    unfinished: bool = False  # something was left out for a cause that may pass
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        strays = self.settings.models.keys() - roles()
        if strays:
            raise Unusable(f"agents.models in the settings: {unknown('role', min(strays), roles())}")
        meter(self.spent)

    def endpoint(self, role: str) -> Endpoint:
        return _endpoint(self.settings.models.get(role, self.name))

    def sees_images(self, role: str) -> bool:
        endpoint = self.endpoint(role)
        if endpoint.sees_images is None:
            return provider.may_see_images(endpoint.name)
        return endpoint.sees_images

    def ask(self, role: str, messages: list[Message]) -> Reply:
        """Get a reply, from the journal if an earlier run of this command has paid for it."""
        endpoint = self.endpoint(role)
        request = [role, endpoint.model_dump(), self.settings.reply_tokens, messages]
        if answer := self.journal.recall(request):
            with self._lock:
                self.spent.recalled += 1
        else:
            answer = self._complete(role, endpoint, messages)
            self.journal.keep(request, answer)
        shown = [message | {"content": _without_images(message["content"])} for message in messages]
        self.transcript.append({"role": role, "model": endpoint.name, "messages": shown, **answer})
        return Reply(answer["reply"], answer["cut_off"])

    def probe(self) -> None:
        """Make one short call that is not kept, which raises what any call would."""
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

    def leave_out(self, text: str, lasting: bool = False) -> None:
        """Note for the report that some work was not done."""
        if text and text not in self.left_out:
            log.warning("Left out: %s", text)
            self.left_out.append(text)
            if lasting:
                self.lasting.append(text)

    @contextmanager
    def optional(self, what: str, lasting: bool = False) -> Iterator[None]:
        """Do work that the answer can do without. If it fails, the report says so."""
        try:
            yield
        except (Declined, Failed) as cause:
            self.unfinished |= isinstance(cause, Failed)
            # A refusal has a summary that does not quote the model.
            reason = getattr(cause, "summary", None) or " ".join(str(cause).split())[:500]
            self.leave_out(f"{what}. {reason}", lasting)

    def _complete(self, role: str, endpoint: Endpoint, messages: list[Message]) -> dict[str, Any]:
        bound = {"max_tokens": self.settings.reply_tokens} if self.settings.reply_tokens else {}
        response = self._call("completion", endpoint, role, messages=messages, **bound)
        text, cut_off = "", False
        if response.choices:
            choice = response.choices[0]
            # Half of a surrogate pair is valid in JSON, and cannot be written to a file.
            text = redacted(choice.message.content or "").encode(errors="replace").decode()
            cut_off = choice.finish_reason == "length"
        usage = getattr(response, "usage", None)
        return {
            "reply": text,
            "cut_off": cut_off,
            "tokens": {"sent": getattr(usage, "prompt_tokens", 0), "received": getattr(usage, "completion_tokens", 0)},
        }

    def _call(self, kind: str, endpoint: Endpoint, role: str, **request: Any) -> Any:
        """Make one call within the caps, and count what it cost."""
        address = provider.address(endpoint)
        with self._lock:
            self._check_caps()
            self.spent.calls += 1
        response, dollars = provider.call(
            kind, endpoint.name, role, timeout=self.settings.timeout_seconds, **address, **request
        )
        usage = getattr(response, "usage", None)
        with self._lock:
            if not (dollars or self.spent.unpriced or endpoint.api_base):
                log.warning("No price is known for %s, so only the caps on calls and tokens hold.", endpoint.name)
            self.spent.tokens += getattr(usage, "total_tokens", 0) or 0
            self.spent.cached += getattr(getattr(usage, "prompt_tokens_details", None), "cached_tokens", 0) or 0
            self.spent.dollars += dollars or 0.0
            self.spent.unpriced += not dollars
        return response

    def _check_caps(self) -> None:
        for name, cap in self.settings.caps:
            spent = getattr(self.spent, name)
            # A cap of 0 dollars still allows a model that costs nothing.
            if spent >= cap and (spent or name == "calls"):
                raise Failed(f"The cap of {cap:,} {name} was reached. It is agents.caps.{name} in the settings.")


def _endpoint(entry: str | Endpoint) -> Endpoint:
    return Endpoint(name=entry) if isinstance(entry, str) else entry


def _without_images(content: str | list[dict[str, Any]]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text", "(an image)") for part in content)
