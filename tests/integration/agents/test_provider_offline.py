"""litellm talks to the configured model and to nothing else."""

import os
import subprocess
import sys

from support.replay import replaying

# In a process of its own, since litellm looks things up when it is imported. The hook stops each attempt.
PROGRAM = """
import sys

def only_the_model(event, arguments):
    if event == "socket.getaddrinfo" and (arguments[0], str(arguments[1])) != ("127.0.0.1", sys.argv[1]):
        print("looked up", arguments[:2])
        raise OSError("stopped")

sys.addaudithook(only_the_model)

from earthmake.agents.journal import Journal
from earthmake.agents.model import Model
from earthmake.config.agent_settings import AgentSettings
from earthmake.runtime.core.errors import Declined, Failed

for name in sys.argv[2:]:
    local = {"name": name, "api_base": f"http://127.0.0.1:{sys.argv[1]}/v1"}
    model = Model(name, AgentSettings(models={"planner": local}), Journal(name))
    model.sees_images("planner")
    try:
        model.ask("planner", [{"role": "user", "content": "an unpublished idea"}])
    except (Declined, Failed):  # the stand-in speaks OpenAI's protocol only
        pass
"""
MODELS = ["openai/llama-3-8b", "anthropic/claude-sonnet-4-5", "hosted_vllm/llama-2-7b", "ollama_chat/llama3"]


def test_no_host_is_looked_up_but_the_models(monkeypatch, tmp_path):
    with replaying(monkeypatch, {"planner": ["ready"] * len(MODELS)}) as requests:
        port = os.environ["OPENAI_API_BASE"].removesuffix("/v1").rpartition(":")[2]
        plain = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
        done = subprocess.run(
            [sys.executable, "-c", PROGRAM, port, *MODELS],
            env=plain | {"EARTHMAKE_HOME": str(tmp_path)},
            capture_output=True,
            text=True,
            check=False,
        )
    assert done.returncode == 0, done.stderr
    assert "looked up" not in done.stdout
    asked = {request["model"] for request in requests if "messages" in request}  # Ollama is also asked about its model
    assert asked == {name.partition("/")[2] for name in MODELS}
