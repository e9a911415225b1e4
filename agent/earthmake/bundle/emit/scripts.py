"""A job's script: a line for each operation, with its parameters in sight. Users' text enters only as literals."""

import json
import keyword
import math
import textwrap
from collections import defaultdict
from typing import Any

from ...plan.graph import RESERVED, Node
from ...plan.operations import operations
from ...plan.schema import Script
from ...plan.scripts import script_file
from ...runtime.core.value import Each
from ...runtime.ops.ensemble import ensemble_mean
from ...runtime.ops.resolved import selection
from . import regions
from .jobs import Job

WIDTH = 100
IMPORT_JOB = "from earthmake.runtime.job import Job"
IMPORT_PROGRESS = "from earthmake.runtime.job.progress import Progress"
OWN_NAMES = ("select", "compute", "for_each", "by_years", "by_tiles", "compute_variants", "CALLS", "Progress")
LONG_BYTES = 2**30  # a job on more raw data reports its progress
INDENT = "    "


def literal(value: Any) -> str:
    """Write a value of a plan as Python."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else ascii(value)
    if isinstance(value, Each):
        return f"Each({literal(value.key)}, {literal(value.values)})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        entries = [f"{literal(key)}: {literal(entry)}" for key, entry in value.items()]
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value)


def arguments(node: Node) -> list[str]:
    """Write a call's keyword arguments, other than the keys that it selects."""
    written = dict(node.partners)
    if node.partners and node.match is not None:
        written["match"] = literal(node.match)
    if node.over is not None:
        written["over"] = literal(node.over)
    return _keywords(written | _literals(node.parameters | node.swept))


def key_filter(node: Node) -> list[str]:
    """Write the keys that a call selects."""
    return _keywords(_literals(node.where))


def job_script(job: Job, style: dict[str, Any] | None = None, orders: list[list[str]] | None = None) -> str:
    """Write the script of a job that computes, or that draws with the plan's style and its `orders` of labels."""
    module_names = _name_modules(job)
    imports = {IMPORT_JOB, *_imports(job, module_names)}
    if job.sources:
        return _reading_script(job, imports, module_names)

    imports |= _script_imports(job)
    outputs = [f"{name}={name}" for name in job.outputs]
    writing = _call("job.write", outputs)
    if job.draws:
        imports.add("from earthmake.runtime.plot.layout import save")
        writing = _call("save", ["job", *_shared_by_figures(style, orders), *outputs])
    elif job.size > LONG_BYTES:
        imports.add(IMPORT_PROGRESS)
        writing = f"with Progress().watch():\n{textwrap.indent(writing, INDENT)}"
    reading = ["job = Job(snakemake)", *(f'{name} = job.read("{name}")' for name in job.reads)]
    sections = [sorted(imports), reading, _statements(job.nodes, job.outputs, module_names), [writing]]
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _reading_script(job: Job, imports: set[str], module_names: dict[str, str]) -> str:
    """Write the steps as functions, which the runtime calls for each part or piece of the raw data."""
    if pieces := job.pieces:
        functions = [
            _definition("select", job.sources, pieces.selections, pieces.selected, module_names),
            _definition("compute", pieces.selected, pieces.calls, job.outputs, module_names),
        ]
        module: str = pieces.by
        runner = f"by_{pieces.by}"
        given = ["select", "compute"]
        if pieces.year_before:
            given.append("year_before=True")
    else:
        functions = [_definition("compute", job.sources, job.nodes, job.outputs, module_names)]
        module, runner = "parts", "for_each"
        given = [literal(job.split), "compute"]
        if job.size > LONG_BYTES:
            imports.add(IMPORT_PROGRESS)
            given.append("Progress().watch")
    imports.add(f"from earthmake.runtime.job.{module} import {runner}")
    return "\n\n\n".join(["\n".join(sorted(imports)), *functions, _call(runner, ["Job(snakemake)", *given])]) + "\n"


def _definition(
    function: str, inputs: list[str], nodes: list[Node], outputs: list[str], module_names: dict[str, str]
) -> str:
    results = ", ".join(f'"{name}": {name}' for name in outputs)
    body = "\n".join([*_statements(nodes, outputs, module_names), f"return {{{results}}}"])
    return f"def {function}({', '.join(inputs)}):\n{textwrap.indent(body, INDENT)}"


def _script_imports(job: Job) -> set[str]:
    return {"from earthmake.runtime.{} import {}".format(*_script_maker(node)) for node in job.scripts}


def _shared_by_figures(style: dict[str, Any] | None, orders: list[list[str]] | None) -> list[str]:
    if orders:
        return [_settings(style) if style else "{}", literal(orders)]
    return [_settings(style)] if style else []


def label_orders(figures: list[Node]) -> list[list[str]]:
    """List the labels of each key that varies in a figure, if there are several figures to keep their colours in."""
    orders: dict[str, list[str]] = {}
    for figure in figures:
        labels_by_key = defaultdict(list)
        for item in figure.kinds or ():
            for key, label in item.keys.items():
                labels_by_key[key].append(label)
        for key, labels in labels_by_key.items():
            if len(set(labels)) > 1:
                orders[key] = list(dict.fromkeys([*orders.get(key, ()), *labels]))
    return list(orders.values()) if len(figures) > 1 else []


def _settings(style: dict[str, Any]) -> str:
    entries = "".join(f"        {literal(name)}: {literal(value)},\n" for name, value in style.items())
    return "{\n" + entries + "    }"


def _drawn_from(figure: Node) -> str:
    if figure.steps:
        return "{" + ", ".join(f'"{name}": {name}' for name in figure.steps) + "}"
    return f"[{', '.join(figure.parts)}]" if figure.parts else figure.first


def step_script(job: Job) -> str:
    """Write only the computation of a job's operations, for a namespace that holds the values which they read."""
    module_names = _name_modules(job)
    return "\n".join([*_imports(job, module_names), *_statements(job.nodes, job.outputs, module_names)])


def variants_script(job: Job, originals: dict[str, Node], keywords: list[str]) -> str:
    """Write the script of a job that computes variants: each call is a function of its inputs, under its name.

    `originals` has the plan's own node for each script, by which its file is named.
    """
    module_names = _name_modules(job)
    imports = {IMPORT_JOB, "from earthmake.runtime.job.variants import compute_variants", *_imports(job, module_names)}
    imports |= _script_imports(job)
    lines = []
    for node in job.nodes:
        if node.form == "source":
            continue
        function = _function(originals.get(node.name, node), module_names)
        if node.script:
            body = f"{function}({', '.join([node.first, *_all_arguments(node, module_names)])})"
        else:
            body = "".join([node.first, *_methods(node, function, module_names)])
        lines.append(f'    "{node.name}": lambda {", ".join(node.inputs)}: {body},\n')
    call = _call("compute_variants", ["Job(snakemake)", "CALLS", *keywords])
    return "\n".join(sorted(imports)) + "\n\nCALLS = {\n" + "".join(lines) + "}\n" + call + "\n"


def calling_script(module: str, function: str, *more: Any) -> str:
    """Write a script that hands its job, and further literals, to one function of the runtime."""
    call = _call(function, ["Job(snakemake)", *map(literal, more)])
    return f"{IMPORT_JOB}\nfrom earthmake.runtime.{module} import {function}\n\n{call}\n"


def _calls_operation(node: Node) -> bool:
    """Tell whether a node calls a declared operation. A `select` of keys alone is `Value.where`."""
    if node.form == "source" or node.script:
        return False
    return node.operation != "select" or bool(node.parameters or node.swept)


def _module_of(node: Node) -> str:
    if node.operation == "select":
        return selection.__name__
    return operations()[node.operation].function.__module__


def _name_modules(job: Job) -> dict[str, str]:
    """Give each module of operations a name in the script that no step and no other module has."""
    taken = {*RESERVED, *OWN_NAMES, *job.reads, *(node.name for node in job.nodes)}
    taken.update(name for node in job.nodes for name in node.inputs)
    modules = {_module_of(node) for node in job.nodes if _calls_operation(node)}
    if any(node.averages_members for node in job.nodes):
        modules.add(ensemble_mean.function.__module__)
    names = {}
    for module in sorted(modules):
        name = module.rpartition(".")[2]
        while name in taken:
            name += "_ops"
        taken.add(name)
        names[module] = name
    return names


def _imports(job: Job, module_names: dict[str, str]) -> list[str]:
    by_package = defaultdict(list)
    if any(node.swept for node in job.nodes):
        by_package[Each.__module__].append("Each")
    for made in regions.classes_in(job.nodes):
        by_package[made.__module__].append(made.__name__)
    for module, name in module_names.items():
        package, _, own_name = module.rpartition(".")
        by_package[package].append(name if name == own_name else f"{own_name} as {name}")
    lines = [f"import {name}" for name in by_package.pop("", [])]
    return lines + [f"from {package} import {', '.join(names)}" for package, names in by_package.items()]


def _statements(nodes: list[Node], outputs: list[str], module_names: dict[str, str]) -> list[str]:
    """Write an assignment for each step, with its calls as a chain of methods."""
    statements = []
    chains: dict[str, list[str]] = {}
    for node in nodes:
        if node.form == "source":
            continue
        function = _function(node, module_names)
        if node.form == "figure" or node.script:
            statements.append(
                _call(f"{node.name} = {function}", [_drawn_from(node), *_all_arguments(node, module_names)])
            )
            continue
        chains[node.name] = [*chains.pop(node.first, [node.first]), *_methods(node, function, module_names)]
        if node.name == node.step or node.name in outputs:
            statements.append(_assignment(node.name, chains.pop(node.name)))
    return statements


def _assignment(name: str, chain: list[str]) -> str:
    line = f"{name} = {''.join(chain)}"
    if len(line) <= WIDTH and len(chain) <= 3:
        return line
    return "\n".join([f"{name} = (", *chain]).replace("\n", "\n    ") + "\n)"


def _function(node: Node, module_names: dict[str, str]) -> str | None:
    """Write the expression for what a node calls, if it calls anything."""
    if node.script:
        return _script_function(node, node.script)
    if not _calls_operation(node):
        return None
    unchecked = node.guessed and node.form == "figure" and not node.parts
    return f"{module_names[_module_of(node)]}.{node.operation}{'.after_check' if unchecked else ''}"


def _script_maker(node: Node) -> tuple[str, str]:
    """Name the module of the runtime, and its function, that makes an operation of a node's script."""
    if node.form == "figure":
        return "plot.own_figures", "figure_script"
    return "job.user_code", "sandboxed" if node.script and node.script.written_by else "script"


def _script_function(node: Node, script: Script) -> str:
    given = [literal(script_file(node)), literal(script.function)]
    if script.written_by:
        given.append(literal(script.limits.model_dump()))
    if script.results:
        given.append(f"results={literal(script.named_results)}")
    given += _keywords(_literals(script.gives.model_dump(exclude_none=True)))
    operation = _call(_script_maker(node)[1], given)
    if node.form == "figure":
        return operation
    return f"{operation}.{'together' if script.together else 'each'}"


def _methods(node: Node, function: str | None, module_names: dict[str, str]) -> list[str]:
    """Write the methods of `Value` by which a node is applied."""
    methods = []
    if node.where:
        methods.append(f".{'selected' if node.guessed else 'where'}({', '.join(key_filter(node))})")
    if function is None:
        return methods
    if node.over:
        method = "reduce"
    elif node.partners:
        method = "join"
    else:
        method = "map"
    return [*methods, _call(f".{method}", [function, *_all_arguments(node, module_names)])]


def _all_arguments(node: Node, module_names: dict[str, str]) -> list[str]:
    given = arguments(regions.resolved(node))
    if node.averages_members:
        given.append(f"average_members={module_names[ensemble_mean.function.__module__]}.{ensemble_mean.name}")
    return given


def _literals(values: dict[str, Any]) -> dict[str, str]:
    return {name: literal(value) for name, value in values.items()}


def _keywords(expressions: dict[str, str]) -> list[str]:
    written = []
    for name, expression in expressions.items():
        if name.isidentifier() and not keyword.iskeyword(name):
            written.append(f"{name}={expression}")
        else:
            written.append(f"**{{{literal(name)}: {expression}}}")
    return written


def _call(function: str, given: list[str]) -> str:
    line = f"{function}({', '.join(given)})"
    if len(line) <= WIDTH:
        return line
    return f"{function}(\n" + "".join(f"    {entry},\n" for entry in given) + ")"
