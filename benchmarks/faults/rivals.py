"""Two runs at once."""

import subprocess
import time

from .trial import Missed, Trial, Wrong


def on_bundle(trial: Trial) -> str:
    """The second starts with the first, or in its midst. Every third seed, both find the plan edited."""
    trial.compile()
    if edited := trial.seed % 3 == 2:
        with (trial.bundle / "plan.yaml").open("a") as plan:
            plan.write("assumptions: [The plan was edited.]\n")
    first = trial.run()
    moment = trial.some_moment(first) if trial.seed % 3 == 1 else "together"
    runs = first, _beside(first, trial.run())
    for run in runs:
        trial.said(run)
    outcomes = [trial.judge(run, "being run by another process") for run in runs]
    if "answered" not in outcomes:
        raise Wrong("Each run gave way to the other.")
    trial.resume()
    return f"{moment}{', on an edited plan' * edited}: {' and '.join(outcomes)}"


def on_cache(trial: Trial) -> str:
    """Two bundles compute the same entries at once, and a third then takes what they left."""
    bundles = [trial.folder / name for name in ("first", "second", "third")]
    for bundle in bundles:
        trial.compile(bundle=bundle)
    first = trial.start("run", bundles[0])
    time.sleep(delay := 2 * trial.random.random() ** 2)
    second = _beside(first, trial.start("run", bundles[1]))
    trial.judge(first, bundle=bundles[0])
    trial.judge(second, bundle=bundles[1])
    trial.judge(trial.start("run", bundles[2]), bundle=bundles[2])
    if "2 of 2 parts" not in (bundles[2] / "logs" / "compute_air.log").read_text():
        raise Wrong("The cache lost its entry.")
    return f"{delay:.2f} s apart"


def on_library(trial: Trial) -> str:
    """Two commands add the same notes and one each of their own, while a third searches."""
    names = [f"note{number}" for number in range(42)]
    for name in names:
        (trial.folder / f"{name}.md").write_text(f"# {name}\n\nOn the monsoon, {trial.random.random()}.\n")
    search = trial.start("library", "search", "monsoon")
    first = trial.start("library", "add", *(f"{name}.md" for name in names[1:] * 10))
    second = trial.start("library", "add", *(f"{name}.md" for name in trial.random.sample(names[:-1], 41) * 10))
    trial.when(first, lambda: "Added" in trial.logs[first.pid].read_text() or (trial.home / "library").exists())
    _beside(first, second)
    for run in (first, second, search):
        if "skipped" in (said := trial.said(run)) or run.returncode:
            raise Wrong(f"A command on the library ended with status {run.returncode}:\n{said[-500:]}")
    listed = [line.split()[-1] for line in trial.command("library", "list").splitlines()[1:]]
    wanted = trial.random.choice(names)
    if sorted(listed) != sorted(names) or f"{wanted}-" not in trial.command("library", "search", wanted):
        raise Wrong(f"The library lost an entry. It lists {listed}.")
    return "all entries are listed and found"


def _beside(first: subprocess.Popen[bytes], second: subprocess.Popen[bytes]) -> subprocess.Popen[bytes]:
    if first.poll() is not None:
        raise Missed("The first ended before the second began.")
    return second
