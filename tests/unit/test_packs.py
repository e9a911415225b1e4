"""The registry: what an installed pack adds, and what a user is told of a broken one."""

import subprocess
import sys

import pytest

from earthmake import packs
from earthmake.cli import main
from earthmake.plan.operations import operations
from earthmake.runtime.core.errors import Declined
from support.packs import installed

OPERATION = '''import xarray as xr
from earthmake.runtime.core.declare import operation
from earthmake.runtime.ops.space_means import area_mean

@operation(gives=lambda kind: kind)
def {name}(data: xr.DataArray) -> xr.DataArray:
    """Double each value."""
    return 2 * data
'''


def pack(parts, **modules):
    """The files of the package `mine`, in which "__" in a module's name stands for a folder."""
    record = f"from pathlib import Path\nfrom earthmake.packs import Pack\nPACK = Pack({parts})\n"
    files = {f"mine/{name.replace('__', '/')}.py": text for name, text in modules.items()}
    return {"mine/__init__.py": "", "mine/pack.py": record, **files}


def test_each_module_of_a_part_is_found_and_an_imported_operation_is_no_clash():
    modules = {"ops__a": OPERATION.format(name="double"), "ops__b": OPERATION.format(name="twice")}
    with installed(pack("operations='mine.ops'", **modules) | {"mine/ops/__init__.py": ""}, mine="mine.pack:PACK"):
        assert {"double", "twice", "area_mean"} <= operations().keys()
    assert "double" not in operations()


def test_a_pack_adds_a_command(capsys):
    command = "def add(subparsers):\n    subparsers.add_parser('greet').set_defaults(command=lambda _: print('hello'))"
    with installed(pack("commands='mine.commands'", commands=command), mine="mine.pack:PACK"):
        assert main(["greet"]) == 0
    assert capsys.readouterr().out == "hello\n"


@pytest.mark.parametrize(
    ("files", "reference", "said"),
    [
        (pack(""), "mine.absent:PACK", "'mine' cannot load mine.absent:PACK: ModuleNotFoundError"),
        (pack(""), "mine.pack", "must be an earthmake.packs.Pack"),
        (pack("operation='mine.ops'"), "mine.pack:PACK", "unexpected keyword argument 'operation'"),
        (pack("operations='mine.ops'", ops="import absent"), "mine.pack:PACK", "'mine' cannot load mine.ops: .*absent"),
        (pack("operations='mine.ops'", ops="def ("), "mine.pack:PACK", "'mine' cannot load mine.ops: SyntaxError"),
        (
            pack("operations='mine.ops'", ops=OPERATION.format(name="trend")),
            "mine.pack:PACK",
            "earthmake.runtime.ops.* and mine.ops both have 'trend' among their operations",
        ),
    ],
)
def test_a_broken_pack_is_named(files, reference, said):
    with installed(files, mine=reference), pytest.raises(Declined, match=said):
        operations()


def test_the_command_line_declines_with_a_broken_pack(capsys):
    with installed(pack(""), mine="mine.absent:PACK"):
        assert main(["ops"]) == 2
    assert "Repair or uninstall that pack" in capsys.readouterr().err


def test_a_pack_cannot_replace_a_built_in_pack_or_environment():
    with installed(pack(""), core="mine.pack:PACK"), pytest.raises(Declined, match="Two packs are named 'core'"):
        packs.installed()
    files = pack("workflow=Path(__file__).parent") | {"mine/envs/core.yaml": ""}
    with installed(files, mine="mine.pack:PACK"), pytest.raises(Declined, match=r"both have envs/core\.yaml"):
        packs.workflow_files()


def test_the_command_line_starts_without_the_scientific_libraries():
    code = "import sys, earthmake.cli, earthmake.runner.status; earthmake.cli._parser(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "earthmake.cli.commands.ask" in loaded
    assert not {"numpy", "xarray", "pandas", "networkx", "snakemake", "litellm"} & set(loaded)
