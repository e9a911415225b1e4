"""One request to the Copernicus Climate Data Store, through ecmwf-datastores-client."""

import os
from pathlib import Path
from typing import Any

from ...core.errors import Declined
from ...core.files import atomic
from .https import TRIES, pause
from .ledger import Entry


def retrieve(request: dict[str, Any], entry: Entry, config: dict[str, Any]) -> list[Path]:
    """The client checks the file's length. The store's checksum names no algorithm, so it cannot be checked."""
    import requests
    from ecmwf.datastores import Client, processing

    url, key = _account()
    client = Client(url, key, progress=False, maximum_tries=TRIES, retry_after=pause(config))
    try:
        results = client.submit_and_wait_on_results(request["dataset"], request["request"])
        if not results.content_length:
            raise Declined(f"The CDS gave an empty file for {entry.download['label']}.")
        entry.confirm(results.content_length)
        with atomic(entry.target) as draft:
            results.download(str(draft))
    except (requests.RequestException, processing.ProcessingFailedError, processing.DownloadError, OSError) as error:
        raise Declined(f"The CDS did not deliver {entry.download['label']}: {' '.join(str(error).split())}") from None
    return [entry.target]


def _account() -> tuple[str, str]:
    """The address and the key, from where the client or its forerunner cdsapi keeps them."""
    from ecmwf.datastores.config import read_config

    for prefix, variable, usual in (
        ("ECMWF_DATASTORES", "ECMWF_DATASTORES_RC_FILE", "~/.ecmwfdatastoresrc"),
        ("CDSAPI", "CDSAPI_RC", "~/.cdsapirc"),
    ):
        path = Path(os.environ.get(variable, usual)).expanduser()
        saved = read_config(str(path)) if path.is_file() else {}
        url, key = (os.environ.get(f"{prefix}_{name.upper()}") or saved.get(name) for name in ("url", "key"))
        if url and key:
            return url, key
    raise Declined("The CDS needs an account. Put the `url` and `key` from your CDS profile page in ~/.cdsapirc.")
