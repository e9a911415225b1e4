"""Which nodes of the graph share a job.

Raw data are read by one job for each set of sources that meet, so that each file is read once. That job carries on
to the end of the step that reads, and further while the data are still fields in time. Large data get one such
job for each dataset, and others share the cores of one. A dataset that is too large for that is cut into `pieces`.
Later nodes share a job where they have one environment. Scripts and figures have jobs of their own. Each step is
written out unless it still holds fields in time.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import networkx as nx

from ...plan import CheckedPlan
from ...plan.graph import Node, in_order, with_inputs
from ...plan.operations import operations
from ...plan.sources.source import SourceItem
from ...runtime.core.files import digest
from ...runtime.core.value import KEYS, PARTS
from .pieces import Pieces, plan_pieces
from .resources import Request, field_bytes, request, rough_request, within_limit

LARGE_BYTES = 48 * 2**30  # in memory. Less is read in a minute, and jobs of their own would take as long to start.
BYTES_A_CORE, FILES_A_CORE, MAX_CORES = 128 * 2**20, 20, 4


class PieceRule(NamedTuple):
    """A rule that runs a job's script before the job itself, which joins the pieces."""

    name: str
    wildcard: str  # besides the dataset
    output: str
    env: str
    request: Request


@dataclass
class Job:
    nodes: list[Node]
    env: str
    datasets: list[str] = field(default_factory=list)  # the values of its wildcard, if it runs once for each
    light: bool = True
    size: int = 0  # of the raw data behind one of its jobs, in bytes
    split: list[str] = field(default_factory=list)  # items that differ in one of these keys never meet in it
    threads: int = 1
    request: Request | None = None  # a light job runs outside the queue
    reads: list[str] = field(default_factory=list)  # values that other jobs wrote
    outputs: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # the outputs that no job reads, for notebooks and own rules
    pieces: Pieces | None = None
    rules_before: list[PieceRule] = field(default_factory=list)

    @property
    def per_dataset(self) -> bool:
        return bool(self.datasets)

    @property
    def sources(self) -> list[str]:
        return [node.name for node in self.nodes if node.form == "source"]

    @property
    def draws(self) -> bool:
        return self.nodes[0].form == "figure"

    @property
    def scripts(self) -> list[Node]:
        """The nodes that run a user's or a model's code: the job's one step, or some of its figures."""
        return [node for node in self.nodes if node.script]

    @property
    def envs(self) -> set[str]:
        return {self.env, *(rule.env for rule in self.rules_before)}

    @property
    def main_output(self) -> str:
        return next(name for name in self.outputs if name not in self.kept)

    @property
    def name(self) -> str:
        verb = "draw" if self.draws else "compute"
        return f"{verb}_{self.main_output}"

    def files(self, name: str) -> list[str]:
        """List the files of one of its values."""
        if self.datasets:
            return [f"work/{name}/{dataset}.nc" for dataset in self.datasets]
        return [f"work/{name}.nc"]

    def formats(self, figure: str) -> list[str]:
        """List the suffixes of a figure's files. The last is that of its data."""
        node = next(node for node in self.nodes if node.name == figure)
        suffixes = [".png", ".pdf"]
        suffixes += [f".{name}" for name in node.parameters.get("formats") or ()]
        declared = () if node.script else operations()[node.operation].formats
        suffixes += declared
        if ".csv" not in declared:
            has_maps = any(item.data.dims & {"lon", "x", "cell"} for item in node.kinds or ())
            suffixes.append(".nc" if has_maps else ".csv")
        return list(dict.fromkeys(suffixes))


def plan_jobs(checked: CheckedPlan) -> list[Job]:
    """Share the graph's nodes out among jobs, in an order in which they can run."""
    jobs: list[Job] = []
    for phase in _phases(checked, in_order(checked.graph)):
        jobs += _jobs_in_pieces(checked, phase)
        taken = {node.name for job in jobs for node in job.nodes}
        for names in _groups_that_read(checked, [node for node in phase if node.name not in taken]):
            jobs.append(_reading_job(checked, [node for node in phase if node.name in names]))
        jobs += _later_jobs(phase, jobs)
    for job in jobs:
        _connect(checked, job)
        _request_resources(checked, job)
    return jobs


def dataset_wildcard(dataset: str) -> str:
    """Turn a dataset's name into a wildcard. A name from a file's attributes may hold anything."""
    safe = re.sub(r"[^A-Za-z0-9-]+", "_", dataset)[:60]
    return safe if safe == dataset else f"{safe}_{digest(dataset)[:8]}"


def is_bulky(node: Node) -> bool:
    """Tell whether a node still holds fields in time."""
    return any(item.data.is_field_in_time for item in node.kinds or ())


def _phases(checked: CheckedPlan, nodes: list[Node]) -> tuple[list[Node], list[Node]]:
    """Set apart the nodes that a model's run waits for. A job that also held later ones would wait for itself."""
    awaited: set[str] = set()
    for node in nodes:
        if node.after:
            awaited |= nx.ancestors(checked.graph, node.name)
    earlier = [node for node in nodes if node.name in awaited]
    later = [node for node in nodes if node.name not in awaited]
    return earlier, later


def _groups_that_read(checked: CheckedPlan, nodes: list[Node]) -> list[set[str]]:
    """Group each set of sources that meet with the calls that work on their raw data."""
    joined = nx.Graph()
    for node in nodes:
        if node.form == "source":
            joined.add_node(node.name)
        elif _can_join_reading(checked, node, joined):
            joined.add_edges_from((name, node.name) for name in node.inputs)
    return list(nx.connected_components(joined))


def _can_join_reading(checked: CheckedPlan, node: Node, joined: nx.Graph) -> bool:
    if node.form != "call" or not _keeps_apart(node, "dataset"):
        return False
    environments = {node.env}
    for name in node.inputs:
        if name not in joined or not _is_open(checked.node(name)):
            return False
        environments |= {checked.node(other).env for other in nx.node_connected_component(joined, name)}
    return len(environments - {"core"}) <= 1  # every environment holds what `core` does


def _jobs_in_pieces(checked: CheckedPlan, nodes: list[Node]) -> list[Job]:
    jobs = []
    for node in nodes:
        pieces = plan_pieces(checked, node, nodes) if node.form == "source" else None
        if pieces:
            own = [*pieces.selections, *pieces.calls]
            env = _environment(own) if pieces.by == "years" else "core"  # tiles are joined without their operations
            jobs.append(Job(own, env, _datasets(checked, [node.name]), light=False, pieces=pieces))
    return jobs


def _reading_job(checked: CheckedPlan, nodes: list[Node]) -> Job:
    job = Job(nodes, _environment(nodes), light=False)
    items = []
    for name in job.sources:
        items += checked.sources[name].items
    job.split = [key for key in KEYS if _can_split_by(key, items, nodes)]
    datasets = len({item.keys.get("dataset") for item in items})
    if datasets > 1 and sum(item.size for item in items) > LARGE_BYTES:
        job.datasets = _datasets(checked, job.sources)
    if not job.per_dataset or datasets < MAX_CORES:  # else its jobs fill the cores
        job.threads = _threads(items, job.split)
    return job


def _environment(nodes: list[Node]) -> str:
    """Name the one environment besides `core` that these nodes need, or else `core`."""
    for node in nodes:
        if node.env != "core":
            return node.env
    return "core"


def _datasets(checked: CheckedPlan, sources: list[str]) -> list[str]:
    wildcards = []
    for name in sources:
        wildcards += [dataset_wildcard(item.keys.get("dataset", name)) for item in checked.sources[name].items]
    return list(dict.fromkeys(wildcards))


def _can_split_by(key: str, items: list[SourceItem], nodes: list[Node]) -> bool:
    return all(key in item.keys for item in items) and all(_keeps_apart(node, key) for node in nodes)


def _later_jobs(nodes: list[Node], reading: list[Job]) -> list[Job]:
    """Group the other nodes. A node starts a new stage where it cannot share a job with one of its inputs."""
    stage = {node.name: 0 for job in reading for node in job.nodes}
    sort: dict[str, tuple[str, str]] = {}  # nodes of one sort can share a job
    jobs: dict[tuple[int, tuple[str, str]], Job] = {}
    for node in nodes:
        if node.name in stage:
            continue
        sort[node.name] = (node.name if node.form == "script" else node.form, node.env)
        stage[node.name] = 0
        for name in node.inputs:
            can_share = sort.get(name) == sort[node.name]
            stage[node.name] = max(stage[node.name], stage[name] if can_share else stage[name] + 1)
        place = len(nodes) if node.form == "figure" else stage[node.name]  # all figures are drawn last
        jobs.setdefault((place, sort[node.name]), Job([], node.env)).nodes.append(node)
    return [jobs[key] for key in sorted(jobs, key=lambda key: key[0])]


def _connect(checked: CheckedPlan, job: Job) -> None:
    """Work out what a job reads from other jobs, what it must write, and how heavy that makes it."""
    own = {node.name for node in job.nodes}
    for node in job.nodes:
        job.reads += [name for name in node.inputs if name not in own and name not in job.reads]
        users = set(checked.graph.successors(node.name))
        is_whole_figure = job.draws and not users
        if is_whole_figure or node.name in checked.reported or users - own:
            job.outputs.append(node.name)
        elif node.form == "call" and not _is_open(node):
            job.outputs.append(node.name)
            job.kept.append(node.name)
    job.size = _size(checked, job)
    if job.nodes[0].form == "script" or any(is_bulky(checked.node(name)) for name in job.reads):
        job.light = False


def _request_resources(checked: CheckedPlan, job: Job) -> None:
    """Estimate the memory and time of a job, and make the rules of its pieces with theirs."""
    pieces = job.pieces
    if pieces is None:
        if not job.light:
            job.request = within_limit(checked, request(checked, job.nodes, job.size, job.split, job.threads))
        return

    def estimate(nodes: list[Node], tiles: int = 1, stretches: int = 1) -> Request:
        return within_limit(checked, request(checked, nodes, job.size, ["dataset"], tiles=tiles, stretches=stretches))

    name = job.main_output
    folder = f"work/{job.name}.pieces/{{dataset}}"
    if pieces.by == "years":
        needed = estimate(job.nodes, stretches=pieces.count)
        job.rules_before = [PieceRule(f"years_of_{name}", "years", f"{folder}/{{years}}.nc", job.env, needed)]
        job.request = estimate(job.nodes)  # the join may have to compute the whole record
        return
    copy = f"work/{job.name}.copy/{{dataset}}.nc"
    needed = estimate(pieces.calls, tiles=pieces.count)
    job.rules_before = [
        PieceRule(f"copy_for_{name}", "", copy, _environment(pieces.selections), estimate(pieces.selections)),
        PieceRule(f"tile_of_{name}", "tile", f"{folder}/{{tile}}.nc", _environment(pieces.calls), needed),
    ]
    results = sum(field_bytes(checked, checked.node(output)) for output in job.outputs)
    job.request = within_limit(checked, rough_request(results))


def _threads(items: list[SourceItem], split: list[str]) -> int:
    """Choose as many cores as there are parts and work for."""
    parts = len({tuple(item.keys[key] for key in split) for item in items})
    files = sum(sum(map(len, item.files.values())) for item in items)
    work = sum(item.size for item in items) // BYTES_A_CORE + files // FILES_A_CORE
    return max(min(parts, work, MAX_CORES), 1)


def _size(checked: CheckedPlan, job: Job) -> int:
    """Add up the bytes of raw data behind one of a rule's jobs."""
    bulky = [name for name in job.reads if is_bulky(checked.node(name))]
    behind = set(job.sources) | with_inputs(checked.graph, bulky)
    sizes: Counter[str | None] = Counter()
    for name in behind & checked.sources.keys():
        for item in checked.sources[name].items:
            sizes[item.keys.get("dataset") if job.per_dataset else None] += item.size
    return max(sizes.values(), default=0)


def _keeps_apart(node: Node, key: str) -> bool:
    """Tell whether each of a node's results depends only on items with its own label for this key."""
    if node.partners and any(operations()[node.operation].roles[name] == "value" for name in node.partners):
        return False  # such a second input comes whole
    if node.over in PARTS and key in ("dataset", "member"):
        return False
    return node.over != key and (not node.partners or key in (node.match or ()))


def _is_open(node: Node) -> bool:
    """Tell whether a reading job goes on past this node."""
    return node.form == "source" or node.name != node.step or is_bulky(node)
