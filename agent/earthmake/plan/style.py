"""A plan's `style`: Matplotlib style sheets and settings, checked here and handed to the jobs that draw."""

import difflib
import re
from pathlib import Path
from typing import Any

from ..config.yamlfile import read_text
from ..runtime.core.errors import Declined, unknown
from .scripts import carried_path

Style = str | dict[str, Any]
MAX_BYTES = 1_000_000
# Settings of a session or of its files, which Matplotlib too leaves out of a style.
NO_STYLE = (
    "backend",
    "interactive",
    "toolbar",
    "timezone",
    "webagg.",
    "savefig.directory",
    "savefig.format",
    "date.epoch",
)
_BEFORE_COMMENT = re.compile(r'(?:[^#"]|"[^"]*")*')


def read_style(style: Style | list[Style], folder: Path | None) -> tuple[dict[str, Any], dict[str, str]]:
    """Give the settings, of which later ones win, and the files to carry by their paths in the bundle."""
    settings: dict[str, Any] = {}
    files = {}
    parts = style if isinstance(style, list) else [style]
    for part in parts:
        if isinstance(part, dict):
            settings |= _checked(part, "")
        elif Path(part).suffix == ".mplstyle" or "/" in part:
            if folder is None:
                raise Declined("This plan has no folder in which to find a style sheet.")
            path = carried_path(part, "style sheet", (".mplstyle",), "journal.mplstyle")
            files[path] = read_text(folder / path, MAX_BYTES)
            settings |= _checked(_parsed(files[path], path), f"{path}: ")
        else:
            settings |= _built_in(part)
    return settings, files


def _built_in(name: str) -> dict[str, str]:
    import matplotlib

    sheets = {path.stem: path for path in Path(matplotlib.get_data_path(), "stylelib").glob("[!_]*.mplstyle")}
    if name == "default":
        return {}
    if name not in sheets:
        raise Declined(f"{unknown('style', name, sorted(sheets))} Or a file of your own, such as journal.mplstyle.")
    return _checked(_parsed(sheets[name].read_text("utf-8"), name), f"{name}: ")


def _parsed(text: str, name: str) -> dict[str, str]:
    """Read a style sheet. Matplotlib's own reader would pass over a faulty line."""
    settings = {}
    for number, line in enumerate(text.splitlines(), 1):
        entry = _BEFORE_COMMENT.findall(line)[0].strip()
        key, colon, value = (part.strip() for part in entry.partition(":"))
        if not entry:
            continue
        if not colon:
            raise Declined(f"{name}, line {number}: write a setting as `name: value`.")
        if value.startswith('"') and value.endswith('"'):
            value = value[1:-1]
        settings[key] = value
    return settings


def _checked(settings: dict[str, Any], where: str) -> dict[str, Any]:
    """Have Matplotlib validate the settings. `where` starts each message."""
    import matplotlib

    settings = {name: value for name, value in settings.items() if not name.startswith(NO_STYLE)}
    valid: Any = matplotlib.RcParams()
    for name, value in settings.items():
        if name not in valid.validate:
            near = difflib.get_close_matches(name, list(valid.validate), 1)
            hint = f" Did you mean {near[0]}?" if near else ""
            raise Declined(f"{where}Matplotlib has no setting {name!r}.{hint}")
        try:
            valid[name] = value
        except (ValueError, TypeError) as error:
            hint = " Put a colour with # in double quotes." if value in ("", None) else ""
            raise Declined(f"{where}{str(error).removeprefix('Key ')}.{hint}") from None
    if valid.get("text.usetex"):
        raise Declined(
            f"{where}text.usetex needs LaTeX, which jobs do not have. Add {{text.parse_math: true}} for $x^2$."
        )
    dpi = valid.get("savefig.dpi", "figure")
    if dpi != "figure" and not 50 <= dpi <= 1200:
        raise Declined(f"{where}savefig.dpi is from 50 to 1200, not {dpi:g}.")
    return settings
