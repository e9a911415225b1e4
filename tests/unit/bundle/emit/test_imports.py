"""Which modules a bundle carries."""

import pytest

from earthmake.bundle.emit.imports import FOLDER, files_imported_by
from earthmake.runtime.core.errors import Declined
from support.packs import installed

PACK = {
    "mine/__init__.py": "",
    "mine/pack.py": "from earthmake.packs import Pack\nPACK = Pack(operations='mine.ops')",
    "mine/unused.py": "",
    "mine/typed.py": "",
    "mine/tools/__init__.py": "",
    "mine/tools/late.py": "import numpy\nfrom . import near",
    "mine/tools/near.py": "from . import late",
    "mine/tools/table.toml": "",
    "mine/tools/data/deep/weights.csv": "",
    "mine/words/__init__.py": "",
    "mine/words/words.yaml": "",
}


def carried(source):
    with installed(PACK | {"mine/ops.py": source}, mine="mine.pack:PACK"):
        return {path.removeprefix(f"{FOLDER}/") for path in files_imported_by("from mine import ops")}


def test_imports_are_followed_into_functions_but_not_for_types():
    source = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from . import typed\n"
    source += "def f():\n    import mine.tools.late\n    from earthmake.runtime.core.errors import Declined\n"
    assert carried(source) == {
        *("earthmake/__init__.py", "earthmake/runtime/__init__.py"),
        *("earthmake/runtime/core/__init__.py", "earthmake/runtime/core/errors.py"),
        "earthmake/runtime/core/variables.toml",
        *("mine/__init__.py", "mine/ops.py"),
        *("mine/tools/__init__.py", "mine/tools/late.py", "mine/tools/near.py"),
        *("mine/tools/table.toml", "mine/tools/data/deep/weights.csv"),
    }


def test_a_job_cannot_import_the_compiler():
    with pytest.raises(Declined, match=r"mine\.ops runs in a job, and imports earthmake\.plan"):
        carried("from earthmake.plan.schema import Plan")
