"""A job's script: a line for each operation, with its parameters in sight. Users' text enters only as literals."""

import json
import keyword
from typing import Any

from ...plan.graph import Node
from ...plan.scripts import script_file
from .jobs import Job

WIDTH = 100


def literal(value: Any) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else ascii(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(entry)}" for key, entry in value.items()) + "}"
    return f'float("{value}")' if isinstance(value, float) and value - value != 0 else repr(value)


def arguments(node: Node) -> list[str]:
    """A call's keyword arguments, other than the keys that it selects."""
    keys = {"match": node.match if node.partners else None, "over": node.over}
    written = {name: literal(value) for name, value in keys.items() if value is not None}
    return _keywords(node.partners | written | {name: literal(value) for name, value in node.parameters.items()})


def key_filter(node: Node) -> list[str]:
    return _keywords({key: literal(labels) for key, labels in node.where.items()})


def job_script(job: Job) -> str:
    # The job comes first: importing it hides the packages that Snakemake's own Python would lend.
    imports = ["from runtime.job import Job"]
    if any(node.form in ("call", "figure") and _methods(node) != [] for node in job.nodes):
        imports.append("from runtime import ops")
    if job.sources:
        return "\n".join([*imports, "from runtime.job.parts import for_each\n\n", _by_parts(job)])
    if job.draws:
        imports.append("from runtime.plot.layout import save")
    if script := job.nodes[0].script:
        imports.append(f"from runtime.job.user_code import {'sandboxed' if script.written_by else 'script'}")
    outputs = [f"{name}={name}" for name in job.outputs]
    blocks = [
        "\n".join(imports),
        "\n".join(["job = Job(snakemake)", *(f'{name} = job.read("{name}")' for name in job.reads)]),
        "\n".join(_statements(job)),
        _call("save", ["job", *outputs]) if job.draws else _call("job.write", outputs),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _by_parts(job: Job) -> str:
    given = ", ".join(f'"{name}": {name}' for name in job.outputs)
    lines = "\n".join([*_statements(job), f"return {{{given}}}"]).split("\n")
    body = "".join(f"    {line}\n" for line in lines)
    return (
        f"def compute({', '.join(job.sources)}):\n{body}\n\nfor_each(Job(snakemake), {literal(job.split)}, compute)\n"
    )


def findings_script(names: list[str]) -> str:
    imports = "from runtime.job import Job\nfrom runtime.report.findings import write_findings"
    return f"{imports}\n\n{_call('write_findings', ['Job(snakemake)', literal(names)])}\n"


REPORT_SCRIPT = "from runtime.job import Job\nfrom runtime.report import write_report\n\nwrite_report(Job(snakemake))\n"


def _statements(job: Job) -> list[str]:
    statements: list[str] = []
    chains: dict[str, list[str]] = {}
    for node in (node for node in job.nodes if node.form != "source"):
        if node.form == "figure":
            first = f"[{', '.join(node.parts)}]" if node.parts else node.first
            statements.append(_call(f"{node.name} = ops.{node.operation}", [first, *arguments(node)]))
            continue
        chain = chains[node.name] = [*chains.pop(node.first, [node.first]), *_methods(node)]
        if node.name == node.step or node.name in job.outputs:
            line = f"{node.name} = {''.join(chains.pop(node.name))}"
            short = len(line) <= WIDTH and len(chain) <= 3
            statements.append(line if short else "\n    ".join([f"{node.name} = (", *chain]) + "\n)")
    return statements


def _methods(node: Node) -> list[str]:
    methods = [f".where({', '.join(key_filter(node))})"] if node.where else []
    if node.operation == "select" and not node.parameters:
        return methods
    function = f"ops.{node.operation}"
    if node.script:
        gives = _keywords({name: literal(v) for name, v in node.script.gives.model_dump(exclude_none=True).items()})
        given = [literal(script_file(node)), literal(node.script.function)]
        given += [literal(node.script.limits.model_dump())] if node.script.written_by else []
        function = f"{'sandboxed' if node.script.written_by else 'script'}({', '.join([*given, *gives])})"
    method = "reduce" if node.over else "join" if node.partners else "map"
    return [*methods, f".{method}({', '.join([function, *arguments(node)])})"]


def _keywords(expressions: dict[str, str]) -> list[str]:
    return [
        f"{name}={text}" if name.isidentifier() and not keyword.iskeyword(name) else f"**{{{literal(name)}: {text}}}"
        for name, text in expressions.items()
    ]


def _call(function: str, given: list[str]) -> str:
    line = f"{function}({', '.join(given)})"
    return line if len(line) <= WIDTH else f"{function}(\n" + "".join(f"    {entry},\n" for entry in given) + ")"
