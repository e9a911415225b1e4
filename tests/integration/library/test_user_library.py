"""The user's library, and literature from servers on loopback that these tests start."""

import json
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlparse

import pytest

from earthmake.agents.journal import Journal
from earthmake.agents.literature import Sources
from earthmake.agents.model import Model
from earthmake.cli import main
from earthmake.config.agent_settings import AgentSettings
from support.papers import write_pdf

OPENALEX = {
    "results": [
        {
            "id": "https://openalex.org/W1",
            "doi": "https://doi.org/10.0000/heat",
            "title": "Heat and <i>wheat</i>",
            "publication_year": 2011,
            "authorships": [{"author": {"display_name": "A. Ito"}}],
            "abstract_inverted_index": {"yields": [2], "Heat": [0], "lowers": [1]},
        },
        {"id": "https://openalex.org/W2", "title": "Withdrawn", "is_retracted": True},
    ]
}
ARXIV = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>http://arxiv.org/abs/0000.1</id>
<published>2020-01-02T00:00:00Z</published><title>Dry
 summers</title><summary>Soils dry.</summary><author><name>B. Ode</name></author></entry></feed>"""
WIKI = {"query": {"pages": [{"title": "Heat wave", "fullurl": "https://example.org/Heat", "extract": "Hot days."}]}}
SEARX = {"results": [{"title": "Drought", "url": "https://example.org/Dry", "content": "Dry days."}]}


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path):
    monkeypatch.setenv("EARTHMAKE_HOME", str(tmp_path / "home"))


@contextmanager
def serving(pages):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(parse_qs(urlparse(self.path).query))
            self.reply(pages.get(urlparse(self.path).path))

        def do_POST(self):
            asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.reply(pages[self.path](asked[-1]))

        def reply(self, page):
            self.send_response(200 if page else 503)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write((page if isinstance(page, str) else json.dumps(page)).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def sources(url, web="api.php"):
    settings = AgentSettings(online=True, openalex=f"{url}/works", arxiv=f"{url}/query", web=f"{url}/{web}")
    return Sources(Model("none", settings, Journal("test")))


def library(capsys, *arguments, status=0):
    assert main(["library", *arguments]) == status
    output = capsys.readouterr()
    return output.out + output.err


def test_entries_are_plain_files_from_which_the_index_is_rebuilt(capsys, tmp_path):
    Path("config.yaml").write_text("library: shared\n")
    write_pdf("a.pdf", "Monsoon onset\n" + "The onset is the first wet pentad of the year.\n" * 3)
    Path("b.md").write_bytes("# Sea ice\r\nExtent under SSP5-8.5, in km².".encode("utf-16"))
    Path("c.ncl").write_text("x = dtrend(y, False)")
    library(capsys, "add", "a.pdf", "b.md", "c.ncl", "b.md")
    assert len(library(capsys, "list").splitlines()) == 4
    assert "paper" in library(capsys, "search", '"wet pentad"')
    shutil.rmtree(tmp_path / "home")
    name = library(capsys, "search", "extent").splitlines()[1].split()[0]
    assert "km²" in Path("shared", name, "text.txt").read_text()
    library(capsys, "remove", name)
    assert "Nothing" in library(capsys, "search", "extent")
    assert "Unknown library entry" in library(capsys, "remove", "..", status=2)
    next(Path("shared").glob("c-ncl*/entry.yaml")).write_text("<<<<<<< HEAD\n")
    listed = library(capsys, "list")
    assert "skipped" in listed and "Monsoon onset" in listed


def test_what_cannot_be_read_is_declined(capsys):
    write_pdf("scan.pdf", "", scanned=True)
    Path("broken.pdf").write_text("<html>")
    Path("empty.md").touch()
    said = library(capsys, "add", "scan.pdf", "broken.pdf", "absent.pdf", "empty.md", "x.docx", ".", status=2)
    for cause in ("a scan", "not a PDF", "cannot be read", "is empty", "not a paper", "not a bundle"):
        assert cause in said


def test_an_embedding_model_finds_what_shares_no_word(capsys):
    def embed(request):
        wet = [float("rain" in text or "precipitation" in text) for text in request["input"]]
        rows = [{"object": "embedding", "index": n, "embedding": [w, 1 - w]} for n, w in enumerate(wet)]
        return {"object": "list", "model": "e", "data": rows, "usage": {"prompt_tokens": 1, "total_tokens": 1}}

    for name, text in {"a.md": "Ice melts", "b.md": "More precipitation", "c.md": "Winds blow"}.items():
        Path(name).write_text(text)
    library(capsys, "add", "a.md", "b.md")
    assert "Nothing" in library(capsys, "search", "rain")
    with serving({"/v1/embeddings": embed}) as (url, asked):
        Path("config.yaml").write_text(f"agents:\n  embedding: {{name: openai/e, api_base: '{url}/v1'}}\n")
        assert "More precipitation" in library(capsys, "search", "rain").splitlines()[1]
        library(capsys, "add", "c.md")
        library(capsys, "search", "rain")
    assert sum(len(request["input"]) for request in asked) == 4  # each text once


def test_records_come_from_openalex_arxiv_and_the_web():
    with serving({"/works": OPENALEX, "/query": ARXIV, "/api.php": WIKI, "/search": SEARX}) as (url, asked):
        found = sources(url)
        text = found.literature('heat NOT "wheat"') + found.web("heat") + sources(url, "search").web("dry")
        sources(url).literature('heat NOT "wheat"')
    assert "A. Ito (2011). Heat and wheat. https://doi.org/10.0000/heat\nHeat lowers yields" in text
    assert "B. Ode (2020). Dry summers" in text and "Hot days." in text and "Dry days." in text
    assert "Withdrawn" not in text and len(found.records) == 3
    assert asked[1]["search_query"] == ["all:heat AND all:wheat"] and len(asked) == 4


def test_a_service_that_fails_is_named_and_the_rest_is_used():
    with serving({"/query": ARXIV, "/api.php": "<html>"}) as (url, _):
        found = sources(url)
        assert "Dry summers" in found.literature("heat") and not found.web("heat")
    assert [text.split(" could not")[0] for text in found.model.left_out] == ["OpenAlex", "The web"]
