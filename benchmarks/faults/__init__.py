"""Inject seeded faults into real runs, and check that no result is wrong or lost.

python -m benchmarks.faults [--seeds N] [KIND...]
"""

import argparse
import shutil
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from .kinds import KINDS, SLEEPERS
from .trial import COMPILED, Missed, Trial, Unavailable, Wrong

ATTEMPTS = 3  # a run may end before the moment that was drawn


def attempt(kind: str, seed: int, folder: Path) -> tuple[str, str]:
    """How one seed ended (passed, missed, skipped or FAILED), and what happened. A failure's files are kept."""
    for number in range(ATTEMPTS):
        trial = Trial(folder / f"{kind}-{seed}-{number}", seed, f"{kind} {seed} {number}")
        try:
            with trial:
                outcome = "passed", KINDS[kind](trial)
        except Wrong as wrong:
            return "FAILED", f"{wrong}\n  See {trial.folder}"
        except Unavailable as why:
            outcome = "skipped", str(why)
        except Missed as why:
            outcome = "missed", str(why)
        shutil.rmtree(trial.folder)
        if outcome[0] != "missed":
            break
    return outcome


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 0 if every fault that this machine allows struck, and did no harm."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"by default all: {', '.join(KINDS)}")
    parser.add_argument("--seeds", type=int, default=10, metavar="N", help="run the seeds 0 to N - 1 (default: 10)")
    args = parser.parse_args(argv)
    if unknown := set(args.kinds) - set(KINDS):
        parser.error(f"unknown kinds: {', '.join(sorted(unknown))}")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would its children
    folder, counts = Path(tempfile.mkdtemp(prefix="faults-")).resolve(), {}

    def reported(kind: str, seed: int) -> str:
        outcome, what = attempt(kind, seed, folder)
        print(f"{kind} {seed}: {outcome}. {what}", file=sys.stderr, flush=True)
        return outcome

    for kind in args.kinds or KINDS:
        with ThreadPoolExecutor(SLEEPERS.get(kind, 1)) as pool:
            counts[kind] = Counter(pool.map(reported, [kind] * args.seeds, range(args.seeds)))
    print("| Kind | Struck | Wrong or lost | Missed | Skipped |\n|---|---|---|---|---|")
    for kind, n in counts.items():
        print(f"| {kind} | {n['passed'] + n['FAILED']} | {n['FAILED']} | {n['missed']} | {n['skipped']} |")
    shutil.rmtree(folder / COMPILED, ignore_errors=True)
    if not any(folder.iterdir()):
        folder.rmdir()
    return int(any(n["FAILED"] or n["missed"] for n in counts.values()))
