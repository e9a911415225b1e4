import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from support.folders import SHARED, TESTS

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=1000)
settings.load_profile("seeded")
os.environ.setdefault("CONDA_SAFETY_CHECKS", "disabled")  # a third of the time of each install


@pytest.fixture(autouse=True)
def no_user_settings(monkeypatch, tmp_path):
    """No test sees the user's model or settings. EARTHMAKE_HOME stays, so that environments are built once."""
    monkeypatch.delenv("EARTHMAKE_MODEL", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "no-settings"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    """The folder of real test data."""
    if not SHARED.is_dir():
        pytest.skip("the real test data (../shared/data) are absent")
    return SHARED


@pytest.fixture(scope="session")
def sample():
    """The demo's data, from PyPI."""
    from earthmake.commands.demo import sample_data

    return sample_data()


@pytest.fixture
def blank_figures(monkeypatch):
    """Drawing takes most of the time, and other tests cover it."""
    from matplotlib.figure import Figure

    monkeypatch.setattr("earthmake.runtime.plot.layout.render", lambda drawn: Figure(figsize=(1, 1)))


def pytest_collection_modifyitems(items):
    """System tests go first. They build the environments from which some others borrow CDO and outlines."""
    items.sort(key=lambda item: not item.path.is_relative_to(TESTS / "system"))
    # Numba keeps what it compiles for xsdba. One test ahead spares the others from all compiling it at once.
    compiling = next((item for item in items if item.path.name == "test_adjustment.py"), None)
    if compiling:
        items.remove(compiling)
        items.insert(0, compiling)
    gc.set_threshold(50_000)  # as the command line does
    gc.freeze()
