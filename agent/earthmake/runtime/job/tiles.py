"""One large dataset in a job for each tile, which is a band of the grid's rows with its whole record.

Raw files hold a map at a time, mostly compressed, so each tile would have to read them all. One job therefore reads
them once, with all the reader's checks, and writes a plain copy from which a tile takes only its rows.
"""

from collections.abc import Iterable
from typing import Any

import dask

from ..core import notes
from ..core.grids import space_dims
from ..core.notes import Note, Trail
from ..core.value import Item, Value
from ..io import store
from ..io.readers.loaders import final_checks
from . import Job
from .pieces import Function, Values, by_keys, by_name, concatenated, parameters, read_facts, selected, write_piece
from .progress import Progress

PLACEHOLDER = "coverage {} of all tiles"  # for a warning whose share only the join can add up


def by_tiles(job: Job, select: Function, compute: Function) -> None:
    """Do this rule's part: compute the tile that the wildcard names, join the tiles, or write the copy."""
    if tile := job.snakemake.wildcards.get("tile"):
        number, count = map(int, tile.split("-of-"))
        _compute_tile(job, compute, number, count)
    elif "pieces_" in job.snakemake.input.keys():  # noqa: SIM118  (it is a list with names)
        _join(job)
    else:
        with final_checks(), Progress().watch():
            write_piece(job.snakemake.output[0], selected(job, select), job.notes)


def _compute_tile(job: Job, compute: Function, number: int, count: int) -> None:
    copy, output = job.snakemake.input[0], job.snakemake.output[0]
    # How many rows a region has was not known when the jobs were planned.
    count = min(count, *(item.data.sizes[space_dims(item.data)[0]] for item in store.read([copy])[0]))
    if number > count:
        write_piece(output, {}, ())
        return
    items, reading_notes = store.read([copy], lambda rows: slice(rows * (number - 1) // count, rows * number // count))
    job.notes.update(dict.fromkeys(reading_notes))
    with Progress().watch():
        results = _computed(compute(**by_name(items, parameters(compute))))

    counts = []
    for place, coverage in enumerate(notes.coverages()):
        coverage.state(PLACEHOLDER.format(place))
        counts.append((coverage.text, coverage.enough, coverage.present, coverage.possible, coverage.remark))
    write_piece(output, results, job.notes, lambda: {"coverages": counts})


def _computed(values: Values) -> Values:
    """Compute all items in one pass, so that their coverages are known before their notes are written."""
    lazy = {name: [item.data for item in value] for name, value in values.items()}
    (arrays,) = dask.compute(lazy, scheduler="synchronous")
    computed = {}
    for name, value in values.items():
        pairs = zip(value, arrays[name], strict=True)
        computed[name] = Value([Item(item.keys, data, item.trail) for item, data in pairs])
    return computed


def _join(job: Job) -> None:
    paths = list(job.snakemake.input["pieces_"])
    warnings = _coverage_warnings([read_facts(path) for path in paths])
    job.notes.clear()  # the placeholders tell which dataset and items these warnings are about
    tiles, said = store.read(paths)
    job.notes.update(dict.fromkeys(_filled_in(said, warnings)))
    items = []
    for pieces in by_keys(tiles).values():
        data = concatenated(pieces, space_dims(pieces[0].data)[0])
        trail = Trail(earlier=[piece.trail for piece in pieces])
        items.append(Item(pieces[0].keys, data, Trail(_filled_in(trail.warnings(), warnings))))
    job.write(**by_name(items, job.snakemake.output.keys()))


def _coverage_warnings(facts: list[dict[str, Any]]) -> dict[str, str]:
    """Add up each coverage over the tiles, and give the warning, if any, that stands for its placeholder."""
    totals: dict[str, notes.Coverage] = {}
    for tile in facts:
        for place, (text, enough, *counted) in enumerate(tile.get("coverages", ())):
            totals.setdefault(PLACEHOLDER.format(place), notes.Coverage(text, enough)).add(*counted)
    return {placeholder: total.warning() for placeholder, total in totals.items()}


def _filled_in(said: Iterable[Note], warnings: dict[str, str]) -> list[Note]:
    filled = [note._replace(text=warnings.get(note.text, note.text)) for note in said]
    return [note for note in filled if note.text]
