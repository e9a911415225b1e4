"""Each kind of fault. A function injects it, has every run judged, and says what it did."""

from collections.abc import Callable

from . import cluster, damage, rivals, signals
from .trial import Trial

KINDS: dict[str, Callable[[Trial], str]] = {
    "kill-job": signals.kill_job,
    "kill-snakemake": signals.kill_snakemake,
    "kill-earthmake": signals.kill_earthmake,
    "ctrl-c": signals.ctrl_c,
    "slurm-ctrl-c": cluster.ctrl_c,
    "slurm-memory": cluster.over_memory,
    "slurm-time": cluster.over_time,
    "full-bundle": damage.full_bundle,
    "full-cache": damage.full_cache,
    "input-replaced": damage.input_replaced,
    "input-truncated": damage.input_truncated,
    "environment": damage.environment,
    "cache": damage.cache,
    "index": damage.index,
    "two-on-bundle": rivals.on_bundle,
    "two-on-cache": rivals.on_cache,
    "two-on-library": rivals.on_library,
}
SLEEPERS = {"slurm-time": 5, "slurm-memory": 2}  # seeds at once, of the kinds that mostly wait
