"""Measure the readers of text: python benchmarks/stations.py FOLDER. It writes 400 MB of made-up files there."""

import resource
import sys
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from earthmake.catalog import Catalog
from earthmake.catalog.formats import reader_of

STATIONS, DAYS, TABLE_ROWS = 500, 20_000, 900_000


def write_files(folder: Path) -> None:
    random = np.random.default_rng(0)
    days = pd.date_range("1950", periods=DAYS).strftime("%Y%m%d").tolist()
    with (folder / "stations.csv").open("w") as file:
        for station in range(STATIONS):
            for day, value in zip(days, random.integers(-100, 350, DAYS).tolist(), strict=True):
                file.write(f"USC{station:08},{day},TMAX,{value},,,6,\n")
    hours = pd.date_range("1920", periods=TABLE_ROWS, freq="h", name="time")
    columns = {"tas (degC)": random.normal(10, 8, TABLE_ROWS), "psl (hPa)": random.normal(1013, 9, TABLE_ROWS)}
    pd.DataFrame(columns, hours).round(2).to_csv(folder / "table.csv")


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3


def read_stations(path: Path) -> None:
    before, start = peak_megabytes(), time.process_time()
    records = Catalog.scan([path]).records
    total = sum(len(own) for own in reader_of(path).readings(path).series.values())
    used, seconds = peak_megabytes() - before, time.process_time() - start
    print(f"{total:,} rows of {len(records)} stations: {seconds:.0f} s, and {used:.0f} MB at the peak,")
    print(f"which is {used / (8e-6 * total):.1f} times their values in double precision.")


def list_table(path: Path) -> None:
    start = time.process_time()
    pd.read_csv(path, parse_dates=["time"])
    middle = time.process_time()
    Catalog.scan([path])
    theirs, ours = middle - start, time.process_time() - middle
    print(f"{TABLE_ROWS:,} rows of a table: {ours:.2f} s of CPU, {ours / theirs:.1f} times that of pandas.read_csv.")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    tasks = [(write_files, folder), (read_stations, folder / "stations.csv"), (list_table, folder / "table.csv")]
    for task, argument in tasks:  # each in a new process, whose peak is its own
        process = get_context("spawn").Process(target=task, args=(argument,))
        process.start()
        process.join()
