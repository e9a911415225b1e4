"""Measure Earthmake against its targets. Each is a ratio on this machine, which should be idle."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from . import daily, demo, index_archive, large, robustness, scale, split, stations, waits, wrf
from .measure import CORES, kept

BENCHMARKS = {
    "waits": waits.against_an_import,
    "demo": demo.against_esmvaltool,
    "means": large.against_cdo,
    "tenfold": large.tenfold,
    "daily": daily.flat_memory,
    "xclim": daily.against_xclim,
    "ocean": large.ocean,
    "split": split.against_one_job,
    "era5": split.era5,
    "cache": large.second_question,
    "robustness": robustness.against_the_plain_run,
    "scale": scale.compile_and_dry_run,
    "index": index_archive.against_find,
    "table": stations.table_against_pandas,
    "stations": stations.many_stations,
    "wrf": wrf.against_a_script,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(BENCHMARKS)}; by default all")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}")
    print(f"{CORES} cores, with a load of {os.getloadavg()[0]:.1f} before the start")
    kept("").mkdir(parents=True, exist_ok=True)
    rows = []
    for name in names:
        print(name, flush=True)
        with tempfile.TemporaryDirectory(dir=kept("")) as scratch:  # on one file system with the data, for links
            for row in BENCHMARKS[name](Path(scratch)):
                print(f"  {row}", flush=True)
                rows.append(row)
    print(f"{sum(row.missed for row in rows)} of {sum(row.limit is not None for row in rows)} targets are missed.")
    return int(any(row.missed for row in rows))


sys.exit(main())
