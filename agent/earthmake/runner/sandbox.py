"""What script steps need from conda-forge: bubblewrap, and exact versions of their extra packages."""

import asyncio
import os
import shutil
import sys
from typing import Any

from ..config.folders import home
from ..config.packages import BUBBLEWRAP, core_packages
from ..runtime.core.errors import Declined, Failed
from ..runtime.core.files import locked
from ..runtime.job.sandbox import find_bubblewrap


def bubblewrap() -> str | None:
    """Find or install a bubblewrap with which to try the sandbox before an environment is built."""
    prefix = home() / "bubblewrap"
    if sys.platform != "linux":
        return None
    with locked(home() / "locks" / "bubblewrap"):
        if not (prefix / ".installed").exists():
            if built := next((home() / "envs").glob("*/bin/bwrap"), None):
                return os.fspath(built)
            import rattler

            shutil.rmtree(prefix, ignore_errors=True)
            records = _solve([BUBBLEWRAP])
            asyncio.run(rattler.install(records, prefix, cache_dir=home() / "cache" / "packages", show_progress=False))
            (prefix / ".installed").touch()
    return find_bubblewrap(prefix)


def pinned(packages: list[str]) -> list[str]:
    """Give the packages exact versions, and add any pin of the core environment that has to give way to them."""
    if not packages:
        return []
    core = {pin.partition("=")[0]: pin for pin in core_packages()}
    asked = {pin.partition("=")[0]: pin for pin in packages}
    try:
        records = _solve([*(core | asked).values(), "sqlite>=3.50"])
    except Declined:
        # A package may need other versions than the core's, so all but Python's and the sandbox's are set free.
        loose = dict(core)
        for name in core.keys() - {"python", "bubblewrap"}:
            loose[name] = name
        records = _solve([*(loose | asked).values(), "sqlite>=3.50"])
    found = {record.name.normalized: f"{record.name.normalized}={record.version}" for record in records}
    changed = [found[name] for name, pin in core.items() if not f"{found[name]}.".startswith(f"{pin}.")]
    # Left alone, conda may pick an old sqlite that overwrites the library which Python needs.
    return list(dict.fromkeys([*(found[name] for name in asked), *changed, found["sqlite"]]))


def _solve(specs: list[str]) -> Any:
    import rattler
    from rattler.exceptions import SolverError

    gateway = rattler.Gateway(cache_dir=home() / "cache" / "repodata")
    try:
        machine = rattler.VirtualPackage.detect()
        return asyncio.run(rattler.solve(["conda-forge"], specs, gateway=gateway, virtual_packages=machine))
    except SolverError as error:
        raise Declined(f"These packages cannot be installed from conda-forge: {str(error)[:600]}") from None
    except Exception as error:  # rattler's errors share no base class
        raise Failed(f"conda-forge could not be read. Is there a network? {error}") from error
