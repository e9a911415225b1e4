"""One call through litellm: where it goes, what it costs, and what its errors mean."""

import logging
import os
import random
import re
import threading
import time
from contextlib import suppress
from typing import Any

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from ..config.agent_settings import Endpoint
from ..config.secrets import redacted
from ..runtime.core.errors import Declined, Failed

log = logging.getLogger(__name__)
RETRIES = 4
LONGEST_WAIT = 120  # seconds. A provider that asks for more has a quota used up, and the user should hear of it.
AWS = ("bedrock", "sagemaker", "sagemaker_chat")
OLLAMA = ("ollama", "ollama_chat")
# Claude caches a prompt only up to a mark. OpenAI and Gemini cache its start by themselves.
CACHE_MARKS = [{"location": "message", "role": "system"}, {"location": "message", "index": -1}]
_IMPORTING = threading.Lock()


class TooLong(Declined):
    """The prompt does not fit into the model's context."""


class Unusable(Declined):
    """The model cannot be asked anything, with this name or key."""


def call(kind: str, name: str, role: str, **request: Any) -> tuple[Any, float | None]:
    """Make a `completion` or an `embedding`. Give the response, and its price in dollars where that is known."""
    if kind == "completion":
        request = _provider_options(name, request) | request
    send = getattr(_litellm(), kind)
    retries = 0
    while True:
        try:
            # litellm's own retries reach only the providers that it calls through OpenAI's client.
            response = send(model=name, max_retries=0, extra_headers={"X-Earthmake-Role": role}, **request)
            return response, response._hidden_params.get("response_cost")
        except Exception as error:  # providers raise many kinds; none may reach the user with a key in it
            wait = _seconds_to_wait(error, retries)
            if wait is None or wait > LONGEST_WAIT or retries == RETRIES:
                raise _explained(name, error, retries, wait) from None
        log.info("%s is busy or out of reach. Trying again in %.0f s.", name, wait)
        time.sleep(wait)
        retries += 1


def may_see_images(name: str) -> bool:
    """Say no only where that is known. Another model is tried, and its refusal is reported."""
    known = _listed(name)
    return not known or bool(known.get("supports_vision"))


def address(endpoint: Endpoint) -> dict[str, str]:
    """Give the arguments that say where a call goes, and decline a model whose name or key cannot work."""
    litellm = _litellm()
    try:
        provider = litellm.get_llm_provider(endpoint.name)[1]
    except litellm.BadRequestError:
        raise Unusable(
            f"The model {endpoint.name!r} is not known. Name it with its provider, as in openai/NAME."
        ) from None
    if endpoint.api_base:  # a config.yaml may come with a download, so it cannot send a provider's key elsewhere
        return {"api_base": endpoint.api_base, "api_key": os.environ.get("EARTHMAKE_API_KEY") or "none"}
    if provider in AWS:  # litellm's check knows neither a bearer token nor the default profile, though its call does
        return {}
    needed = litellm.validate_environment(endpoint.name)
    if needed["keys_in_environment"]:
        return {}
    keys = [name for name in needed["missing_keys"] if name.endswith("_KEY")]
    if keys:
        raise Unusable(f"The model {endpoint.name} needs a key. Set {' or '.join(keys)} in the environment.")
    return {}


def _litellm() -> Any:
    with _IMPORTING:  # roles run side by side, and litellm cannot be imported by two threads at once
        os.environ["LITELLM_OFFLINE_MODE"] = "true"  # else it fetches prices, headers and tokenizers by itself
        import litellm

    litellm.suppress_debug_info = True
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    return litellm


def _listed(name: str) -> dict[str, Any]:
    """Give the model's entry in litellm's list, which is empty for a model that it lacks."""
    models = _litellm().model_cost
    return dict(models.get(name) or models.get(name.partition("/")[2]) or models.get(name.rpartition("/")[2]) or {})


def _provider_options(name: str, request: dict[str, Any]) -> dict[str, Any]:
    """Set what a provider's own defaults get wrong for long prompts and long replies."""
    provider = _litellm().get_llm_provider(name)[1]
    known = _listed(name)
    options: dict[str, Any] = {}
    if provider in OLLAMA:
        options["num_ctx"] = _ollama_context(name, request)
    if provider == "bedrock":  # it charges this number to the quota at once, so the model's limit is too much
        options["max_tokens"] = min(known.get("max_output_tokens") or 4096, 32_000)
    if "claude" in name and provider != "openai" and known.get("supports_prompt_caching", provider == "anthropic"):
        options["cache_control_injection_points"] = CACHE_MARKS
    return options


def _ollama_context(name: str, request: dict[str, Any]) -> int:
    """Choose a context that holds the prompt and its reply. Ollama drops what does not fit, and does not say so."""
    litellm = _litellm()
    from litellm.llms.ollama.common_utils import OllamaModelInfo

    # The model's own tokenizer is not at hand, and may need a fifth more than this one.
    prompt = int(1.2 * litellm.token_counter(messages=request["messages"], use_default_image_token_count=True))
    needed = prompt + request.get("max_tokens", 4096)
    context = max(16_384, 2 ** needed.bit_length())  # in few sizes, since each new one reloads the model
    limit = OllamaModelInfo().get_runtime_model_info(name, request.get("api_base")).get("max_input_tokens") or context
    if prompt >= limit:
        raise TooLong(f"The prompt is too long for {name}: about {prompt:,} tokens, and its context holds {limit:,}.")
    return int(min(context, limit))


def _seconds_to_wait(error: Exception, retries: int) -> float | None:
    """Give the wait that the provider asks for, else one that doubles. There is none if no retry can help."""
    status = getattr(error, "status_code", 0)
    if (status != 429 and status < 500) or "insufficient_quota" in str(error):
        return None
    headers = getattr(error, "litellm_response_headers", None) or {}
    with suppress(KeyError, ValueError):
        return abs(float(headers["retry-after-ms"])) / 1000
    with suppress(KeyError, InvalidHeader):
        return Retry().parse_retry_after(headers["retry-after"])
    # An overload lasts longer than a dropped connection. Chance keeps roles that run side by side apart.
    first = 3.0 if headers or status != 500 else 0.1
    return float(first * 2**retries * random.uniform(1, 1.25))


def _explained(name: str, error: Exception, retries: int, wait: float | None) -> Exception:
    """Turn a provider's error into one that gives the cause and the remedy."""
    said = redacted(str(error))[:400]
    status = getattr(error, "status_code", None)
    tried = f", after {retries + 1} tries" if retries else ""
    if status == 401:
        return Unusable(f"The provider of {name} refused the key. Check the one in your environment. It said: {said}")
    if status == 403:
        return Unusable(f"The provider denies this account, or this region, access to {name}. It said: {said}")
    if status == 429:
        advice = "Try again later."
        if wait and wait > LONGEST_WAIT:
            advice = f"Try again in {wait / 60:.0f} minutes."
        return Failed(f"{name} is at its rate limit or quota{tried}. {advice} It said: {said}")
    if status == 408:
        return Failed(f"{name} did not reply in time. The limit is agents.timeout_seconds in the settings.")
    if status in (400, 413) and re.search(r"context.?(size|length|window)|too long", said, re.IGNORECASE):
        return TooLong(f"The prompt is too long for {name}: {said}")
    if status in (400, 402, 404, 413, 422):
        return Declined(f"The provider of {name} refused the request: {said}")
    return Failed(f"{name} is overloaded, could not be reached or gave no valid reply{tried}: {said}")
