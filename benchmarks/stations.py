"""Measure the readers of text: a long table against pandas, and the memory that a file of many stations takes."""

import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from earthmake.catalog import Catalog
from earthmake.catalog.formats import reader_of

from .measure import Row

STATIONS, DAYS = 500, 20_000
TABLE_ROWS, ROUNDS = 900_000, 9


def table_against_pandas(scratch: Path) -> Iterator[Row]:
    """List a table of hourly values. Each round has a copy that no index or cache knows, and the best counts."""
    random = np.random.default_rng(0)
    hours = pd.date_range("1920", periods=TABLE_ROWS, freq="h", name="time")
    columns = {"tas (degC)": random.normal(10, 8, TABLE_ROWS), "psl (hPa)": random.normal(1013, 9, TABLE_ROWS)}
    pd.DataFrame(columns, hours).round(2).to_csv(scratch / "table.csv")
    theirs, ours = [], []
    for turn in range(ROUNDS):
        path = Path(shutil.copy(scratch / "table.csv", scratch / f"table_{turn}.csv"))
        start = time.process_time()
        times = pd.read_csv(path, parse_dates=["time"])["time"]
        middle = time.process_time()
        records = Catalog.scan([path]).records
        theirs.append(middle - start)
        ours.append(time.process_time() - middle)

    found = [(record.variable, record.frequency, str(record.period)) for record in records]
    period = f"{times.iloc[0]:%Y-%m-%d}/{times.iloc[-1]:%Y-%m-%d}"
    if found != [("tas", "hour", period), ("psl", "hour", period)]:
        raise RuntimeError(f"The table holds tas and psl for {period}, and was listed as {found}.")
    print(f"  {TABLE_ROWS:,} rows, in CPU time. pandas: {min(theirs):.2f} s. Ours: {min(ours):.2f} s.")
    yield Row("Listing a CSV of 900,000 rows, times pandas.read_csv", min(ours) / min(theirs), 3)


def many_stations(scratch: Path) -> Iterator[Row]:
    """Read 400 MB in the form of GHCN-Daily, in a new process whose peak of memory is its own."""
    random = np.random.default_rng(0)
    days = pd.date_range("1950", periods=DAYS).strftime("%Y%m%d").tolist()
    with (scratch / "stations.csv").open("w") as file:
        for station in range(STATIONS):
            for day, value in zip(days, random.integers(-100, 350, DAYS).tolist(), strict=True):
                file.write(f"USC{station:08},{day},TMAX,{value},,,6,\n")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        ratio = pool.submit(_memory_of_reading, scratch / "stations.csv").result()
    yield Row("Memory for 500 stations, times their values in double precision", ratio)


def _memory_of_reading(path: Path) -> float:
    before = _peak_bytes()
    start = time.process_time()
    Catalog.scan([path])
    rows = sum(map(len, reader_of(path).readings(path).series.values()))
    used = _peak_bytes() - before
    print(f"  {rows:,} rows: {time.process_time() - start:.0f} s, and {used / 1e6:.0f} MB at the peak.")
    return used / (8 * rows)


def _peak_bytes() -> int:
    """Read the kernel's mark for this program. That of `getrusage` would include the parent's."""
    return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
