"""An OpenAI-compatible endpoint on loopback that replays replies by role and order, whatever the prompt says."""

import json
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

MODEL = "openai/replay"
KEY = "sk-test-0123456789abcdef"
RECORDED = Path(__file__).parents[1] / "recorded"


def recorded(name):
    """The model-written replies in tests/recorded/NAME/, from files named like 01-planner.txt."""
    replies = defaultdict(list)
    for path in sorted((RECORDED / name).glob("*-*.txt")):
        replies[path.stem.partition("-")[2]].append(path.read_text("utf-8"))
    return dict(replies)


@contextmanager
def replaying(monkeypatch, replies):
    """Serve `replies`, a list for each role, and yield the requests as they come.

    A reply is its text, or a dict with `text` and `finish_reason`, or with the `status` and `body` of a fault.
    An outage that comes last goes on.
    """
    left, requests = {role: list(texts) for role, texts in replies.items()}, []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            role = self.headers["X-Earthmake-Role"]
            requests.append({"role": role, **request})
            reply = left[role].pop(0) if left.get(role) else {"status": 404, "body": f"no reply is left for {role}"}
            reply = {"text": reply} if isinstance(reply, str) else reply
            if reply.get("status", 200) >= 500 and not left[role]:
                left[role].append(reply)
            message = {"role": "assistant", "content": reply.get("text")}
            completion = {
                "id": "replay",
                "object": "chat.completion",
                "created": 0,
                "model": request["model"],
                "choices": [{"index": 0, "finish_reason": reply.get("finish_reason", "stop"), "message": message}],
                "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
            }
            self.send_response(reply.get("status", 200))
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(reply.get("body", json.dumps(completion)).encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
    monkeypatch.setenv("OPENAI_API_BASE", f"http://127.0.0.1:{server.server_port}/v1")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    try:
        yield requests
    finally:
        server.shutdown()
        server.server_close()
