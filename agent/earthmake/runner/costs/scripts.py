"""A script step's extra packages, and model-written code on a system that allows no sandbox."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from ...bundle import read_manifest
from ...config.folders import home
from ...runtime.core.errors import listing
from ...runtime.core.files import write_text
from ...runtime.job import sandbox
from ..sandbox import bubblewrap
from . import Cost


def pending(bundle: Path) -> list[Cost]:
    steps = list(read_manifest(bundle)["script_steps"].values())
    return [*_new_packages(steps), *_unconfined_code(bundle, steps)]


def _new_packages(steps: list[dict[str, Any]]) -> list[Cost]:
    """Ask once for each package, whichever bundle needs it."""
    record = home() / "approved-packages.txt"
    approved = set(record.read_text("utf-8").split()) if record.exists() else set()
    new = {pin for step in steps for pin in step["packages"]} - approved
    if not new:
        return []
    text = f"A script step needs extra packages from conda-forge: {listing(sorted(new), 50)}."
    return [Cost(text, partial(write_text, record, "\n".join(sorted(approved | new)) + "\n"))]


def _unconfined_code(bundle: Path, steps: list[dict[str, Any]]) -> list[Cost]:
    """Ask for each step that belongs in the sandbox, where there can be none."""
    confined = [step for step in steps if step["written_by"] or step["test"]]
    cause = sandbox.obstacle(bubblewrap()) if confined else ""
    if not cause:
        return []
    costs = []
    for step in confined:
        files = [bundle / path for path in (step["file"], step["test"]) if path]
        texts = [file.read_text("utf-8") for file in files]
        pieces = [texts[0], "".join(texts)]  # the step, and the step under its test
        if not all(map(sandbox.is_agreed, pieces)):
            text = (
                f"This system allows no sandbox ({cause}). The code in {listing(files)}, written by "
                f"{step['written_by'] or 'a person'}, would run with access to your files and the network."
            )
            way = f"repeat the command on a terminal without --yes, or set {sandbox.AGREED}=all"
            costs.append(Cost(text, partial(_agree, pieces), way))
    return costs


def _agree(pieces: list[str]) -> None:
    """Record the agreement. It holds for this code and this command only. Jobs inherit it."""
    agreed = [*os.environ.get(sandbox.AGREED, "").split(","), *map(sandbox.fingerprint, pieces)]
    os.environ[sandbox.AGREED] = ",".join(filter(None, agreed))
