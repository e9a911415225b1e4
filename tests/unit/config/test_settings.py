"""Settings from the user's file and a project's."""

from pathlib import Path

import pytest

from earthmake.config.settings import load_settings, user_folder
from earthmake.runtime.core.errors import Declined


def settings(users="", projects=""):
    user_folder().mkdir(parents=True)
    (user_folder() / "config.yaml").write_text(users)
    Path("config.yaml").write_text(projects)
    return load_settings()


def test_a_project_does_not_lift_what_the_user_forbade():
    users = "agents: {online: false, caps: {dollars: 1}, models: {coder: {name: a, api_base: 'http://localhost'}}}"
    agents = settings(users, "agents: {online: null, caps: {calls: 5}, models: {coder: {name: b}}}").agents
    assert (agents.online, agents.caps.dollars, agents.caps.calls) == (False, 1, 5)
    assert (agents.models["coder"].name, agents.models["coder"].api_base) == ("b", None)


def test_a_path_is_taken_from_the_folder_of_its_own_file():
    found = settings("library: papers\ndata: [old]", "data: new\nWRF_DIR: wrf")
    assert (found.library, found.data) == (user_folder() / "papers", [Path("new").absolute()])
    assert found.wrf_dir == Path("wrf").absolute()


def test_a_misspelt_key_is_named_and_another_workflows_is_not(caplog):
    assert settings(projects="modle: x\nsamples: [a]").model is None
    assert "Did you mean 'model'" in caplog.text and "samples" not in caplog.text


def test_a_wrong_value_names_its_file_and_key():
    with pytest.raises(Declined, match=r"config\.yaml: agents\.caps\.calls"):
        settings(projects="agents: {caps: {calls: many}}")
