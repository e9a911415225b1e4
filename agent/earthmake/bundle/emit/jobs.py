"""Which nodes of the graph share a job.

Raw data are read by one job for each set of sources that meet, so that each file is read once. That job carries on
to the end of the step that reads, and further while the data are still fields in time. Large data get one such
job for each dataset, and others share the cores of one. Later nodes share a job where they have one environment.
Scripts and figures have jobs of their own.
"""

from collections import Counter
from dataclasses import dataclass, field

import networkx as nx

from ...plan import CheckedPlan
from ...plan.graph import Node, in_order
from ...plan.operations import operations
from ...plan.sources.source import SourceItem
from ...runtime.core.grids import SPACE
from ...runtime.core.value import KEYS

LARGE_BYTES = 48 * 2**30  # in memory. Less is read in a minute, and jobs of their own would take as long to start.
BYTES_A_CORE, FILES_A_CORE, MOST_CORES = 128 * 2**20, 20, 4
SLOW_BYTES_A_MINUTE = 2**30  # a busy shared file system


@dataclass
class Job:
    nodes: list[Node]
    env: str
    per_dataset: bool = False
    light: bool = True
    size: int = 0  # of the raw data behind one of its jobs, in bytes
    split: list[str] = field(default_factory=list)  # items that differ in one of these keys never meet in it
    threads: int = 1
    reads: list[str] = field(default_factory=list)  # values that other jobs wrote
    outputs: list[str] = field(default_factory=list)

    @property
    def sources(self) -> list[str]:
        return [node.name for node in self.nodes if node.form == "source"]

    @property
    def draws(self) -> bool:
        return self.nodes[0].form == "figure"

    def formats(self, figure: str) -> list[str]:
        """The suffixes of a figure's files. The last is that of its data."""
        shown = next(node.kinds or () for node in self.nodes if node.name == figure)
        return [".png", ".pdf", ".nc" if any(item.data.dims & {"lon", "x", "cell"} for item in shown) else ".csv"]

    @property
    def megabytes(self) -> int:
        """Raw data are read in chunks, so memory levels off. A script gets each of its items whole."""
        data = self.size // 2**20
        return _rounded(1000 + (4 * data if self.nodes[0].script else min(4 * data, 3000)), 500)

    @property
    def minutes(self) -> int:
        return _rounded(10 + self.size // SLOW_BYTES_A_MINUTE, 10)

    @property
    def name(self) -> str:
        return f"{'draw' if self.draws else 'compute'}_{self.outputs[0]}"


def plan_jobs(checked: CheckedPlan) -> list[Job]:
    nodes = in_order(checked.graph)
    reading = _reading_jobs(checked, nodes)
    stage = {node.name: 0 for job in reading for node in job.nodes}
    company: dict[str, tuple[str, str]] = {}
    later: dict[tuple[int, tuple[str, str]], Job] = {}
    for node in (node for node in nodes if node.name not in stage):
        company[node.name] = (node.name if node.form == "script" else node.form, node.env)
        stage[node.name] = max(stage[name] + (company.get(name) != company[node.name]) for name in node.inputs)
        place = len(nodes) if node.form == "figure" else stage[node.name]
        later.setdefault((place, company[node.name]), Job([], node.env)).nodes.append(node)
    jobs = reading + [later[key] for key in sorted(later, key=lambda key: key[0])]
    for job in jobs:
        own = {node.name for node in job.nodes}
        job.reads = list(dict.fromkeys(name for node in job.nodes for name in node.inputs if name not in own))
        job.outputs = [
            node.name
            for node in job.nodes
            if (job.draws and not checked.graph.out_degree(node.name))
            or node.name in checked.plan.findings
            or set(checked.graph.successors(node.name)) - own
        ]
        job.size = _size(checked, job)
        if not job.sources:
            job.light = job.nodes[0].form != "script" and not any(_is_bulky(checked.node(name)) for name in job.reads)
    return jobs


def _reading_jobs(checked: CheckedPlan, nodes: list[Node]) -> list[Job]:
    joined = nx.Graph()
    for node in nodes:
        if node.form == "source":
            joined.add_node(node.name)
        elif node.form == "call" and _keeps_apart(node, "dataset") and all(name in joined for name in node.inputs):
            if not all(_is_open(checked.node(name)) for name in node.inputs):
                continue
            together = set().union(*(nx.node_connected_component(joined, name) for name in node.inputs))
            if len({node.env, *(checked.node(name).env for name in together)} - {"core"}) <= 1:
                joined.add_edges_from((name, node.name) for name in node.inputs)
    jobs = []
    for component in nx.connected_components(joined):
        members = [node for node in nodes if node.name in component]
        items = [item for node in members if node.form == "source" for item in checked.sources[node.name].items]
        datasets = len({item.keys.get("dataset") for item in items})
        per_dataset = datasets > 1 and sum(item.size for item in items) > LARGE_BYTES
        split = [
            key
            for key in KEYS
            if all(key in item.keys for item in items) and all(_keeps_apart(node, key) for node in members)
        ]
        env = next((node.env for node in members if node.env != "core"), "core")
        threads = 1 if per_dataset and datasets >= MOST_CORES else _threads(items, split)
        jobs.append(Job(members, env, per_dataset, light=False, split=split, threads=threads))
    return jobs


def _threads(items: list[SourceItem], split: list[str]) -> int:
    parts = len({tuple(item.keys[key] for key in split) for item in items})
    files = sum(len(listed) for item in items for listed in item.files.values())
    work = sum(item.size for item in items) // BYTES_A_CORE + files // FILES_A_CORE
    return max(min(parts, work, MOST_CORES), 1)


def _size(checked: CheckedPlan, job: Job) -> int:
    bulky = [name for name in job.reads if _is_bulky(checked.node(name))]
    behind = set(job.sources).union(bulky, *(nx.ancestors(checked.graph, name) for name in bulky))
    sizes: Counter[str | None] = Counter()
    for name in behind & checked.sources.keys():
        for item in checked.sources[name].items:
            sizes[item.keys.get("dataset") if job.per_dataset else None] += item.size
    return max(sizes.values(), default=0)


def _rounded(number: int, unit: int) -> int:
    return round(number / unit) * unit


def _keeps_apart(node: Node, key: str) -> bool:
    """Whether each of a node's results depends only on items with its own label for this key."""
    if node.partners and any(operations()[node.operation].roles[name] == "value" for name in node.partners):
        return False  # such a second input comes whole
    return node.over != key and (not node.partners or key in (node.match or ()))


def _is_open(node: Node) -> bool:
    """Whether a reading job goes on past this node."""
    return node.form == "source" or node.name != node.step or _is_bulky(node)


def _is_bulky(node: Node) -> bool:
    return any("time" in item.data.dims and item.data.dims & set(SPACE) for item in node.kinds or ())
