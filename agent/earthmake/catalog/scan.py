"""Walking the roots: each folder and each file once, however many links or roots lead to it."""

# ruff: noqa: PTH112, PTH116, PTH120
# pathlib would double the time that a large archive takes

import os
import re
from collections import defaultdict
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..runtime.core import stores, variables
from ..runtime.core.errors import Declined
from ..runtime.core.periods import Period
from .index import Index, Listing
from .intake_esm import Asset, read_assets
from .names import read_name
from .records import Record

_MEMBER = re.compile(r"r\d+i\d+p\d+f\d+$")
_VERSION = re.compile(r"v\d+")
LARGE = 2000  # folders. In a larger archive, a question looks only at the folders of its own variables.
MAX_OPENED = 2000  # assets of a catalog
_RUN = ("dataset", "experiment", "member")
_REST = tuple(Record._field_defaults[name] for name in Record._fields[Record._fields.index("root") + 1 :])


class _Folder(NamedTuple):
    real: str
    path: str  # from the root
    variable: str  # that it lies under, in a large DRS tree
    marked: str  # the sort of the marked folder that it lies under


@dataclass
class Scan:
    own_variables: variables.Table
    thorough: bool
    records: list[Record] = field(default_factory=list)
    broken: dict[str, str] = field(default_factory=dict)  # a path, and why it cannot be read
    others: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    unchecked: dict[str, list[tuple[str, int]]] = field(default_factory=lambda: defaultdict(list))
    seen: set[object] = field(default_factory=set)

    def add_root(self, name: str, root: Path) -> None:
        real = str(root) if stores.is_remote(root) else os.path.realpath(root)
        index = Index(real, self.own_variables)
        if os.path.isdir(real):
            self._walk(name, root, real, index)
        elif root.suffix == ".json" and (assets := read_assets(root)) is not None:
            self._add_assets(name, root, assets, index)
        elif stores.is_remote(root):
            self._add_by_header(name, "", str(root), "", index, asked_for=True)
        elif named := read_name(root.name):
            self.records.append(Record("", *named[0], _version(str(root.parent)), named[1], root=name))
        else:
            self._add_by_header(name, "", str(root), _version(str(root.parent)), index, asked_for=True)
        index.save()

    def _add_assets(self, name: str, root: Path, assets: list[Asset], index: Index) -> None:
        """Add what an intake-esm catalog lists. An asset is opened only if its name and its row lack its dates."""
        from ..runtime.io.readers.zarr_stores import Zarr

        unknown = []
        by_path = {asset.path: asset for asset in assets}  # a catalog may list a file twice
        for asset in by_path.values():
            if stores.is_remote(asset.path) and not asset.is_store:
                self.broken[asset.path] = f"{asset.path} is not a Zarr store, so it must be downloaded first."
            elif named := read_name(asset.path.rpartition("/")[2]) or read_name(asset.standard_name):
                record = Record(asset.path, *named[0], asset.version, named[1], root=name)
                if asset.is_store:
                    record = record._replace(reader=Zarr().reference, env=Zarr.env)
                self.records.append(record)
            else:
                unknown.append(asset)
        if len(unknown) > MAX_OPENED:
            raise Declined(
                f"{stores.written(root)} gives no dates for {len(unknown)} assets, so each would have to be opened. "
                f"Save a part with at most {MAX_OPENED}, as by intake-esm's `search(...).serialize(...)`."
            )
        for asset in unknown:
            first = len(self.records)
            self._add_by_header(name, asset.path, str(stores.locate(root, asset.path)), asset.version, index)
            stated: dict[str, Any] = {facet: asset.facets[facet] for facet in _RUN if facet in asset.facets}
            if len(stated) == len(_RUN):
                self.records[first:] = [record._replace(**stated) for record in self.records[first:]]

    def _walk(self, name: str, root: Path, top: str, index: Index) -> None:
        is_large = not self.thorough and len(index.old_folders) > LARGE
        pending = [_Folder(top, "", "", "")]
        linked: list[_Folder] = []
        while pending or linked:  # links wait, so that a folder is found under its own name where it has one
            folder = (pending or linked).pop()
            listing = self._listing(folder, root, index)
            if listing is None or listing.sort == "bundle":
                continue
            real, path, variable, _ = folder
            marked = self._add_contents(name, root, folder, listing, index)
            lists_variables = is_large and not variable and _lists_variables(real)
            for child in filter(None, reversed(listing.folders.split("/"))):
                under = child if lists_variables else variable
                pending.append(_Folder(f"{real}/{child}", f"{path}{child}/", under, marked))
            for child in filter(None, listing.links.split("/")):
                linked.insert(0, _Folder(os.path.realpath(f"{real}/{child}"), f"{path}{child}/", variable, marked))

    def _add_contents(self, name: str, root: Path, folder: _Folder, listing: Listing, index: Index) -> str:
        """Add a folder's files, or the folder if it is a store. Give the sort that holds in and below it."""
        real, path, _, marked = folder
        if listing.sort == "store":
            self._add_by_header(name, path.rstrip("/"), str(root / path), _version(os.path.dirname(real)), index)
        elif listing.sort:
            marked = listing.sort
            self.others[marked].append((name, path.rstrip("/")))
        if listing.ignored and not marked:
            self.others["unknown"] += [(name, path + file) for file in listing.ignored.split("/")]
        if listing.files:
            self._add_files(name, root, path, listing.files.split("/"), _version(real), marked, index)
        return marked

    def _listing(self, folder: _Folder, root: Path, index: Index) -> Listing | None:
        """List a folder, unless it has been seen or cannot be read, and note its links that lead nowhere."""
        if folder.real in self.seen:
            return None
        self.seen.add(folder.real)
        try:
            listing = index.listing(folder.real, trust=bool(folder.variable))
        except OSError as error:
            self.broken[str(root / folder.path)] = f"{root / folder.path} cannot be read: {error.strerror}."
            return None
        if folder.variable:
            self.unchecked[folder.variable].append((folder.real, listing.stamp))
        if listing.dangling and listing.sort != "bundle":
            for child in listing.dangling.split("/"):
                link = root / folder.path / child
                self.broken[str(link)] = f"{link} is a link that leads nowhere."
        return listing

    def _add_files(
        self, name: str, root: Path, folder: str, files: list[str], version: str, marked: str, index: Index
    ) -> None:
        rest = ("", False, name, *_REST)
        for file in files:
            if named := read_name(file):  # a large archive spends its time here, and this is the quickest way
                self.records.append(tuple.__new__(Record, (folder + file, *named[0], version, named[1], *rest)))
            elif sort := index.sort_by_name(file, marked):
                self.others[sort].append((name, folder + file))
            else:
                self._add_by_header(name, folder + file, str(root / folder / file), version, index)

    def _add_by_header(
        self, name: str, path: str, located: str, version: str, index: Index, asked_for: bool = False
    ) -> None:
        try:
            found = self._header(located, index, asked_for)
        except Declined as cause:
            self.broken[located] = str(cause)
            return
        except OSError as error:
            self.broken[located] = f"{located} cannot be read: {error.strerror}."
            return
        if isinstance(found, str):
            self.others[found].append((name, path))
            return
        for row in found:
            self.records.append(_from_json(row)._replace(path=path, root=name, version=version or row["version"]))

    def _header(self, located: str, index: Index, asked_for: bool) -> list[dict[str, Any]] | str:
        """Give what a header says, or nothing if the file has been seen. A store has no one stamp to index it by."""
        if stores.is_remote(located) or os.path.isdir(located):
            return self._read(Path(located), asked_for)
        stat = os.stat(located)
        if (stat.st_dev, stat.st_ino) in self.seen:
            return []
        self.seen.add((stat.st_dev, stat.st_ino))
        return index.header(located, stat, lambda: self._read(Path(located), asked_for))

    def _read(self, path: Path, asked_for: bool) -> list[dict[str, Any]] | str:
        # These import NumPy and the file libraries, which an archive of standard names never needs.
        from .formats import reader_of
        from .identify import identify

        table = variables.extended(self.own_variables)
        try:
            reader = reader_of(path)
            found = reader.describe(path, table, asked_for)
            if found is None:
                found = identify(path, reader, table)
        except (ValueError, TypeError, IndexError, KeyError, AttributeError, OverflowError) as error:
            raise Declined(f"{path} is not laid out in a way that can be read ({error!r}).") from error
        if isinstance(found, str):
            return found
        return [_to_json(record) for record in found]


def _to_json(record: Record) -> dict[str, Any]:
    period = astuple(record.period) if record.period else None
    return record._asdict() | {"period": period, "gaps": [astuple(gap) for gap in record.gaps]}


def _from_json(row: dict[str, Any]) -> Record:
    period = Period(*row["period"]) if row["period"] else None
    return Record(**row)._replace(period=period, gaps=tuple(Period(*gap) for gap in row["gaps"]))


def _lists_variables(folder: str) -> bool:
    """Tell the folder of a table, below a member's. CMIP7 has a region there, and frequencies below it."""
    return "/CMIP7/" not in folder and bool(_MEMBER.search(folder.rpartition("/")[0]))


def _version(folder: str) -> str:
    name = folder.rpartition("/")[2]
    if name == "latest":
        name = os.path.realpath(folder).rpartition("/")[2]
    return name if _VERSION.fullmatch(name) else ""
