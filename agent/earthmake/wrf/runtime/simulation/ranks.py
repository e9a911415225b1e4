"""How a grid is split among MPI ranks."""

from collections.abc import Sequence

MIN_PATCH = 10  # points each way, on every domain; WRF stops below it


def decomposition(ranks: int, points: Sequence[Sequence[int]]) -> tuple[int, int] | None:
    """Choose `nproc_x` and `nproc_y` for the squarest patches, if any fit each domain's `e_we` and `e_sn`."""
    across, up = (min(sizes) for sizes in zip(*points, strict=True))
    fitting = []
    for x in range(1, min(ranks, across // MIN_PATCH) + 1):
        y = ranks // x
        if x * y == ranks and up // y >= MIN_PATCH:
            fitting.append((x, y))
    return max(fitting, key=lambda split: min(across / split[0], up / split[1]), default=None)


def usable(ranks: int, points: Sequence[Sequence[int]]) -> int:
    """Find the largest number of ranks, up to this one, that the grids can be split among."""
    limit = min(ranks, min(x * y for x, y in points) // MIN_PATCH**2)
    for count in range(limit, 1, -1):
        if decomposition(count, points):
            return count
    return 1
