"""One call through litellm: where it goes, what it costs, and what its errors mean."""

import logging
import os
import re
import threading
from contextlib import suppress
from typing import Any

from ..config.agent_settings import Endpoint
from ..config.secrets import redacted
from ..runtime.core.errors import Declined, Failed

RETRIES = 2
_IMPORTING = threading.Lock()


class TooLong(Declined):
    """The prompt does not fit into the model's context."""


class Unusable(Declined):
    """The model cannot be asked anything, with this name or key."""


def call(kind: str, name: str, role: str, **request: Any) -> tuple[Any, float | None]:
    """Make a `completion` or an `embedding`. Give the response, and its price in dollars where that is known."""
    litellm = _litellm()
    try:
        response = getattr(litellm, kind)(
            model=name, max_retries=RETRIES, extra_headers={"X-Earthmake-Role": role}, **request
        )
    except Exception as error:  # providers raise many kinds; none may reach the user with a key in it
        raise _explained(name, error) from None
    with suppress(Exception):  # litellm raises a bare Exception for a model that it has no price for
        return response, litellm.completion_cost(response, model=name)
    return response, None


def may_see_images(name: str) -> bool:
    """Say no only where that is known. Another model is tried, and its refusal is reported."""
    prices = _litellm().model_cost
    known = prices.get(name) or prices.get(name.partition("/")[2])
    return not known or bool(known.get("supports_vision"))


def address(endpoint: Endpoint) -> dict[str, str]:
    litellm = _litellm()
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


def _litellm() -> Any:
    with _IMPORTING:  # roles run side by side, and litellm cannot be imported by two threads at once
        os.environ["LITELLM_OFFLINE_MODE"] = "true"  # else it fetches prices, headers and tokenizers by itself
        import litellm

    litellm.suppress_debug_info = True
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    return litellm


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
