"""A figure's caption: what it shows, where and when, how to read it, and from which data."""

from collections.abc import Sequence

from ..core.labels import fields_of
from ..core.wording import capitalised, fill
from .panels import Drawing, Panel, letter


def caption_of(drawn: Drawing, data: str = "") -> str:
    """Give the plan's caption, or write one. `data` names the datasets, which an ensemble's mean no longer does."""
    if drawn.options.get("caption"):
        return str(drawn.options["caption"])
    whole = fields_of(drawn.subject)
    sentences = [_headline(drawn.title, whole)]
    if len(drawn.panels) > 1:
        sentences += _panel_by_panel(drawn.panels, whole)
    sentences += dict.fromkeys(panel.explanation for panel in drawn.panels)
    if data:
        sentences.append(f"Data: {data}")
    return " ".join(capitalised(text.removesuffix(".")) + "." for text in sentences if text)


def _headline(title: str, fields: dict[str, str]) -> str:
    """Complete a title that does not say where and when."""
    if not title:
        return fill("{name} {scope}", fields)
    if all(fields[name] in title for name in ("region", "season", "period", "baseline")):
        return title
    if len(title.split()) < 4:  # too short to name the quantity too
        return f"{title.removesuffix('.')}: {fields['name']} {fields['scope']}".strip()
    return f"{title.removesuffix('.')} {fields['scope']}".strip()


def _panel_by_panel(panels: Sequence[Panel], whole: dict[str, str]) -> list[str]:
    """Say what each panel shows, if they differ in more than their datasets."""
    described = [fields_of(panel.subject or panel.data[:1]) for panel in panels]
    differing = []
    for name in ("name", "region", "season", "period"):
        if len({fields[name] for fields in described}) > 1:
            differing.append(name)
    if not differing:
        return []
    sentences = []
    for number, fields in enumerate(described):
        words = ", ".join(fields[name] for name in differing if fields[name])
        sentences.append(f"({letter(number)}) {capitalised(words or whole['name'])}")
    return sentences
