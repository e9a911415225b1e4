"""How far a long job has come, as lines of its log. Earthmake's logger for Snakemake shows them on the terminal."""

import math
import time
from typing import Any

from dask.callbacks import Callback

SECONDS_BETWEEN_LINES = 20


class Progress:
    def __init__(self) -> None:
        self.started = self.last_line = time.monotonic()

    def watch(self, number: int = 0, rounds: int = 1) -> Callback:
        """Follow the Dask tasks that run inside, as round `number` of so many equal ones."""

        def count(key: Any, result: Any, graph: Any, state: dict[str, Any], worker: Any) -> None:
            done = len(state["finished"])
            left = len(state["ready"]) + len(state["waiting"]) + len(state["running"])
            self.report((number + done / (done + left)) / rounds)

        self.report(number / rounds)
        return Callback(posttask=count)

    def report(self, share: float) -> None:
        now = time.monotonic()
        if share > 0 and now - self.last_line >= SECONDS_BETWEEN_LINES:
            self.last_line = now
            minutes = (now - self.started) * (1 - share) / share / 60
            print(f"progress: {share:.0%}, about {math.ceil(minutes)} min left", flush=True)
