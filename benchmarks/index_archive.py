"""Index a CMIP6 tree of 100,000 files, against `find`, and count what a question about it then looks at.

    python benchmarks/index_archive.py [FILES_A_FOLDER]

It fails if indexing takes over 5 times as long as `find`, or if the question lists a folder of the tree.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import islice, product
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from earthmake.api.ask import ask
from earthmake.catalog import Catalog
from earthmake.catalog.index import SETTLED_NS
from support.fields import write_field

FILES, MOST_RATIO, ROUNDS = 100_000, 5, 5
VARIABLES = "tas pr psl ts rsdt rsut rlut rlds rsds hfls hfss evspsbl clt uas vas tasmax tasmin prsn ps sfcWind".split()
EXPERIMENTS = ("historical", "hist-GHG", "hist-nat", "hist-aer", "amip")


def build(root: Path, each: int) -> None:
    """Empty files under DRS names, with `latest` links. Only those that the question reads have contents."""
    runs = product(range(10_000), EXPERIMENTS, range(1, 6), VARIABLES)
    for model, experiment, member, variable in islice(runs, FILES // each):
        run = f"Model{model}", experiment, f"r{member}i1p1f1"
        folder = root.joinpath("CMIP6", "CMIP", "Centre", *run, "Amon", variable, "gn", "v20200101")
        folder.mkdir(parents=True)
        folder.with_name("latest").symlink_to(folder.name)
        for year in range(2015 - each, 2015):
            path = folder / f"{variable}_Amon_{'_'.join(run)}_gn_{year}01-{year}12.nc"
            if (variable, experiment, member, year) == ("tas", "historical", 1, 2015 - each):
                write_field(path, lambda y, m, lat, lon: 288.0, years=(year, year))
            else:
                path.touch()


def seconds(action) -> float:
    """Processor time. With the tree in the kernel's cache, that is the time on the clock of an idle machine."""

    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = used()
    action()
    return used() - start


def main(each: int = 10) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "archive")
        build(root, each)
        time.sleep(SETTLED_NS / 1e9)
        find, cold = [], []
        for turn in range(ROUNDS):  # the best of each counts
            os.environ["EARTHMAKE_HOME"] = f"{scratch}/home{turn}"
            find.append(seconds(lambda: subprocess.run(["find", root], stdout=subprocess.DEVNULL, check=True)))
            cold.append(seconds(lambda: Catalog.scan([root]).runs))
        warm = min(seconds(lambda: Catalog.scan([root]).runs) for _ in range(ROUNDS))
        assert len(Catalog.scan([root]).records) == FILES
        with mock.patch("os.scandir", wraps=os.scandir) as listed, mock.patch("os.stat", wraps=os.stat) as checked:
            ask("What is the global mean tas in historical?", [root], Path(scratch, "bundle"), plan_only=True)
        lists, stats = (
            sum(str(c.args[0]).startswith(str(root)) for c in spy.mock_calls if c.args) for spy in (listed, checked)
        )
        folders = sum(1 for _ in os.walk(root))
    ratio = min(cold) / min(find)
    print(f"{FILES:,} files in {folders:,} folders")
    print(f"find: {min(find):.2f} s. First index: {min(cold):.2f} s, {ratio:.1f} times as long. Kept: {warm:.2f} s.")
    print(f"A question listed {lists} folders, and asked for the time stamps of {stats:,}.")
    return ratio <= MOST_RATIO and not lists


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
