# What the rules look up in manifest.json. Names and paths stay data here; they never become Snakefile text.
import hashlib
import json
import os
import re
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

# No environment uses a GPU, and conda's search for one delays each start.
os.environ.setdefault("CONDA_OVERRIDE_CUDA", "")

MANIFEST = json.loads(Path("manifest.json").read_text("utf-8"))
SOURCES = MANIFEST["sources"] | MANIFEST.get("robustness", {}).get("sources", {})


def checksum(*parts):
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def content(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


# A cluster's jobs read this file again, and an edit made meanwhile must not stop them.
if workflow.is_main_process and content("plan.yaml") != MANIFEST["plan_sha256"]:
    raise WorkflowError(
        "plan.yaml was edited after it was compiled, so these rules do not follow it. "
        "Compile and run it with `earthmake run .`, or undo the edit."
    )


def entries(source, wildcards):
    """A source's items: all, or those of the job's dataset."""
    return [item for item in SOURCES[source]["items"] if wildcards.get("dataset") in (None, item["job"])]


def is_remote(path):
    return bool(re.match(r"(s3|gs|gcs|https?):/", path))


def located(root, path):
    """Where a file lies. One with no root is made by a rule, and an intake-esm catalog's paths start beside it."""
    if not root or is_remote(path):
        return str(Path(path))
    place = Path(config["data"][root])
    return str((place.parent if path and place.suffix == ".json" else place) / path)


def paths(items, in_bundle=True, remote=False):
    """The items' files on this machine, or else their stores at an address."""
    found = []
    for item in items:
        for listed in item["files"].values():
            found += [located(root, path) for root, path in listed if root or in_bundle]
    return [path for path in dict.fromkeys(found) if is_remote(path) == remote]


def files(source):
    """The input files of a source. Where results exist, Snakemake would pass over a missing one, and over an error."""

    def listed(wildcards):
        items = entries(source, wildcards)
        for path in paths(items, in_bundle=False):
            if not Path(path).exists():
                sys.exit(f"The input {path} is missing. Set `data` in config.yaml.")
        return paths(items)

    return listed


def datasets(*sources):
    return list(dict.fromkeys(item["job"] for source in sources for item in MANIFEST["sources"][source]["items"]))


def states(paths):
    """What changes when a file is replaced. Its size and time may be the same, but no tool sets ctime back."""
    stats = []
    for path in filter(Path.exists, map(Path, paths)):
        # A Zarr store's chunks change without its folder.
        stats += [part.stat() for part in (path, *sorted(path.rglob("*")))]
    return [(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats]


def remote_states(addresses):
    """What `earthmake run` last saw of these stores. Snakemake alone asks no server."""
    noted = Path("work/stores.json")
    return [json.loads(noted.read_text()).get(address) for address in addresses if noted.exists()]


def stamp(*sources, steps=()):
    """A parameter that changes with what Snakemake does not watch.

    That is a script step's function, how each item is read, and an input that was replaced by a file which is no newer.
    """

    def value(wildcards):
        items = [item for source in sources for item in entries(source, wildcards)]
        reading = [(item["keys"], item["reader"], item["options"], item["files"]) for item in items]
        code = [content(MANIFEST["scripts"][step]) for step in steps] or None
        return checksum(code, reading, states(paths(items, in_bundle=False)) + remote_states(paths(items, remote=True)))

    return value


def doubling(amount):
    """A request for memory or time that doubles with each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def withdraw_stale_results():
    """Remove the results that are about to be made again, so that a failed run leaves no old answer."""
    for job in workflow.dag.needrun_jobs():
        for path in job.output:
            if str(path).startswith("results/") and not Path(path).is_dir():
                Path(path).unlink(missing_ok=True)
