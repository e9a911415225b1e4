"""The text of a bundle's Snakefile and README."""

import json
import re
import textwrap
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2

from ...plan import CheckedPlan
from ...plan.graph import Node
from ...plan.operations import operations
from ...runtime.core.errors import joined
from .jobs import Job

TEMPLATES = Path(__file__).with_name("templates")
DOCSTRING_WIDTH = 112


def render_rules(
    checked: CheckedPlan, jobs: list[Job], manifest: dict[str, Any], includes: list[str]
) -> dict[str, str]:
    """Write the Snakefile, with a rule for each job, and the README that explains it."""
    maker = {name: job for job in jobs for name in job.outputs}
    context = {
        "includes": includes,
        "jobs": jobs,
        "maker": maker,
        "sources": checked.sources,
        "manifest": manifest,
        "findings": checked.reported,
        "docstring": _docstring,
        "work_files": lambda name: _input_expression(name, maker[name]),
    }
    return {name: _ENVIRONMENT.get_template(f"{name}.j2").render(context) for name in ("Snakefile", "README.md")}


def _input_expression(name: str, maker: Job) -> str:
    """Write the files of a value as the Snakefile names them, which is without any dataset's name."""
    if not maker.per_dataset:
        return json.dumps(maker.files(name)[0])
    sources = ", ".join(map(json.dumps, maker.sources))
    return f'expand("work/{name}/{{dataset}}.nc", dataset=datasets({sources}))'


def _docstring(job: Job) -> list[str]:
    """Say what a rule does, and then how each step is made. Of the plan, only checked names enter."""
    calls = [node for node in job.nodes if node.form != "source"]
    lines = _wrapped(_headline(job, list(dict.fromkeys(node.step for node in calls))))
    for step, nodes in groupby(calls, lambda node: node.step):
        chain = list(nodes)
        inputs = [name.partition("__")[0] for node in chain for name in node.inputs]
        origins = [name for name in dict.fromkeys(inputs) if name != step]
        lines += ["", f"`{step}` is made from {_joined(origins)}." if origins else f"`{step}` goes on."]
        for node in chain:
            lines += _wrapped(f"- {_explained(node)}", indent="  ")
    return lines


def _headline(job: Job, steps: list[str]) -> str:
    if not steps:
        return f"Read {_joined(job.sources)}."
    if job.pieces:
        return f"Join the {job.pieces.by} of {_joined(steps)}, in one job for each dataset."
    if job.sources:
        each = ", in one job for each dataset" if job.per_dataset else ""
        return f"Read each file of {_joined(job.sources)} once, and compute {_joined(steps)}{each}."
    if job.draws:
        return f"Draw {_joined(steps)}."
    return f"Compute {_joined(steps)}."


def _explained(node: Node) -> str:
    """Name a call, and give the first sentence of its operation's definition."""
    over = f" over {node.over}s" if node.over else ""
    if node.script:
        author = "a model's code, in the sandbox" if node.script.written_by else "the author's own code"
        return f"script{over}: Run {author}."
    paragraph = " ".join(operations()[node.operation].doc.partition("\n\n")[0].split())
    sentence = re.split(r"(?<=\.)(?<! al\.) (?=[A-Z`])", paragraph)[0]
    return f"{node.operation}{over}: " + sentence.replace("\\", "\\\\").replace('"', "'")


def _joined(names: list[str]) -> str:
    return joined(f"`{name}`" for name in names)


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, DOCSTRING_WIDTH, subsequent_indent=indent, break_long_words=False)


def _plain(text: object) -> str:
    """Keep a user's text from being read as Markdown."""
    return re.sub(r"([\\`*_\[\]<>&#|])", r"\\\1", " ".join(str(text).split()))


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters["extract"] = lambda key, mapping: mapping[key]
_ENVIRONMENT.filters["plain"] = _plain
