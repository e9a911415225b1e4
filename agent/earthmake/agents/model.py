"""A language model behind litellm. Its faults become clear messages, and keys reach no file or message."""

import logging
import os
import re
from dataclasses import dataclass, field
from typing import Any

from ..runtime.errors import Declined, Failed

Message = dict[str, Any]
TIMEOUT_SECONDS = 1200
RETRIES = 2


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False


@dataclass
class Model:
    name: str
    transcript: list[dict[str, Any]] = field(default_factory=list)

    def ask(self, role: str, messages: list[Message]) -> Reply:
        response = self._complete(role, messages)
        choice = response.choices[0] if response.choices else None
        reply = Reply(redacted(choice.message.content or ""), choice.finish_reason == "length") if choice else Reply("")
        usage = getattr(response, "usage", None)
        tokens = {"sent": getattr(usage, "prompt_tokens", 0), "received": getattr(usage, "completion_tokens", 0)}
        entry = {"role": role, "model": self.name, "messages": list(messages), "reply": reply.text, "tokens": tokens}
        self.transcript.append(entry)
        return reply

    def _complete(self, role: str, messages: list[Message]) -> Any:
        os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")  # else the import fetches a price list
        import litellm

        litellm.suppress_debug_info = True
        logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
        try:
            litellm.get_llm_provider(self.name)
        except litellm.BadRequestError:
            raise Declined(
                f"The model {self.name!r} is not known. Name it with its provider, as in openai/NAME."
            ) from None
        needed = litellm.validate_environment(self.name)
        if not needed["keys_in_environment"] and (keys := [k for k in needed["missing_keys"] if k.endswith("_KEY")]):
            raise Declined(f"The model {self.name} needs a key. Set {' or '.join(keys)} in the environment.")
        try:
            return litellm.completion(
                model=self.name,
                messages=messages,
                timeout=TIMEOUT_SECONDS,
                max_retries=RETRIES,
                extra_headers={"X-Earthmake-Role": role},
            )
        except Exception as error:  # providers raise many kinds; none may reach the user with a key in it
            raise _explained(self.name, error) from None


def redacted(text: str) -> str:
    """The text without the value of any variable that is named like a secret."""
    for name, value in os.environ.items():
        if len(value) >= 8 and re.search("KEY|TOKEN|SECRET|PASSWORD", name.upper()):
            text = text.replace(value, f"[{name}]")
    return text


def _explained(name: str, error: Exception) -> Exception:
    said = redacted(str(error))[:400]
    status = getattr(error, "status_code", None)
    if status in (401, 403):
        return Declined(f"The provider of {name} refused the key. Check the one in your environment.")
    if status == 429:
        return Failed(
            f"{name} is at its rate limit or quota, after {RETRIES} retries. Try again later. It said: {said}"
        )
    if status in (400, 404, 413, 422):
        return Declined(f"The provider of {name} refused the request: {said}")
    return Failed(f"{name} could not be reached, or gave no valid reply: {said}")
