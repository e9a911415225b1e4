"""The checker: it resolves a plan against the catalog and finds, before any compute, what would fail or mislead."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx

from .. import FORMAT
from ..catalog import Catalog
from ..config import yamlfile
from ..config.folders import UNSAFE_IN_INPUT, check_carriable
from ..runtime.core import stores
from ..runtime.core.declare import of_steps
from ..runtime.core.errors import Declined, listing, unknown
from ..runtime.core.figure_options import check_options
from ..runtime.core.kinds import Kind
from ..runtime.core.notes import Note
from ..runtime.core.value import Item, Value
from ..runtime.ops.ensemble import ensemble_mean
from .comparable import choose_baseline, require_comparable, require_shared_years
from .discoveries import add_twins, check_discoveries, tested_steps, twin_name
from .exclusions import with_exclusions
from .graph import Node, build_graph, in_order, nodes_named, value_names, with_inputs
from .hypothesis import check_hypothesis
from .naming import name_after_step
from .operations import operations
from .own_choices import check_choices
from .problems import PlanProblems, Problems
from .schema import Plan
from .script_kinds import leaves_shape_open, script_kinds
from .scripts import read_script, script_file
from .set_aside import Part, with_fresh_seeds
from .shapes import keep_covered, read_shapes
from .sources import form_of
from .sources.source import Request, Source
from .stated import StatedCatalog, with_stated
from .style import read_style


@dataclass
class CheckedPlan:
    text: str
    plan: Plan
    graph: nx.DiGraph
    catalog: Catalog
    folder: Path | None  # in which the files that it names are looked for
    sources: dict[str, Source] = field(default_factory=dict)
    scripts: dict[str, str] = field(default_factory=dict)  # the path in the bundle, and the code
    shapes: dict[str, bytes] = field(default_factory=dict)  # the same for the files of regions
    style_sheets: dict[str, str] = field(default_factory=dict)  # and for those of `style`
    style: dict[str, Any] = field(default_factory=dict)  # Matplotlib's settings, from all of `style`
    notes: list[Note] = field(default_factory=list)
    # Where a bundle is compiled again as it was: the variants that its manifest lists, and their sources.
    stated_variants: list[Any] | None = None
    stated_sources: Mapping[str, Source] = field(default_factory=dict)

    @property
    def roots(self) -> dict[str, Path]:
        return self.catalog.roots

    @property
    def config(self) -> dict[str, Any]:
        """The bundle's config.yaml."""
        config: dict[str, Any] = {"data": {name: stores.written(path) for name, path in self.roots.items()}}
        for source in self.sources.values():
            config |= source.config
        return config

    @property
    def beside_plan(self) -> tuple[str, ...]:
        """The files that the plan names by their paths, which stay the user's in its bundle."""
        script_files = [path for path in self.scripts if not path.startswith("scripts/")]
        return (*self.shapes, *self.style_sheets, *script_files)

    @property
    def reported(self) -> list[str]:
        """The values that the findings are written from: the plan's own, and both sides of each discovery's test."""
        tested = tested_steps(self.plan.inquiry)
        return list(dict.fromkeys([*self.plan.findings, *tested, *map(twin_name, tested)]))

    def node(self, name: str) -> Node:
        node: Node = self.graph.nodes[name]["node"]
        return node


def check_plan(
    text: str,
    catalog: Catalog,
    folder: Path | None = None,
    name: str = "plan.yaml",
    drafting: bool = False,
    known: Mapping[str, Source] | None = None,
) -> CheckedPlan:
    """Resolve a plan, or raise `PlanProblems` with all that is wrong. Script files are looked for in `folder`.

    While `drafting`, a script step may still lack its code. Sources that are `known` are not looked up.
    """
    checked, problems = _walk(text, catalog, folder, name, drafting, known)
    _check_outputs(checked, problems)
    check_hypothesis(checked.plan, partial(_kinds, checked), problems)
    if checked.plan.inquiry and not problems.found:
        check_discoveries(checked.plan.inquiry, checked.graph, checked.sources, problems)
    if not problems.found:
        _drop_unused(checked)
        check_choices(checked.plan, checked.graph, problems)
    if problems.found:
        raise PlanProblems(name, problems.found)
    unresolved = [node.name for node in in_order(checked.graph) if node.form == "source" and not node.kinds]
    if unresolved:
        raise Declined(f"Nothing is known of the data {listing(unresolved)}.")
    checked.notes += _skipped_files(catalog)
    return checked


def _skipped_files(catalog: Catalog) -> list[Note]:
    """Warn of each unreadable file, without the folders above the data: only config.yaml holds a path from outside."""
    warnings = []
    for cause in catalog.unreadable:
        for root in catalog.roots.values():
            if root.parent.name:
                cause = cause.replace(f"{root.parent}/", "")
        warnings.append(Note("warning", f"A file was skipped. {cause}"))
    return warnings


def foresee(text: str, catalog: Catalog, step: str) -> Value[Kind]:
    """Find what one step gives, in a plan that need not be finished."""
    checked, problems = _walk(text, catalog)
    if problems.found:
        raise PlanProblems("plan.yaml", problems.found)
    return _kinds(checked, step)


def every_step(text: str, folder: Path, known: Mapping[str, Source]) -> CheckedPlan:
    """Follow a compiled plan again without its data, and keep the steps that no finding or figure uses."""
    checked, problems = _walk(text, Catalog({}), folder, known=known)
    if problems.found:
        raise PlanProblems("plan.yaml", problems.found)
    return checked


def _walk(
    text: str,
    catalog: Catalog,
    folder: Path | None = None,
    name: str = "plan.yaml",
    drafting: bool = False,
    known: Mapping[str, Source] | None = None,
) -> tuple[CheckedPlan, Problems]:
    """Resolve the sources, and follow their kinds through the steps."""
    # What the command's flags say is written into the plan, so that the bundle reruns without them.
    if catalog.excluded:
        text = with_exclusions(text, catalog.excluded)
    if isinstance(catalog, StatedCatalog):
        text = with_stated(text, catalog)
        catalog = catalog.bare
    problems = Problems(yamlfile.parse(text))
    plan = _read_plan(problems)
    if plan is None:
        raise PlanProblems(name, problems.found)
    if not (plan.steps or plan.findings or plan.figures):
        plan = _with_previews(plan)
    needed = {name: form_of(entry).steps_needed(entry) for name, entry in plan.data.items()}
    checked = CheckedPlan(text, plan, build_graph(plan, problems, needed), catalog, folder)
    with problems.at(("style",)):
        checked.style, checked.style_sheets = read_style(plan.style, folder)
    if plan.inquiry:
        add_twins(checked.graph, plan.inquiry, problems)
    _check_nodes(checked, problems, drafting, known)
    return checked, problems


def _check_nodes(checked: CheckedPlan, problems: Problems, drafting: bool, known: Mapping[str, Source] | None) -> None:
    """Give each node its kinds, inputs first, or record why it has none."""
    for node in in_order(checked.graph):
        if node.set_aside and problems.found:  # it would only repeat them
            continue
        prefix = "On the data set aside, where this is repeated: " if node.set_aside else ""
        with problems.at(node.location, prefix):
            if node.form != "source":
                _check_call(node, checked, drafting)
            elif known is not None and node.name in known:
                _use_source(node, known[node.name], checked)
            elif known is None or checked.roots:  # else it is unused, or the bundle would have known it
                _resolve_source(node, checked, problems)


def _with_previews(plan: Plan) -> Plan:
    """Give a plan that asks for nothing the figure by which each of its models' set-ups is previewed."""
    figures = {}
    for name, entry in plan.data.items():
        if operation := form_of(entry).preview:
            figures[f"{name}_preview"] = [{"from": name}, operation]
    return plan.model_copy(update={"figures": figures})


def _check_call(node: Node, checked: CheckedPlan, drafting: bool) -> None:
    """Read the files that a call names, and work out its kinds unless a problem lies before it."""
    inputs = [checked.node(name) for name in node.inputs if name in checked.graph]
    after_guess = any(earlier.guessed for earlier in inputs)
    node.guessed = after_guess or leaves_shape_open(node)
    node.averages_members = node.guessed and node.over == "dataset"  # there may be members that only the job sees
    if node.script and node.form != "broken":
        checked.scripts[script_file(node)] = read_script(node, checked.folder, drafting)
    else:
        checked.shapes |= read_shapes(node, checked.folder, checked.catalog)
    if node.form == "broken" or not all(earlier.kinds for earlier in inputs):
        return
    if node.over:
        require_comparable(node, _kinds(checked, node.first), checked.graph, checked.sources)
    name_after_step(node, checked.graph)
    try:
        node.kinds = _result(node, checked)
    except Declined:
        if not after_guess:  # else it may fit what the script really returns, and its job checks that
            raise


def _read_plan(problems: Problems) -> Plan | None:
    """Validate the plan's top level, and give as much of it as can be checked further."""
    data = problems.document.data
    if not isinstance(data, dict):
        if not problems.found:
            problems.add((), "A plan is a mapping with `format`, `question`, `data`, `steps` and `findings`.")
        return None
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        problems.add(
            ("format",), f"The plan has format {data['format']}, and this Earthmake reads {FORMAT}. Upgrade it."
        )
        return None
    return problems.validated(Plan, data, ()) or _sound_sections(data)


def _sound_sections(data: dict[str, Any]) -> Plan:
    """Make a plan of the sections that have the right shape, so that their problems are reported in the same round."""
    sections: dict[str, Any] = {"findings": []}
    for name in ("data", "steps", "figures"):
        sections[name] = data[name] if isinstance(data.get(name), dict) else {}
    if isinstance(data.get("findings"), list | dict):
        sections["findings"] = [name for name in data["findings"] if isinstance(name, str)]
    return Plan.model_construct(**sections)


def _resolve_source(node: Node, checked: CheckedPlan, problems: Problems) -> None:
    """Find the runs that an entry under `data` means."""
    if not all(checked.node(step).kinds for step in checked.graph.predecessors(node.name)):
        return  # a problem lies before it
    name = str(node.location[1])  # a twin on the data set aside has its original's entry
    entry = checked.plan.data[name]
    catalog = checked.catalog
    part = None
    if checked.plan.inquiry and checked.plan.inquiry.set_aside:
        split = checked.plan.inquiry.set_aside
        part = Part.of(split, catalog, node.set_aside)
        entry = part.entry(entry)
        catalog = part.catalog(catalog)
        if split.seeds and node.set_aside:
            entry = with_fresh_seeds(entry, checked.sources[name], split.seeds)

    form = form_of(entry)
    written = problems.validated(form.model, entry, node.location)
    if written is None:
        return
    request = Request(node, catalog, checked.folder, problems, _selections_of(node, checked), checked.graph)
    source = form.resolve(written, request)
    if source is None:
        return
    _check_paths(source, checked.roots)
    if part:
        part.check(source)
    _use_source(node, source, checked)


def _selections_of(source: Node, checked: CheckedPlan) -> list[Node]:
    """List the `select` calls through which all use of a source goes. There are none if anything uses it whole."""
    users = nodes_named(checked.graph, checked.graph.successors(source.name))
    if source.name in checked.reported or any(user.operation != "select" for user in users):
        return []
    return users


def _check_paths(source: Source, roots: Mapping[str, Path]) -> None:
    """Decline a file whose path Snakemake cannot take as an input."""
    for item in source.items:
        for files in item.files.values():
            for root, path in files:
                check_carriable(f"{roots.get(root, '.')}/{path}", "an input file", UNSAFE_IN_INPUT)


def _use_source(node: Node, source: Source, checked: CheckedPlan) -> None:
    checked.sources[node.name] = source
    checked.notes += source.notes
    checked.shapes |= source.shapes
    node.kinds = Value([Item(item.keys, item.kind) for item in source.items])
    node.env = source.env


def _result(node: Node, checked: CheckedPlan) -> Value[Kind]:
    """Apply a call to the kinds of its inputs."""
    value = _kinds(checked, node.first)
    if node.operation == "select" and node.parameters.get("region") in value.labels("region"):
        node.where["region"] = node.parameters.pop("region")  # it is one of the regions that were selected before
    value = value.selected(**node.where)
    partners = {key: _kinds(checked, name) for key, name in node.partners.items()}
    checked.notes += choose_baseline(node, value)  # it may add a parameter
    checked.notes += keep_covered(node, value)
    arguments = {**node.parameters, **node.swept, **partners}
    if node.form == "figure":
        return _check_figure(node, value, arguments, checked)

    match = node.match or ()
    if "dataset" in match and "member" not in match:
        _note_mixed_members(node, value, partners, checked)
    if node.operation == "subtract" and "other" in partners:
        require_shared_years(value, partners["other"])
    rule = _Rule(node)
    if node.script:
        return script_kinds(node.script, value, partners | node.swept, rule.average_members)
    if not node.over:
        return value.join(rule, match=match, **arguments)
    return value.reduce(rule, over=node.over, match=match, average_members=rule.average_members, **arguments)


def _check_figure(node: Node, value: Value[Kind], arguments: dict[str, Any], checked: CheckedPlan) -> Value[Kind]:
    """Check that a figure can draw its inputs, and give the kinds of all that it shows."""
    if node.steps:
        value = of_steps({name: _kinds(checked, name) for name in node.steps})
    try:
        if node.script:
            check_options(node.parameters)
        else:
            operations()[node.operation].check(value, **arguments)
    except Declined as cause:
        raise Declined(f"{node.operation}: {cause}") from None
    shown: list[Item[Kind]] = []
    for name in node.inputs:
        shown += _kinds(checked, name)
    return Value(shown)


class _Rule:
    """An operation's effect on kinds, applied by `Value` just as the operation itself will be."""

    def __init__(self, node: Node) -> None:
        self.node, self.name = node, node.operation
        self.roles = {} if node.script else operations()[node.operation].roles
        self.adds_key = "" if node.script else operations()[node.operation].adds_key

    def __call__(self, first: Any, /, **arguments: Any) -> Kind:
        kind: Kind = operations()[self.name].check(first, **arguments)
        return kind

    def average_members(self, members: list[Kind]) -> Kind:
        """Give the kind of the mean of one dataset's members, and note that the job must take that mean too."""
        self.node.averages_members = True
        kind: Kind = ensemble_mean.check(members)
        return kind


def _kinds(checked: CheckedPlan, name: str) -> Value[Kind]:
    """Give a node's kinds. There are none if the name is unknown, or a problem lies before it."""
    if name not in checked.graph:
        return Value([])
    return checked.node(name).kinds or Value([])


def _note_mixed_members(node: Node, value: Value[Kind], partners: dict[str, Value[Kind]], checked: CheckedPlan) -> None:
    """Note each model of which a step pairs one member with another."""
    for other in partners.values():
        members = {item.keys.get("dataset"): item.keys.get("member") for item in other}
        for item in value:
            dataset, member = item.keys.get("dataset", ""), item.keys.get("member")
            if member and members.get(dataset) not in (None, member):
                checked.notes.append(Note("note", f"The step {node.step} combines different members.", dataset))


def _check_outputs(checked: CheckedPlan, problems: Problems) -> None:
    """Check that the findings are steps that give numbers, and that the answer is made of findings."""
    plan = checked.plan
    values = value_names(checked.graph)
    if not plan.findings and not plan.figures and not problems.found:
        problems.add((), "The plan asks for nothing. List `findings` or `figures`.")
    for place, name in enumerate(plan.findings):
        location = ("findings", name if isinstance(plan.findings, dict) else place)
        if name not in values:
            problems.add(location, unknown("step", name, values))
        elif list(plan.findings).index(name) < place:
            problems.add(location, f"The finding {name} is listed twice.")
        elif _is_field(checked.node(name)):
            problems.add(location, f"{name} is a field, and a finding is a number. Use `area_mean`, or draw a `map`.")
    for place, name in enumerate(plan.answer or ()):
        if name not in plan.findings:
            problems.add(("answer", place), unknown("finding", name, plan.findings))


def _is_field(node: Node) -> bool:
    return not node.guessed and any(item.data.dims & {"lon", "x", "cell"} for item in node.kinds or ())


def _drop_unused(checked: CheckedPlan) -> None:
    """Remove what no finding or figure rests on."""
    wanted = {*checked.reported, *checked.plan.figures}
    unused = set(checked.graph) - with_inputs(checked.graph, wanted)
    steps = sorted({node.step for node in nodes_named(checked.graph, unused) if not node.implied})
    if steps:
        checked.notes.append(Note("warning", f"No finding or figure uses {listing(steps)}, so it was not computed."))
    checked.graph.remove_nodes_from(unused)
    checked.sources = {name: source for name, source in checked.sources.items() if name not in unused}
