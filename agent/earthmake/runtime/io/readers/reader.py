"""What a file format must provide: one subclass of `Reader`, in a module that a pack names as its `readers`."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, ClassVar

import xarray as xr

from ...core.variables import Table
from .netcdf import load
from .opening import open_netcdf


class Reader:
    """A file format. Most need only `name`, `patterns` and `open`:

        class Zipped(Reader):
            name = "zipped"
            patterns = ("*.nc.gz",)

            def open(self, path: Path) -> xr.Dataset:
                return xr.load_dataset(gzip.decompress(path.read_bytes()))

    The catalog then finds the variables, dates and grid in the dataset, and a job gets them with the same units,
    layout and repairs as those of a NetCDF file. A bundle carries the class's module, so that module imports only
    `earthmake.runtime` and the libraries of its environment.
    """

    name: ClassVar[str]
    patterns: ClassVar[tuple[str, ...]] = ()  # the names of the files to look at, in lower case, with * for any text
    env: ClassVar[str] = "core"  # the environment of the jobs that read it
    markers: ClassVar[Mapping[str, str]] = {}  # the name of a file that marks its folder, and that folder's sort

    @property
    def reference(self) -> str:
        """Name what has this format's `load`, for the manifest. `loaders.find_loader` turns it back."""
        return f"{type(self).__module__}:{type(self).__qualname__}"

    def matches(self, name: str) -> bool:
        """Tell whether a file's name fits one of the `patterns`."""
        return any(fnmatchcase(name.lower(), pattern) for pattern in self.patterns)

    def recognises(self, path: Path, start: bytes) -> bool:
        """Tell whether a file is of this format. `start` holds its first bytes."""
        return self.matches(path.name)

    def sort_by_name(self, name: str, folder: str) -> str:
        """Give a sort to a file that is not to be opened, under which `Catalog.others` lists it, or else "".

        `folder` is the sort of the marked folder in or below which the file lies, if there is one.
        """
        return ""

    def describe(self, path: Path, variables: Table, asked_for: bool) -> list[Any] | str | None:
        """Give a file's `Record`s, or its sort if it holds no climate data. None leaves it to the header of `open`.

        `variables` is the table of known variables. A file is `asked_for` if the user named it, not only its folder.
        """
        return None

    def open(self, path: Path) -> xr.Dataset:
        """Open a file as a dataset that follows the CF conventions, decoded or not. Raise `Declined` for a bad one."""
        raise NotImplementedError(f"The reader {self.name} needs a method `open`.")

    def load(self, paths: Sequence[str], lazy: bool, **options: Any) -> xr.DataArray:
        """Read one variable of one run from its files. A job calls this, and so does the checker with `header_only`."""
        return load(paths, lazy, opener=self.open, **options)


class NetCDF(Reader):
    name = "netcdf"
    patterns = ("*.nc", "*.nc4", "*.cdf")
    signatures = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")
    reference = "netcdf"  # the module beside this one, which also reads files that the catalog never opens

    def recognises(self, path: Path, start: bytes) -> bool:
        return start.startswith(self.signatures) or self.matches(path.name)

    def open(self, path: Path) -> xr.Dataset:
        return open_netcdf(path)
