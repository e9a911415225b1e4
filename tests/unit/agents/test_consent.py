"""Search terms go nowhere until the user agrees."""

import io
from argparse import Namespace

import pytest

from earthmake.agents import consent
from earthmake.agents.journal import Journal
from earthmake.agents.literature import Sources
from earthmake.agents.model import Model
from earthmake.cli.agent_options import settings_for
from earthmake.config.agent_settings import AgentSettings


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def sent(monkeypatch, tmp_path):
    """The addresses that were searched."""
    addresses = []
    monkeypatch.setenv("EARTHMAKE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("earthmake.agents.online._get", lambda url, *_, **__: addresses.append(url) or b"{}")
    monkeypatch.setattr(Sources, "library", lambda *_: [])
    monkeypatch.setattr("earthmake.agents.online.ARXIV_SECONDS", 0)
    return addresses


def search(**settings):
    sources = Sources(Model("none", AgentSettings(**settings), Journal("test")))
    sources.literature("an unpublished idea")
    sources.web("an unpublished idea")
    return sources.model.left_out


def test_by_default_nothing_is_sent_and_the_report_says_so(sent):
    (left_out,) = search()
    assert not sent and "agents.online" in left_out


@pytest.mark.parametrize(("typed", "searches"), [("y\n", 3), ("\n", 0)])
def test_the_user_is_asked_once(sent, monkeypatch, capsys, typed, searches):
    monkeypatch.setattr("sys.stdin", Terminal(typed + "y\n"))
    for _ in range(2):
        settings_for(Namespace(model="openai/local", yes=False))
    search()
    assert capsys.readouterr().err.count("api.openalex.org") == 1
    assert len(sent) == searches


@pytest.mark.parametrize("flags", [{"model": "openai/local", "yes": True}, {"model": None, "yes": False}])
def test_there_is_no_question_under_yes_or_without_a_model(sent, monkeypatch, capsys, flags):
    monkeypatch.setattr("sys.stdin", Terminal("y\n"))
    settings_for(Namespace(**flags))
    search()
    assert not sent and not capsys.readouterr().err


@pytest.mark.parametrize("settings", [{"online": False}, {"web": "https://example.org/search"}])
def test_an_agreement_yields_to_the_setting_and_holds_only_for_its_addresses(sent, settings):
    consent.ask_once(AgentSettings(), lambda _: True)
    search(**settings)
    assert not sent
