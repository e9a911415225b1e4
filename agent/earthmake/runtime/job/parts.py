"""A job that reads raw data, a part at a time. Parts run side by side, and each is cached on its own."""

import inspect
import math
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

import xarray as xr

from ..core import notes, stores
from ..core.errors import Declined
from ..core.value import Item, Value, describe
from ..core.workers import side_by_side
from ..io import store
from ..io.readers.loaders import final_checks, find_loader
from . import Job, cache, history

EAGER_BYTES = 48 * 2**20  # a source of less than this is held in memory, which is quicker than Dask
Part = dict[str, list[dict[str, Any]]]  # each source's items, as the manifest lists them


def for_each(
    job: Job,
    keys: Sequence[str],
    compute: Callable[..., dict[str, Value[xr.DataArray]]],
    watch: Callable[[int, int], AbstractContextManager[Any]] | None = None,
) -> None:
    """Call `compute` on the items that share these keys, and write what all the calls give to the job's outputs.

    Its parameters name sources of the manifest, and it returns each output's value. A long job gives `watch`, which
    reports its progress.
    """
    snakemake = job.snakemake
    parts = split_into_parts(job, list(inspect.signature(compute).parameters), keys)
    outputs = dict(snakemake.output.items())
    method = cache.method_of(Path("scripts", f"{snakemake.rule}.py"), snakemake.params.code)
    rounds = math.ceil(len(parts) / snakemake.threads)

    def write_part(number: int) -> bool:
        """Write a part's outputs, and tell whether they came from the cache."""
        paths = {name: f"{folder}/{number}-{name}.nc" for name in outputs}
        entry = _cache_entry(method, parts[number])
        if entry and cache.fetch(entry, list(paths.values())):
            return True
        part_notes = notes.start()
        with final_checks():
            values = compute(**{name: load_source(name, entries) for name, entries in parts[number].items()})
            with watch(number // snakemake.threads, rounds) if watch else nullcontext():
                store.write({paths[name]: value for name, value in values.items()}, part_notes)
        if entry:
            cache.keep(entry, list(paths.values()))
        return False

    xr.Variable((), 0)  # xarray imports Dask for its first array: once here, and not in each worker and again to merge
    with _scratch(next(iter(outputs.values()))) as folder:
        hits = side_by_side(write_part, range(len(parts)), snakemake.threads)
        for name, output in outputs.items():
            written = [f"{folder}/{number}-{name}.nc" for number in range(len(parts))]
            job.notes.update(dict.fromkeys(store.merge(written, output, history(job.manifest, name))))
    cache.prune()
    print(f"note: {sum(hits)} of {len(hits)} parts came from the cache.")
    job.log_notes()


def _cache_entry(method: str, part: Part) -> Path | None:
    reading = []
    paths: list[str] = []
    for entries in part.values():
        reading.append([(entry["keys"], entry["reader"], entry["options"], entry["files"]) for entry in entries])
        for entry in entries:
            paths += chain.from_iterable(entry["files"].values())
    return cache.entry_for(method, reading, paths)


def split_into_parts(job: Job, sources: list[str], keys: Sequence[str]) -> list[Part]:
    """Sort this job's items into parts, with their files where they are on this machine."""
    dataset = job.snakemake.wildcards.get("dataset")
    roots = job.snakemake.config.get("data")
    parts: dict[tuple[str | None, ...], Part] = defaultdict(lambda: {name: [] for name in sources})
    for name in sources:
        for entry in job.manifest["sources"][name]["items"]:
            if dataset in (None, entry["job"]):
                labels = tuple(entry["keys"].get(key) for key in keys)
                parts[labels][name].append(located(entry, roots))
    return list(parts.values())


def located(entry: dict[str, Any], roots: Mapping[str, Any], bundle: Path = Path()) -> dict[str, Any]:
    """Give an item of the manifest the paths of its files on this machine. One with no root lies in the bundle."""
    files = {}
    for role, listed in entry["files"].items():
        files[role] = [str(stores.locate(roots[root] if root else bundle, path)) for root, path in listed]
    return entry | {"files": files}


def load_source(source: str, entries: list[dict[str, Any]]) -> Value[xr.DataArray]:
    """Read a source's items, whose files have been `located`."""
    lazy = sum(entry["bytes"] for entry in entries) > EAGER_BYTES
    items = []
    for entry in entries:
        reader = find_loader(entry["reader"])
        try:
            with notes.about(entry["keys"]), notes.new_trail() as trail:
                items.append(Item(entry["keys"], reader.load(lazy=lazy, **entry["files"], **entry["options"]), trail))
        except Declined as cause:
            raise Declined(f"{source} for {describe(entry['keys'])}: {cause}") from None
    return Value(items)


@contextmanager
def _scratch(output: str) -> Iterator[str]:
    """Make a new folder beside the output. What a killed job left there goes first."""
    home = Path(output).with_name(f".{Path(output).stem}.parts")
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(parents=True, exist_ok=True)
    try:
        yield tempfile.mkdtemp(dir=home)
    finally:
        shutil.rmtree(home, ignore_errors=True)
