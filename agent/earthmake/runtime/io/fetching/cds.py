"""One request to the Copernicus Climate Data Store, through ecmwf-datastores-client."""

import os
import time
from pathlib import Path
from typing import Any

from ...core.errors import Declined
from ...core.files import atomic
from .https import TRIES, pause
from .ledger import Entry

QUEUE_TRIES = 60  # at most five minutes apart, so that they span about five hours
GONE = (400, 403, 404, 410)  # the statuses of a request that failed, is another account's, or has expired


def retrieve(request: dict[str, Any], entry: Entry, config: dict[str, Any]) -> list[Path]:
    """Queue a request and download its file. The client checks the length; the checksum names no algorithm."""
    import requests
    from ecmwf.datastores import Client, processing

    url, key = _account()
    client = Client(url, key, progress=False, maximum_tries=TRIES, retry_after=pause(config))
    try:
        results = _resumed(client, entry) or _submitted(client, request, entry, pause(config))
        if not results.content_length:
            entry.keep_request("")
            raise Declined(f"The CDS gave an empty file for {entry.download['label']}.")
        entry.confirm(results.content_length)
        with atomic(entry.target) as draft:
            results.download(str(draft))
    except (requests.RequestException, processing.ProcessingFailedError, processing.DownloadError, OSError) as error:
        if _is_gone(error):
            entry.keep_request("")
        raise Declined(f"The CDS did not deliver {entry.download['label']}: {' '.join(str(error).split())}") from None
    return [entry.target]


def _resumed(client: Any, entry: Entry) -> Any:
    """Wait for the results of the request that an earlier run queued, if the store still has it."""
    from ecmwf.datastores.processing import ProcessingFailedError

    if not entry.request_id:
        return None
    try:
        return client.get_remote(entry.request_id).get_results()
    except (OSError, ProcessingFailedError) as error:
        if isinstance(error, ProcessingFailedError) or _is_gone(error):
            return None
        raise


def _submitted(client: Any, request: dict[str, Any], entry: Entry, wait: float) -> Any:
    """Queue a request and wait for its results. The store rejects it while the user has too many in its queue."""
    from ecmwf.datastores.processing import ProcessingFailedError

    for attempt in range(QUEUE_TRIES):
        try:
            remote = client.submit(request["dataset"], request["request"])
            entry.keep_request(remote.request_id)
            return remote.get_results()
        except (OSError, ProcessingFailedError) as error:
            if "queued requests" not in str(error):  # only these words tell it from a request that is wrong
                raise
        print("The CDS's queue is full for this account. Waiting for a place.", flush=True)
        time.sleep(wait * min(2**attempt, 30))
    raise Declined(f"The CDS's queue stayed full, so {entry.download['label']} was not fetched. Run again later.")


def _is_gone(error: Exception) -> bool:
    return getattr(getattr(error, "response", None), "status_code", None) in GONE


def _account() -> tuple[str, str]:
    """Read the address and the key from where the client or its forerunner cdsapi keeps them."""
    from ecmwf.datastores.config import read_config

    for prefix, variable, usual in (
        ("ECMWF_DATASTORES", "ECMWF_DATASTORES_RC_FILE", "~/.ecmwfdatastoresrc"),
        ("CDSAPI", "CDSAPI_RC", "~/.cdsapirc"),
    ):
        path = Path(os.environ.get(variable, usual)).expanduser()
        saved = read_config(str(path)) if path.is_file() else {}
        url = os.environ.get(f"{prefix}_URL") or saved.get("url")
        key = os.environ.get(f"{prefix}_KEY") or saved.get("key")
        if url and key:
            return url, key
    raise Declined("The CDS needs an account. Put the `url` and `key` from your CDS profile page in ~/.cdsapirc.")
