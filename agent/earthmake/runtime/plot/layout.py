"""Save figures, each with its data and its caption."""

import io
import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import xarray as xr

from ..core.files import atomic, write_text
from ..core.value import Item, Value
from ..io import store
from ..io.rows import rows
from ..io.spreadsheet import as_csv
from ..job import Job, history
from . import drawing, pens, style
from .captions import caption_of
from .page import freeze_layout, render
from .panels import Drawing, Panel, letter

__all__ = ["Drawing", "Panel", "render", "save"]

SETTING_OF_OPTION = {"font": "font.family", "font_size": "font.size", "dpi": "savefig.dpi"}
# No date goes into a picture, so that a rerun gives the same file.
METADATA = {".png": None, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}
FRAME_DPI, FRAME_MILLISECONDS = 130, 500


def save(job: Job, settings: Mapping[str, Any] | None = None, orders: pens.Orders = (), /, **drawings: Drawing) -> None:
    """Write each figure in the formats that its rule lists, and the captions and notes for the report.

    `settings` are those of the plan's style. `orders` has each key's labels, which keep their colours in all figures.
    """
    data_behind = {figure["name"]: figure.get("data", "") for figure in job.manifest["figures"]}
    captions = {}
    for name, drawn in drawings.items():
        captions[name] = caption_of(drawn, data_behind.get(name, ""))
        paths = [Path(path) for path in job.snakemake.output[name]]
        with pens.in_order_of(orders):
            _write_pictures(drawn, settings or {}, paths)
        for path in paths:
            if path.suffix in drawn.texts:
                write_text(path, drawn.texts[path.suffix](drawn.panels[0], captions[name]))
            elif path.suffix not in (*METADATA, ".gif"):  # those are the pictures
                _write_data(drawn, path, history(job.manifest, name))
    animated = [name for name, drawn in drawings.items() if drawn.frames]
    about = {"captions": captions, "animated": animated, "notes": list(job.notes)}
    write_text(job.snakemake.output.notes, json.dumps(about))


def _write_pictures(drawn: Drawing, settings: Mapping[str, Any], paths: list[Path]) -> None:
    settings = dict(settings)
    for option, setting in SETTING_OF_OPTION.items():
        if option in drawn.options:
            settings[setting] = drawn.options[option]
    with style.applied(settings):
        figure = render(drawn)
        for path in paths:
            if path.suffix == ".gif":
                _write_animation(drawn, path)
            elif path.suffix in METADATA:
                _write_picture(figure, path)


def _write_picture(figure: Any, path: Path) -> None:
    from matplotlib.text import Text

    if path.suffix == ".pdf":
        # One ligature, as in "confidence", makes Matplotlib cut down and embed the whole font a second time.
        for text in figure.findobj(Text):
            text.set_fontfeatures(["-liga"])
    with atomic(path) as draft:
        figure.savefig(draft, metadata=METADATA[path.suffix])
    freeze_layout(figure)  # the next format keeps this layout


def _write_animation(drawn: Drawing, path: Path) -> None:
    from PIL import Image

    pictures = []
    for frame in drawn.frames:
        panels = []
        for panel, last in zip(frame, drawn.panels, strict=True):  # the plan's options are with the last frame
            panels.append(replace(panel, scale=last.scale, options=last.options))
        picture = io.BytesIO()
        render(replace(drawn, panels=panels)).savefig(picture, format="png", dpi=FRAME_DPI)
        pictures.append(Image.open(picture).convert("RGB"))
    first, *later = (picture.resize(pictures[0].size) for picture in pictures)
    with atomic(path) as draft:
        first.save(draft, "GIF", save_all=True, append_images=later, duration=FRAME_MILLISECONDS, loop=0)


def _write_data(drawn: Drawing, path: Path, made: str) -> None:
    """Write fields as NetCDF, with a variable for each item, and all else as a table, with a row for each number."""
    items = []
    for number, panel in enumerate(drawn.panels):
        items += _labelled_items(panel, letter(number))
    if path.suffix == ".nc":
        store.write_for_others(path, Value(items), made)
    else:
        write_text(path, as_csv(list(rows(Value(items)))))


def _labelled_items(panel: Panel, place: str) -> list[Item[xr.DataArray]]:
    """Give each item its panel, its quantity, and a label that no other in the panel has."""
    items = []
    for item, label in zip(panel.data, drawing.own_labels(panel.data), strict=True):
        keys = {"panel": place, "quantity": item.data.attrs.get("long_name", ""), **item.keys}
        items.append(Item(keys | {"label": panel.renamed(label) or label}, item.data))
    return items
