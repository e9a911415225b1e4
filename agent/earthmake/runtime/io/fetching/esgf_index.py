"""ESGF's indices, through intake-esgf: which runs there are, and their files, mirrors and checksums."""

import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...core.errors import Declined
from .https import TRIES, pause

Row = dict[str, Any]  # one copy of one version of a run, with its facets
Files = dict[Path, dict[str, Any]]  # by their place in the DRS
MEMBER_FACET = {"CMIP6": "member_id", "CMIP7": "variant_label"}
SHA256_MULTIHASH = "1220"  # the start of a checksum in a STAC index


class Index:
    """The index that the configuration names, or else the client's own: STAC for CMIP7, Globus and Solr for CMIP6."""

    def __init__(self, project: str, config: dict[str, Any]) -> None:
        from intake_esgf import conf
        from intake_esgf.core import GlobusESGFIndex, SolrESGFIndex, STACESGFIndex

        # With a cache, a retry would get the same reply.
        conf.set(requests_cache={"expire_after": "DO_NOT_CACHE", "backend": "memory"})
        self.project = project
        self.wait = pause(config)
        self.member_facet = MEMBER_FACET[project]
        kinds = {"solr_indices": SolrESGFIndex, "globus_indices": GlobusESGFIndex}
        if project == "CMIP7":
            kinds = {"stac_indices": STACESGFIndex}
        self.indices = []
        if host := config.get("esgf_index"):
            self.indices.append(next(iter(kinds.values()))(host))
        else:
            for setting, connect in kinds.items():
                self.indices += [connect(name) for name, is_used in conf[setting].items() if is_used]

    def search(self, facets: dict[str, Any]) -> list[Row]:
        from intake_esgf.core import SolrESGFIndex

        terms = {"project": self.project, "type": "Dataset", "retracted": False, "latest": True, **facets}

        def rows_of(index: Any) -> list[Row]:
            paging = {"limit": 1000} if isinstance(index, SolrESGFIndex) else {}  # it gives ten rows a page by default
            return list(index.search(**terms, **paging).to_dict("records"))

        return self._ask(rows_of)

    def files(self, copies: list[Row]) -> Files:
        """List the files of one version, each with the addresses of all its copies."""
        names = list(dict.fromkeys(row["id"] for row in copies))
        files: Files = {}
        for info in self._ask(lambda index: index.get_file_info(names)):
            path = Path(info["path"])
            if path.is_absolute() or ".." in path.parts:
                raise Declined(f"ESGF gave the path {str(path)!r}, which lies outside the folder of downloads.")
            file = files.setdefault(path, {"size": info["size"], "checksum": _checksum(info), "urls": []})
            file["urls"] += info.get("HTTPServer", [])
        return files

    def _ask(self, question: Callable[[Any], list[Any]]) -> list[Any]:
        """Collect what the indices hold. One that does not answer is not taken to be empty."""
        from intake_esgf.exceptions import NoSearchResults

        found = []
        silent = list(self.indices)
        cause = ""
        for attempt in range(TRIES):
            if attempt:
                time.sleep(self.wait * 2 ** (attempt - 1))
            for index in list(silent):
                try:
                    found += question(index)
                except NoSearchResults:
                    pass
                except Exception as error:  # the errors of Solr, Globus and STAC share no base class
                    cause = f"{index}: {type(error).__name__}: {str(error)[:160]}"
                    continue
                silent.remove(index)
            if not silent:
                return found
        if not found:
            raise Declined(f"The ESGF index did not answer in {TRIES} tries. {cause}")
        warnings.warn(f"An ESGF index did not answer. {cause}", stacklevel=1)
        self.indices = [index for index in self.indices if index not in silent]  # or each question would wait for it
        return found


def _checksum(info: dict[str, Any]) -> tuple[str, str] | None:
    if info.get("checksum_type"):
        return info["checksum_type"], info["checksum"]
    if info.get("checksum", "").startswith(SHA256_MULTIHASH):
        return "sha256", info["checksum"].removeprefix(SHA256_MULTIHASH)
    return None
