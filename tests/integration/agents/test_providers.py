"""Each provider and search service against a loopback mock that follows its documentation."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from earthmake.agents import online, provider
from earthmake.agents.journal import Journal
from earthmake.agents.literature import Sources
from earthmake.agents.model import Model
from earthmake.config.agent_settings import AgentSettings
from earthmake.runtime.core.errors import Declined, Failed

CLAUDE, BEDROCK = "anthropic/claude-sonnet-4-6", "bedrock/us.anthropic.claude-sonnet-4-6"
OPENAI, GEMINI, OLLAMA = "openai/gpt-4o", "gemini/gemini-2.5-flash", "ollama_chat/qwen3"
MESSAGES = [{"role": "system", "content": "The manual."}, {"role": "user", "content": "The question."}]
SAID = {"role": "assistant", "content": "ready"}
# By the end of the path. Where there is a cache, 1,000 tokens are new, 8,000 are read from it and 100 are the reply.
REPLIES = {
    "/messages": {
        **{"id": "1", "type": "message", "role": "assistant", "model": "claude-sonnet-4-6", "stop_reason": "end_turn"},
        "content": [{"type": "text", "text": "ready"}],
        "usage": {"input_tokens": 1000, "cache_read_input_tokens": 8000, "output_tokens": 100},
    },
    "/converse": {
        "output": {"message": {"role": "assistant", "content": [{"text": "ready"}]}},
        "stopReason": "end_turn",
        "usage": {"inputTokens": 1000, "cacheReadInputTokens": 8000, "outputTokens": 100, "totalTokens": 9100},
    },
    "/completions": {
        **{"id": "1", "object": "chat.completion", "created": 0, "model": "gpt-4o-2024-08-06"},
        "choices": [{"index": 0, "finish_reason": "stop", "message": SAID}],
        "usage": {"prompt_tokens": 9000, "completion_tokens": 100, "total_tokens": 9100}
        | {"prompt_tokens_details": {"cached_tokens": 8000}},
    },
    ":generateContent": {
        "candidates": [{"content": {"role": "model", "parts": [{"text": "ready"}]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 9000, "candidatesTokenCount": 100, "totalTokenCount": 9100},
    },
    "/embeddings": {
        **{"object": "list", "model": "text-embedding-3-small"},
        "data": [{"object": "embedding", "index": 0, "embedding": [1.0]}],
        "usage": {"prompt_tokens": 1_000_000, "total_tokens": 1_000_000},
    },
    "/api/show": {"model_info": {"qwen3.context_length": 40_960}, "template": ""},
    "/api/chat": {"model": "qwen3", "message": SAID, "done": True, "prompt_eval_count": 9, "eval_count": 1},
    "/works": {"results": [{"id": "W1", "title": "Warm water volume"}]},
    "/api.php": {"query": {"pages": [{"title": "ENSO", "fullurl": "https://en.wikipedia.org/wiki/ENSO"}]}},
    "/query": '<feed xmlns="http://www.w3.org/2005/Atom"/>',
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        path = self.path.partition("?")[0]
        status, headers = 200, {}
        reply = next(reply for end, reply in REPLIES.items() if path.endswith(end))
        if path != "/api/show":
            self.server.asked.append(SimpleNamespace(path=self.path, headers=self.headers, body=body, at=time.time()))
            if self.server.faults:
                status, headers, message = self.server.faults.pop(0)
                reply = {"type": "error", "message": message, "error": {"message": message, "code": status}}
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url, server.asked, server.faults, server.waits = f"http://127.0.0.1:{server.server_port}", [], [], []
    for name in ("ANTHROPIC", "OPENAI", "GEMINI", "OLLAMA", "AZURE", "OPENROUTER"):
        monkeypatch.setenv(f"{name}_API_BASE", server.url)
        monkeypatch.setenv(f"{name}_API_KEY", "made-up-key")
        monkeypatch.delenv(f"{name}_BASE_URL", raising=False)
    for name in ("PROFILE", "ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN", "ROLE_ARN"):
        monkeypatch.delenv(f"AWS_{name}", raising=False)
    Path("aws").write_text("[default]\naws_access_key_id = MADEUP\naws_secret_access_key = made-up\n")
    aws = {"EC2_METADATA_DISABLED": "true", "BEDROCK_RUNTIME_ENDPOINT": server.url, "REGION": "us-east-1"}
    aws |= {"SHARED_CREDENTIALS_FILE": "aws", "CONFIG_FILE": "absent", "BEARER_TOKEN_BEDROCK": "made-up-token"}
    for name, value in aws.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    monkeypatch.setenv("AZURE_API_VERSION", "2024-10-21")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(provider, "time", SimpleNamespace(sleep=server.waits.append))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def asked(name, messages=MESSAGES, **settings):
    model = Model(name, AgentSettings(**settings), Journal(str(Path.cwd())))
    assert model.ask("planner", messages).text == "ready"
    return model


@pytest.mark.parametrize(("name", "busy"), [(CLAUDE, 529), (BEDROCK, 503), (OPENAI, 500), (GEMINI, 503), (OLLAMA, 503)])
def test_a_busy_provider_is_tried_again_when_it_says(mock, name, busy):
    mock.faults += [(busy, {}, "Overloaded"), (busy, {}, "Overloaded"), (429, {"Retry-After": "17"}, "Slow down")]
    assert asked(name).spent.calls == 1
    assert len(mock.asked) == 4
    assert 3 <= mock.waits[0] < 6 <= mock.waits[1] < 12 and mock.waits[2] == 17


@pytest.mark.parametrize(
    ("name", "fault", "tries", "said"),
    [
        (CLAUDE, (529, {}, "Overloaded"), 5, "overloaded.*after 5 tries"),
        (CLAUDE, (429, {"Retry-After": "3600"}, "Slow down"), 1, r"quota\. Try again in 60 minutes"),
        (OPENAI, (429, {}, "insufficient_quota"), 1, "quota"),
        (CLAUDE, (401, {}, "invalid x-api-key"), 1, "refused the key"),
        (CLAUDE, (403, {}, "No permission"), 1, "denies.*No permission"),
        (OPENAI, (403, {}, "Country not supported"), 1, "denies.*Country not supported"),
        (GEMINI, (403, {}, "PERMISSION_DENIED"), 1, "denies"),
        (BEDROCK, (403, {}, "You don't have access to the model"), 1, "denies.*have access"),
    ],
)
def test_a_lasting_fault_is_named(mock, name, fault, tries, said):
    mock.faults += [fault] * 9
    with pytest.raises((Declined, Failed), match=said):
        asked(name)
    assert len(mock.asked) == tries


def test_ollama_gets_a_context_that_holds_the_prompt_or_no_prompt(mock):
    asked(OLLAMA, [{"role": "user", "content": "word " * 20_000}])
    assert 24_096 < mock.asked[0].body["options"]["num_ctx"] <= 40_960
    with pytest.raises(provider.TooLong, match="holds 40,960"):
        asked(OLLAMA, [{"role": "user", "content": "word " * 41_000}])
    assert len(mock.asked) == 1


def test_bedrock_takes_a_bearer_token_or_the_default_profile_and_gets_a_reply_limit(mock, monkeypatch):
    asked(BEDROCK)
    monkeypatch.delenv("AWS_BEARER_TOKEN_BEDROCK")
    asked(BEDROCK, reply_tokens=500)
    by_token, by_profile = mock.asked
    assert by_token.headers["Authorization"] == "Bearer made-up-token"
    assert "Credential=MADEUP/" in by_profile.headers["Authorization"]
    assert [each.body["inferenceConfig"]["maxTokens"] for each in mock.asked] == [32_000, 500]


# Dollars for a million tokens that are new, cached and in the reply, from the providers' price lists.
@pytest.mark.parametrize(
    ("name", "prices", "marks"),
    [
        (CLAUDE, (3, 0.3, 15), 2),
        (BEDROCK, (3.3, 0.33, 16.5), 2),
        (BEDROCK.replace("/", "/converse/"), (3.3, 0.33, 16.5), 2),
        (OPENAI, (2.5, 1.25, 10), 0),
        ("azure/our-deployment", (2.5, 1.25, 10), 0),
    ],
)
def test_the_prompt_is_cached_and_priced_so(mock, name, prices, marks):
    spent = asked(name).spent
    sent = json.dumps(mock.asked[0].body)
    assert sent.count("cache_control") + sent.count("cachePoint") == marks
    assert "cache" not in json.dumps(MESSAGES)
    assert (spent.tokens, spent.cached) == (9100, 8000)
    assert spent.dollars == pytest.approx((1000 * prices[0] + 8000 * prices[1] + 100 * prices[2]) / 1e6)


def test_the_dollar_cap_counts_embeddings_and_the_price_that_a_router_states(mock, monkeypatch):
    completion = REPLIES["/completions"]
    monkeypatch.setitem(
        REPLIES, "/completions", completion | {"model": "new", "usage": completion["usage"] | {"cost": 0.5}}
    )
    model = asked("openrouter/maker/new", embedding="openai/text-embedding-3-small", caps={"dollars": 0.51})
    model.embedder().embed(["text"])
    assert model.spent.dollars == pytest.approx(0.52)
    with pytest.raises(Failed, match=r"cap of 0\.51 dollars"):
        model.probe()


@pytest.fixture
def sources(mock, monkeypatch):
    monkeypatch.setattr(online, "ARXIV_SECONDS", 0.2)
    addresses = {"openalex": f"{mock.url}/works", "arxiv": f"{mock.url}/query", "web": f"{mock.url}/api.php"}
    return Sources(Model(OPENAI, AgentSettings(online=True, **addresses), Journal(str(Path.cwd()))))


def test_openalex_alone_gets_its_key_and_arxiv_its_pause(mock, sources, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", "made-up")
    assert "Warm water volume" in sources.literature("recharge") + sources.literature("discharge")
    assert ["api_key=made-up" in each.path for each in mock.asked] == [True, False, True, False]
    assert mock.asked[3].at - mock.asked[1].at >= 0.2


def test_a_search_that_is_turned_away_names_the_remedy(mock, sources, monkeypatch):
    monkeypatch.setenv("EARTHMAKE_CONTACT", "user@example.org")
    mock.faults += [(403, {}, "Set a user-agent"), (429, {}, "Rate limit exceeded")]
    assert not sources.web("ENSO") + sources.literature("ENSO")
    assert " (user@example.org) python-requests/" in mock.asked[0].headers["User-Agent"]
    wikipedia, openalex = sources.model.left_out
    assert "EARTHMAKE_CONTACT" in wikipedia and "OPENALEX_API_KEY" in openalex
