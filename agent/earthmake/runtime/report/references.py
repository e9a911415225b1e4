"""What a paper on this analysis would cite, in its text and as BibTeX."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

Entry = dict[str, Any]
_FIELDS = ("author", "title", "journal", "volume", "pages", "year", "doi", "url", "note")
_LATEX = str.maketrans(
    {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "{": "(", "}": ")"}
    | {character: f"\\{character}" for character in "&%$#_"}
)


@cache
def known() -> dict[str, Entry]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def describing(facet: str, name: str) -> list[str]:
    """List the keys of the papers that describe one of the `datasets` or `projects`."""
    return [key for key, entry in known().items() if name in entry.get(facet, ())]


class Bibliography:
    """The works that a text has cited, in that order."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}

    def cite(self, *keys: str) -> str:
        """Give the works as a sentence names them: Santer et al., 2008."""
        works = {key: known()[key] for key in keys}
        self.entries |= works
        return "; ".join(f"{_authors(works[key]['author'])}, {works[key]['year']}" for key in keys)

    def add_dataset(self, dataset: str, credits: dict[str, str]) -> None:
        """Add an entry for a dataset, of what its files say about it and no more."""
        title = credits.get("title", dataset)
        if credits.get("project"):
            title = f"{dataset} model output prepared for {credits['project']}"
        note = f"Data set {dataset}. {credits.get('references', '')}".strip()
        key = "data-" + re.sub(r"[^A-Za-z0-9]+", "-", dataset).strip("-")
        while key in self.entries and self.entries[key]["note"] != note:  # two names may give the same key
            key += "x"
        self.entries[key] = {
            "author": credits.get("institution"),
            "title": title,
            "doi": credits.get("doi"),
            "url": credits.get("url"),
            "note": note,
            "is_data": True,
        }

    def bibtex(self) -> str:
        comment = "% The @misc entries repeat what the data files say of themselves. Check them with the providers.\n"
        return "\n".join([comment, *(_as_bibtex(key, entry) for key, entry in self.entries.items())])

    def papers(self) -> list[Entry]:
        """List the papers by author, each with its `text` for a list of references."""
        papers = []
        for entry in self.entries.values():
            if not entry.get("is_data"):
                where = ", ".join(str(entry[name]) for name in ("journal", "volume", "pages") if name in entry)
                authors = entry["author"].replace(" and others", ", et al.")
                papers.append(entry | {"text": f"{authors} ({entry['year']}). {entry['title']}. {where}."})
        return sorted(papers, key=lambda paper: paper["text"])


def _authors(author: str) -> str:
    surnames = [name.partition(",")[0] for name in author.split(" and ")]
    if len(surnames) > 2 or "others" in surnames:
        return f"{surnames[0]} et al."
    return " and ".join(surnames)


def _as_bibtex(key: str, entry: Entry) -> str:
    sort = "misc" if entry.get("is_data") else "article"
    lines = [f"@{sort}{{{key},"]
    for name in filter(entry.get, _FIELDS):
        text = " ".join(str(entry[name]).split())
        if name in ("doi", "url"):  # BibTeX takes these verbatim, so nothing in them can be escaped
            text = re.sub(r"[{}\\ ]", "", text)
        elif name == "pages":
            text = text.translate(_LATEX).replace("-", "--")
        else:
            text = text.translate(_LATEX)
        # Braces keep a title's capitals, and an institution's name in one piece.
        if name == "title" or (name == "author" and entry.get("is_data")):
            text = f"{{{text}}}"
        lines.append(f"  {name} = {{{text}}},")
    return "\n".join([*lines, "}\n"])
