"""What a run costs, and how it is cut into restart segments."""

import math
from datetime import datetime, timedelta
from fractions import Fraction

from ...runtime.core.errors import Declined
from ..runtime.simulation.ranks import usable
from .namelists import Setup

# Measured with WRF 4.5 and gfortran on three small cases with WSM6, RRTM and Dudhia. Richer schemes take longer.
CORE_SECONDS = 2e-6  # for one cell and step
OUTPUT_FIELDS, RESTART_FIELDS, MEMORY_FIELDS = 24, 110, 350  # four-byte numbers for each cell
COLUMNS_A_RANK = 2500  # below this, ranks spend more on talking than they save
RANK_MB = 400  # the program, MPI's buffers and the halos; and room for the job's own Python on a node with one rank
# Thompson's look-up tables, which each rank holds whole. With hail, one of 75 MB is there for nine densities.
TABLES_MB = {8: 374, 28: 374, 38: 374 + 8 * 75}
SEGMENT_SECONDS = 2 * 3600  # of wall time


def cells(setup: Setup) -> list[int]:
    """Count each domain's cells, on all levels."""
    levels = setup.groups["domains"]["e_vert"][0]
    return [math.prod(frame.cells) * levels for frame in setup.layout.frames]


def core_seconds(setup: Setup) -> float:
    seconds = 0.0
    for count, step in zip(cells(setup), setup.steps, strict=True):
        seconds += CORE_SECONDS * count * setup.seconds / step
    return seconds


def disk_bytes(setup: Setup, segments: int) -> int:
    """Estimate the size of one run: its output, its restart files and its own copy of the initial state."""
    numbers = 0
    for count, every in zip(cells(setup), setup.output, strict=True):
        frames = setup.seconds // every + 2
        numbers += count * (OUTPUT_FIELDS * frames + RESTART_FIELDS * (segments - 1))
    return 4 * numbers


def memory_mb(setup: Setup, fields: int = MEMORY_FIELDS) -> int:
    return 1500 + 4 * fields * sum(cells(setup)) // 2**20


def run_memory(setup: Setup) -> dict[str, int]:
    """Estimate what wrf.exe needs for the grid, and what each MPI rank needs beside its share of that."""
    return {"mem_mb": memory_mb(setup), "rank_mem_mb": RANK_MB + TABLES_MB.get(setup.schemes["microphysics"][0], 0)}


def suited_ranks(setup: Setup) -> int:
    """Choose as many ranks as the smallest domain keeps busy."""
    columns = min(x * y for x, y in setup.points)
    return usable(max(columns // COLUMNS_A_RANK, 1), setup.points)


def breaks(setup: Setup, every: int | None) -> list[datetime]:
    """List the start, the restart times and the end. A restart falls on a step and on every domain's output time.

    By default there are two segments, or as many more as it takes to keep each to about two hours of wall time.
    """
    unit = math.lcm(60, *setup.output, Fraction(setup.step).numerator)
    if every and every % unit:
        raise Declined(f"Restarts must fall on time steps and output times, so on multiples of {unit // 60} min.")
    count = max(2, math.ceil(core_seconds(setup) / suited_ranks(setup) / SEGMENT_SECONDS))
    every = every or math.ceil(setup.seconds / min(count, 999) / unit) * unit
    if setup.seconds > 999 * every:
        raise Declined("That makes more than the limit of 999 restart segments.")
    starts = [setup.start + timedelta(seconds=offset) for offset in range(0, setup.seconds, every)]
    return [*starts, setup.end]
