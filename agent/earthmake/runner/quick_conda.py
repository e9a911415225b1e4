"""A conda that remembers its answers, for runs whose environments are built.

Snakemake asks conda three questions at each start, and activates an environment twice for each job. Every time,
conda starts a Python of its own to print what it printed before. Two small shell scripts stand in front of it and
print that from a file. All else goes to the real conda, and a bundle needs none of this.
"""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

from ..config.folders import home
from ..runtime.core.files import digest, locked, write_text
from . import conda, inventory

MARK = ".written"
CONDA = """#!/bin/sh
case "$*" in
  "info --json") exec cat {folder}/info.json ;;
  "--version") exec cat {folder}/version.txt ;;
  "config --get channel_priority --json") exec cat {folder}/priority.json ;;
  *) exec {program} "$@" ;;
esac
"""

# The commands that activate an environment depend on PATH and on conda's own variables, so those name the file.
# Its last line shows that it is whole. Else a job would go on in the wrong Python.
ACTIVATE = """. {root}/etc/profile.d/conda.sh || return
case "$1" in
  {environments}/*)
    _commands={folder}/${{1##*/}}$(env | grep -E '^(PATH=|CONDA_)' | sort | cksum | tr ' ' -).sh
    if ! [ "$_commands" -nt "$1.env_setup_done" ] || [ "$(tail -n 1 "$_commands")" != "# end" ]; then
      _draft=$(mktemp "$_commands.XXXXXX") && "$CONDA_EXE" shell.posix activate "$1" > "$_draft" &&
        printf '\\n# end\\n' >> "$_draft" && mv "$_draft" "$_commands" || {{ conda activate "$1"; return; }}
    fi
    . "$_commands" ;;
  *) conda activate "$1" ;;
esac
"""


def variables() -> dict[str, str]:
    """Give the environment variables under which Snakemake finds the conda that remembers."""
    of_conda = conda.conda_variables()
    real = os.environ | of_conda
    program = shutil.which("conda", path=real["PATH"])
    if program is None:
        return of_conda

    # An update of conda rewrites its program, and so leads to new answers.
    identity = [program, Path(program).stat().st_mtime_ns, CONDA, ACTIVATE]
    folder = (home() / "quick-conda" / digest(repr(identity))[:12]).resolve()
    with locked(home() / "locks" / "quick-conda"):
        try:
            if not (folder / MARK).exists() or inventory.lost(folder, folder / MARK):
                _write(folder, program, real)
        except (subprocess.CalledProcessError, FileNotFoundError):
            return of_conda  # Snakemake then fails too, and a damaged conda is installed again
    return of_conda | {"PATH": os.pathsep.join([str(folder / "bin"), real["PATH"]])}


def _write(folder: Path, program: str, variables: dict[str, str]) -> None:
    def ask(*question: str) -> str:
        return subprocess.run([program, *question], env=variables, capture_output=True, text=True, check=True).stdout

    shutil.rmtree(folder, ignore_errors=True)
    info = json.loads(ask("info", "--json"))
    # Snakemake activates environments with the bin/activate under `conda_prefix`.
    write_text(folder / "info.json", json.dumps({"platform": info["platform"], "conda_prefix": str(folder)}))
    write_text(folder / "version.txt", ask("--version"))
    write_text(folder / "priority.json", ask("config", "--get", "channel_priority", "--json"))

    places = {"folder": folder, "program": program, "root": info["conda_prefix"], "environments": conda.environments()}
    quoted = {name: shlex.quote(str(place)) for name, place in places.items()}
    write_text(folder / "bin/activate", ACTIVATE.format(**quoted))
    write_text(folder / "bin/conda", CONDA.format(**quoted))
    (folder / "bin/conda").chmod(0o755)
    inventory.take(folder, folder / MARK)
