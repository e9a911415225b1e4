"""Zarr stores of format 2 or 3: a folder or a zip archive, here or on object storage."""

import posixpath
import warnings
import zipfile
from pathlib import Path
from typing import Any

import xarray as xr

from ...core import stores
from ...core.errors import Declined
from .reader import Reader


class Zarr(Reader):
    name = "zarr"
    patterns = ("*.zip",)
    env = "geo"

    def recognises(self, path: Path, start: bytes) -> bool:
        if not (start.startswith(b"PK") and zipfile.is_zipfile(path)):
            return False
        with zipfile.ZipFile(path) as archive:
            return _group_among(archive.namelist()) is not None

    def open(self, path: Path) -> xr.Dataset:
        # The list of arrays that a store may keep spares requests, but on a disk it can only be out of date.
        consolidated = None if stores.is_remote(path) else False
        try:
            with warnings.catch_warnings(action="ignore"):  # that there is no such list
                return xr.open_dataset(
                    zarr_store(path),
                    engine="zarr",
                    consolidated=consolidated,
                    decode_cf=False,
                    create_default_indexes=False,
                    cache=False,
                )
        except Exception as error:  # the libraries of the file systems share no base class
            raise Declined(f"It cannot be read as a Zarr store ({type(error).__name__}: {error}).") from None


def file_system(path: Path) -> tuple[Any, str]:
    """Give the fsspec file system that holds a path, and its name there. Credentials come from the environment."""
    import fsspec

    if not stores.is_remote(path):
        return fsspec.filesystem("file"), str(path.absolute())
    options: dict[str, Any] = {"use_listings_cache": False}
    if stores.written(path).startswith("s3:"):
        import botocore.session

        options["anon"] = botocore.session.get_session().get_credentials() is None  # public buckets need none
    return fsspec.url_to_fs(stores.written(path), **options)


def zarr_store(path: Path) -> Any:
    """Make the object through which the zarr library reads a store."""
    from fsspec.implementations.zip import ZipFileSystem
    from zarr.storage import FsspecStore, LocalStore

    if path.is_dir():
        return LocalStore(path, read_only=True)
    system, name = file_system(path)
    if stores.is_remote(path) and path.suffix != ".zip":
        return FsspecStore.from_mapper(system.get_mapper(name), read_only=True)
    from fsspec.implementations.asyn_wrapper import AsyncFileSystemWrapper

    archive = ZipFileSystem(system.open(name), skip_instance_cache=True)
    group = _group_among(archive.zip.namelist()) or ""
    return FsspecStore(AsyncFileSystemWrapper(archive, asynchronous=True), read_only=True, path=group)


def _group_among(names: list[str]) -> str | None:
    """Find the top group in an archive, which holds either a store's contents or its folder."""
    folders = [posixpath.dirname(name) for name in names if posixpath.basename(name) in stores.MARKERS]
    return min(folders, key=len, default=None)
