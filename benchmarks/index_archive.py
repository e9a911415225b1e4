"""Index a CMIP6 tree of 100,000 files, against `find`, and count what a question about it then looks at."""

import os
import resource
import subprocess
import time
from collections.abc import Callable, Iterator
from itertools import islice, product
from pathlib import Path
from unittest import mock

from earthmake.catalog import Catalog
from earthmake.catalog.index import STABLE_AFTER_NS
from earthmake.commands.ask import ask

from . import generated
from .measure import Row, kept

FILES, FILES_A_FOLDER, ROUNDS = 100_000, 10, 5
VARIABLES = "tas pr psl ts rsdt rsut rlut rlds rsds hfls hfss evspsbl clt uas vas tasmax tasmin prsn ps sfcWind".split()
EXPERIMENTS = ("historical", "hist-GHG", "hist-nat", "hist-aer", "amip")


def build(root: Path) -> None:
    """Empty files under DRS names, with `latest` links. Only the run that the question reads has contents."""
    real = generated.atmosphere(kept("atmosphere"))[0]
    runs = product(range(10_000), EXPERIMENTS, range(1, 6), VARIABLES)
    for model, experiment, member, variable in islice(runs, FILES // FILES_A_FOLDER):
        run = f"Model{model}", experiment, f"r{member}i1p1f1"
        folder = root.joinpath("CMIP6", "CMIP", "Centre", *run, "Amon", variable, "gn", "v20200101")
        folder.mkdir(parents=True)
        folder.with_name("latest").symlink_to(folder.name)
        name = f"{variable}_Amon_{'_'.join(run)}_gn"
        if (variable, experiment, member) == ("tas", "historical", 1):
            (folder / f"{name}_185001-201412.nc").hardlink_to(real)
            continue
        for year in range(2015 - FILES_A_FOLDER, 2015):
            (folder / f"{name}_{year}01-{year}12.nc").touch()


def seconds(action: Callable[[], object]) -> float:
    """Processor time. With the tree in the kernel's cache, that is the time on the clock of an idle machine."""

    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = used()
    action()
    return used() - start


def against_find(scratch: Path) -> Iterator[Row]:
    root, find, cold = scratch / "archive", [], []
    build(root)
    time.sleep(STABLE_AFTER_NS / 1e9)
    with mock.patch.dict(os.environ):
        for turn in range(ROUNDS):  # the best of each counts
            os.environ["EARTHMAKE_HOME"] = f"{scratch}/home{turn}"
            find.append(seconds(lambda: subprocess.run(["find", root], stdout=subprocess.DEVNULL, check=True)))
            cold.append(seconds(lambda: Catalog.scan([root]).runs))
        warm = min(seconds(lambda: Catalog.scan([root]).runs) for _ in range(ROUNDS))
        files = len(Catalog.scan([root]).records)
        with mock.patch("os.scandir", wraps=os.scandir) as listed:
            ask("What is the global mean tas in historical?", [root], scratch / "bundle", plan_only=True)
    print(f"  {files:,} files. find: {min(find):.2f} s. First index: {min(cold):.2f} s. Kept: {warm:.2f} s.")
    yield Row("Indexing an archive, times find", min(cold) / min(find), 5)
    lists = sum(str(call.args[0]).startswith(str(root)) for call in listed.mock_calls if call.args)
    yield Row("Folders of it that a question lists again", lists, 0)
