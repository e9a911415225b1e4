"""The packages that every script step's environment starts from."""

import sys

from ..packs import workflow_files
from . import yamlfile

BUBBLEWRAP = "bubblewrap=0.11.1"  # conda-forge builds it for Linux only


def core_packages(base: str = "core") -> list[str]:
    pins = yamlfile.load(workflow_files()[f"envs/{base}.yaml"])["dependencies"]
    return [*pins, *([BUBBLEWRAP] if sys.platform == "linux" else [])]
