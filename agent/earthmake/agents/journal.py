"""What an unfinished command has already paid for, so that running it again goes on from there."""

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..config.folders import home
from ..runtime.core.files import write_text


class Journal:
    """Replies and search results by their request. `work` names the command, such as by its folder and question."""

    def __init__(self, *work: str) -> None:
        self.folder: Path = home() / "unfinished" / _digest(work)

    def recall(self, request: Any) -> Any:
        try:
            return json.loads((self.folder / f"{_digest(request)}.json").read_text("utf-8"))
        except (OSError, ValueError):
            return None

    def keep(self, request: Any, result: Any) -> None:
        write_text(self.folder / f"{_digest(request)}.json", json.dumps(result))

    def once(self, request: Any, compute: Callable[[], Any]) -> Any:
        """Recall a result, or compute and keep it."""
        result = self.recall(request)
        if result is None:
            result = compute()
            self.keep(request, result)
        return result

    def close(self) -> None:
        """Forget work that is finished or was refused, so that the same command starts afresh."""
        shutil.rmtree(self.folder, ignore_errors=True)


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]
