"""A file by its address: resumed where it broke off, verified, and tried a bounded number of times."""

import hashlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from ...core.errors import Declined
from ...core.files import write_text
from .ledger import Entry, exclusive

TRIES = 4
TIMEOUT = 60  # seconds of silence
DOWN_FOR = 6 * 3600  # seconds for which a mirror that failed is the last to be tried
TEMPORARY = (408, 416, 425, 429)  # with all of 5xx, the statuses after which another try may succeed


class _Damaged(Exception):
    pass


def pause(config: dict[str, Any]) -> float:
    """Give the seconds before the second try. Each later wait is twice as long."""
    return float(config.get("retry_seconds", 10))


def retrieve(request: dict[str, Any], entry: Entry, config: dict[str, Any]) -> list[Path]:
    checksum = ("sha256", request["sha256"]) if request.get("sha256") else None
    download(request["urls"], entry.target, entry.store, pause(config), checksum=checksum, on_size=entry.confirm)
    return [entry.target]


def download(
    urls: Sequence[str],
    target: Path,
    store: Path,
    wait: float,
    size: int | None = None,
    checksum: tuple[str, str] | None = None,
    on_size: Callable[[int], None] = lambda size: None,
) -> None:
    """Leave the whole file at `target`, from the first of its mirrors that gives it. `store` has all downloads."""
    part = target.with_name(f".{target.name}.part")
    causes = {}
    mirrors = sorted(urls, key=lambda url: _last_failure(store, url))
    with exclusive(target):
        if size is not None and target.is_file() and target.stat().st_size == size:
            return
        for attempt in range(TRIES):
            if attempt and mirrors:
                time.sleep(wait * 2 ** (attempt - 1))
            for url in list(mirrors):
                cause, is_temporary = _try_mirror(url, part, size, checksum, on_size)
                if not cause:
                    part.replace(target)
                    return
                causes[url] = cause
                if is_temporary:
                    write_text(_failure_record(store, url), str(time.time()))
                else:
                    mirrors.remove(url)
                print(f"Try {attempt + 1} of {TRIES} failed for {url}: {cause}")
    failures = "; ".join(f"{url}: {cause}" for url, cause in list(causes.items())[:3]) or "no address was given"
    raise Declined(f"{target.name} could not be downloaded ({failures}). Finished files are kept, so run again later.")


def _failure_record(store: Path, url: str) -> Path:
    """Name the file in which all jobs note when a mirror failed. A mirror is a host and its top folder."""
    address = urlsplit(url)
    return store / "records" / "mirrors" / quote(address.netloc + "/".join(address.path.split("/")[:2]), safe="")


def _last_failure(store: Path, url: str) -> float:
    record = _failure_record(store, url)
    failed = float(record.read_text("utf-8")) if record.is_file() else 0.0
    return failed if time.time() - failed < DOWN_FOR else 0.0


def _try_mirror(
    url: str, part: Path, size: int | None, checksum: tuple[str, str] | None, on_size: Callable[[int], None]
) -> tuple[str, bool]:
    """Download to `part`. Return the cause of a failure, if any, and whether another try may succeed."""
    import requests

    try:
        # Without a checksum, nothing would show that the two pieces came from different files.
        _transfer(url, part, size, on_size, resume=checksum is not None)
        _verify(part, checksum)
    except requests.HTTPError as error:
        assert error.response is not None
        status = error.response.status_code
        if status == 416:  # the piece that is here is longer than the file
            part.unlink()
        return f"HTTP {status} {error.response.reason}", status >= 500 or status in TEMPORARY
    except requests.RequestException as error:
        return f"{type(error).__name__}: {str(error)[:200]}", True
    except _Damaged as error:
        part.unlink(missing_ok=True)
        return str(error), True
    return "", False


def _transfer(url: str, part: Path, size: int | None, on_size: Callable[[int], None], resume: bool) -> None:
    import requests

    headers = {"Accept-Encoding": "identity"}  # or the sizes would be those of a compressed reply
    have = part.stat().st_size if resume and part.exists() else 0
    if have:
        headers["Range"] = f"bytes={have}-"
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as reply:
        reply.raise_for_status()
        if reply.headers.get("Content-Type", "").startswith("text/html"):
            raise _Damaged("it gave a web page, perhaps to log in, and not the file")
        if reply.status_code != 206:  # the server sends the whole file
            have = 0
        have = _receive(reply, part, have, size, on_size)
    if not have or (size and have != size):
        expected = f", not {size:,}" if size else ""
        raise _Damaged(f"it gave {have:,} bytes{expected}")


def _receive(reply: Any, part: Path, have: int, size: int | None, on_size: Callable[[int], None]) -> int:
    """Write a reply after the bytes that `part` has, and return how many it has then."""
    announced = size or have + int(reply.headers.get("Content-Length", 0))
    if announced > have:
        on_size(announced)
    with part.open("ab" if have else "wb") as file:
        for chunk in reply.iter_content(2**16):
            have += file.write(chunk)
            if size and have > size:
                break
            if have > announced:  # a reply of unstated length must stay within the agreement as it grows
                announced = have + have // 10
                on_size(announced)
    return have


def _verify(path: Path, checksum: tuple[str, str] | None) -> None:
    if checksum:
        with path.open("rb") as file:
            if hashlib.file_digest(file, checksum[0].lower()).hexdigest() != checksum[1].lower():
                raise _Damaged(f"its {checksum[0]} checksum is wrong")
