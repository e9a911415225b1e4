"""The conda that Snakemake needs, and the environments that all bundles share."""

import asyncio
import logging
import os
import platform
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from ..config import yamlfile
from ..config.folders import check_carriable, home
from ..runtime.core.errors import Failed, listing
from ..runtime.core.files import locked
from . import inventory

log = logging.getLogger(__name__)
MIN_VERSION = (24, 7, 1)
UNSAFE_IN_HOME = " {}$`\\\"';&|<>()*?"  # Snakemake passes conda's own path to a shell unquoted


def environments() -> Path:
    return _folder("envs")


def _folder(name: str) -> Path:
    """Give a folder by its real path, which an installation writes into its files."""
    check_carriable(home(), "EARTHMAKE_HOME", UNSAFE_IN_HOME)
    return (home() / name).resolve()


def conda_variables() -> dict[str, str]:
    """Give the environment variables under which Snakemake finds a conda. One is installed if there is none."""
    variables = {"CONDA_CHANNELS": "conda-forge"}
    own = _folder("conda")
    if not is_present():
        _install(own)
    if not (own / ".installed").exists():
        return variables
    return variables | {
        "PATH": os.pathsep.join([str(own / "condabin"), os.environ.get("PATH", os.defpath)]),
        "CONDA_PKGS_DIRS": str(own / "pkgs"),
        "CONDA_REGISTER_ENVS": "false",
    }


def is_present() -> bool:
    return (_folder("conda") / ".installed").exists() or _users_conda_will_do()


def built(definition: Path) -> Path | None:
    """Find the finished environment for this file. Snakemake keeps a copy of the file beside each."""
    content = definition.read_bytes()
    for copy in environments().glob("*.yaml"):
        folder = copy.with_suffix("")
        if copy.read_bytes() == content and folder.with_suffix(".env_setup_done").exists():
            if (folder / "bin" / "python").exists():
                return folder
            # Snakemake would take it as finished, and silently use its own Python.
            folder.with_suffix(".env_setup_done").unlink(missing_ok=True)
    return None


def folders_of(bundle: Path) -> dict[str, Path | None]:
    """Find where each of a bundle's environments is built, if it is."""
    return {file.stem: built(file) for file in sorted((bundle / "envs").glob("*.yaml"))}


def take_inventory(definition: Path) -> None:
    if folder := built(definition):
        inventory.take(folder, folder.with_suffix(".env_setup_done"))


def discard_damaged(bundle: Path) -> list[str]:
    """Mark conda and the bundle's environments as unfinished where they have lost files, and return their names."""
    installations = {"conda": (_folder("conda"), _folder("conda") / ".installed")}
    for name, built_in in folders_of(bundle).items():
        if built_in:
            installations[name] = (built_in, built_in.with_suffix(".env_setup_done"))
    damaged = []
    for name, (folder, mark) in installations.items():
        if lost := inventory.lost(folder, mark):
            log.warning("%s has lost files, so it is installed again: %s.", folder, listing(lost, 3))
            mark.unlink(missing_ok=True)
            damaged.append(name)
    return damaged


def installed(bundle: Path) -> dict[str, list[str]]:
    """List the packages that each of a bundle's environments holds, as name=version=build, with its platform."""
    return {name: _packages(folder) for name, folder in folders_of(bundle).items() if folder}


def pin(definition: Path, packages: list[str]) -> bool:
    """Rewrite an environment's file to hold these very packages, unless it has been built with them already.

    False where they are for another platform.
    """
    if _platform() not in packages:
        return False
    if not definition.is_file():
        return True
    folder = built(definition)
    if folder is None or _packages(folder) != packages:
        declared = yamlfile.load(definition)
        from_pip = [entry for entry in declared["dependencies"] if isinstance(entry, dict)]
        pins = [entry for entry in packages if entry != _platform()]
        definition.write_text(yamlfile.dump(declared | {"dependencies": [*pins, *from_pip]}), "utf-8")
    return True


def _packages(folder: Path) -> list[str]:
    # Conda keeps a record of each package, named name-version-build.json.
    pins = ["=".join(record.stem.rsplit("-", 2)) for record in folder.glob("conda-meta/*.json")]
    return [_platform(), *sorted(pins)]


def _platform() -> str:
    return f"platform={sys.platform}-{platform.machine()}"


@cache
def _users_conda_will_do() -> bool:
    program = shutil.which("conda")
    if program is None:
        return False
    answer = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    version = re.match(r"conda (\d+)\.(\d+)\.(\d+)", answer)
    return version is not None and tuple(map(int, version.groups())) >= MIN_VERSION


def _install(prefix: Path) -> None:
    import rattler

    async def solve_and_install() -> None:
        gateway = rattler.Gateway(cache_dir=home() / "cache" / "repodata")
        specs = [f"conda >={'.'.join(map(str, MIN_VERSION))}", "python 3.12.*"]
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], specs, gateway=gateway, virtual_packages=machine)
        await rattler.install(records, prefix, cache_dir=home() / "cache" / "packages", show_progress=False)

    with locked(home() / "locks" / "conda"):
        if (prefix / ".installed").exists():
            return
        log.info("No conda 24.7.1 or newer was found. Installing one from conda-forge into %s.", prefix)
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            asyncio.run(solve_and_install())
        except Exception as error:  # rattler's errors share no base class
            raise Failed(f"conda could not be installed from conda-forge. Is there a network? {error}") from error
        inventory.take(prefix, prefix / ".installed")
