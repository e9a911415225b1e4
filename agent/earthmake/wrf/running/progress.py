"""How far wrf.exe has come."""

import re
from pathlib import Path

TAIL_BYTES = 8192  # a log grows by a line a time step


def simulated_times(bundle: Path) -> list[str]:
    """Say where each unfinished wrf.exe stands, from the last step in its log."""
    lines = []
    for log in sorted((bundle / "wrf").rglob("rsl.out.0000")):
        with log.open("rb") as file:
            file.seek(max(log.stat().st_size - TAIL_BYTES, 0))
            tail = file.read().decode(errors="replace")
        steps = re.findall(r"Timing for main.*?time (\S+) on domain", tail)
        if steps and "SUCCESS COMPLETE" not in tail:
            lines.append(
                f"wrf.exe in {log.parent.relative_to(bundle)} has simulated up to {steps[-1].replace('_', ' ')}"
            )
    return lines
