"""The files of a bundle, as a function of the checked plan and the installed packs alone."""

import json
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from ... import packs
from ...plan import CheckedPlan
from ...plan.operations import operations
from ...plan.robustness.variants import vary
from ...plan.scripts import script_file
from ...runtime.core.errors import Declined, unknown
from ...runtime.io.readers.loaders import full_reference
from ..folder import every_source
from ..origin import Origin
from .hypothesis import describe_tests
from .imports import files_imported_by
from .jobs import Job, plan_jobs
from .manifest import build_manifest
from .rules import TEMPLATES, render_rules
from .script_steps import script_files
from .scripts import calling_script, job_script, label_orders
from .titles import with_titles
from .variants import describe_variants, plan_stages, variant_scripts

STARTUP = "earthmake_startup"
SMALL_BYTES = 4 * 2**20  # of raw data in memory. Neither they nor what is made of them is read lazily.


def emit(checked: CheckedPlan, origin: Origin | None = None) -> dict[str, bytes]:
    """Make every file but config.yaml, by its path in the bundle."""
    checked = with_titles(checked, origin or Origin())
    jobs = plan_jobs(checked)
    manifest = build_manifest(checked, jobs, origin)
    modules = _modules(checked, jobs)
    scripts, varying = _scripts(checked, jobs), {}
    if variants := vary(checked):
        stages = plan_stages(variants, jobs)
        manifest["robustness"] = describe_variants(variants, stages, jobs)
        scripts |= {f"scripts/{name}.py": text for name, text in variant_scripts(variants, stages).items()}
        varying = {stage.name: stage.job_with(variants.originals) for stage in stages}
    every_job = {job.name: job for job in jobs} | varying
    texts = {
        "plan.yaml": checked.text,
        "manifest.json": json.dumps(manifest, indent=1, ensure_ascii=False) + "\n",
        **render_rules(checked, jobs, manifest, [path for path in modules if path.endswith(".smk")]),
        **_captions(checked, manifest),
        **scripts,
        **checked.scripts,
        **checked.style_sheets,
        **script_files(checked),
    }
    for source in checked.sources.values():
        texts |= source.emitted
    files = {path: text.encode(errors="replace") for path, text in texts.items()} | checked.shapes

    for path in ("rules/manifest.smk", "rules/code.smk", "rules/report.smk", "rules/own.smk", *modules):
        files[path] = packs.workflow_files()[path].read_bytes()
    for env in sorted({"core"}.union(*(job.envs for job in every_job.values()))):
        if f"envs/{env}.yaml" not in texts:  # a script step's is written for it
            files |= _environment(env)
    for profile in sorted(packs.WORKFLOW.glob("profiles/*/*.*")):
        files[profile.relative_to(packs.WORKFLOW).as_posix()] = profile.read_bytes()
    return files | _standalone_code(files, every_job, manifest)


def _modules(checked: CheckedPlan, jobs: list[Job]) -> list[str]:
    """List the files of the packs' workflow folders that this plan needs besides those of every bundle."""
    modules = [path for source in checked.sources.values() for path in source.modules]
    if any(job.pieces for job in jobs):
        modules.append("rules/pieces.smk")
    if checked.plan.hypothesis:
        modules.append("rules/verdict.smk")
    if checked.plan.robustness:
        modules.append("rules/robustness.smk")
    return list(dict.fromkeys(modules))


def _scripts(checked: CheckedPlan, jobs: list[Job]) -> dict[str, str]:
    orders = label_orders([checked.node(name) for name in checked.plan.figures])
    scripts = {job.name: job_script(job, checked.style, orders) for job in jobs}
    scripts["write_findings"] = calling_script("report.findings", "write_findings", list(checked.plan.findings))
    if tests := describe_tests(checked):
        names = list(checked.plan.findings)
        scripts["write_findings"] = calling_script("report.discoveries", "write_findings_and_tests", names, tests)
    scripts["write_report"] = calling_script("report.page", "write_report")
    if checked.plan.hypothesis:
        scripts["write_verdict"] = calling_script("report.study", "write_verdict")
    return {f"scripts/{name}.py": text for name, text in scripts.items()}


def _captions(checked: CheckedPlan, manifest: dict[str, Any]) -> dict[str, str]:
    """Write the captions for `snakemake --report`, which reads each as a template and then as reStructuredText."""
    captions = {"_question": checked.plan.question} | {
        figure["name"]: figure["title"] for figure in manifest["figures"]
    }
    return {
        f"report/{name}.rst": re.sub(r"([^\w ]|_)", r"\\\1", " ".join(text.split())) + "\n"
        for name, text in captions.items()
    }


def _environment(name: str) -> dict[str, bytes]:
    """Read an environment's definition, with what goes with it, such as a script to run once it is built."""
    available = packs.workflow_files()
    if f"envs/{name}.yaml" not in available:
        names = [file.stem for path, file in available.items() if path.startswith("envs/") and file.suffix == ".yaml"]
        raise Declined(unknown("environment", name, names))
    return {path: file.read_bytes() for path, file in available.items() if path.startswith(f"envs/{name}.")}


def _standalone_code(files: dict[str, bytes], jobs: dict[str, Job], manifest: dict[str, Any]) -> dict[str, bytes]:
    """Make the rules' scripts run where Earthmake is not installed: carry what each imports, and start it on that."""
    code = {f"scripts/{STARTUP}.py": (TEMPLATES / f"{STARTUP}.py").read_bytes()}
    imports = {}
    for path in map(PurePosixPath, sorted(files)):
        if path.parent.as_posix() != "scripts" or path.suffix != ".py":
            continue
        script = files[str(path)].decode()
        needed = files_imported_by(script)
        start = f"import {STARTUP}\n\n"
        job = jobs.get(path.stem)
        if job:
            needed |= _loaded_by_name(job, files, manifest)
        is_plans_own = path.stem in manifest["rules"]  # the size of the variants' work is not known
        if path.stem == "write_findings" or (job and is_plans_own and _can_do_without_dask(job, manifest)):
            start += f"{STARTUP}.skip_dask_if_small(snakemake.input)\n\n"
        imports[path.stem] = sorted(needed)
        code |= {place: file.read_bytes() for place, file in needed.items()}
        code[str(path)] = (start + script).encode()
    return code | {"scripts/imports.json": (json.dumps(imports, indent=1) + "\n").encode()}


def _can_do_without_dask(job: Job, manifest: dict[str, Any]) -> bool:
    """Tell whether a job is small, and uses Dask only for large inputs. Scripts and packs may use it for any."""
    if job.scripts or job.env != "core" or job.size > SMALL_BYTES:
        return False
    modules = list(_readers([every_source(manifest)[name] for name in job.sources]))
    for node in job.nodes:
        if node.form != "source":
            modules.append(operations()[node.operation].function.__module__)
    return all(module.startswith("earthmake.runtime.") for module in modules)


def _loaded_by_name(job: Job, files: dict[str, bytes], manifest: dict[str, Any]) -> dict[str, Path]:
    """Find what a job needs that its script does not show: its sources' readers, and what a script imports."""
    readers = set(_readers([every_source(manifest)[name] for name in job.sources]))
    needed = files_imported_by("", also=readers)
    for node in job.scripts:
        needed |= files_imported_by(files[script_file(node)].decode())
    return needed


def _readers(entry: Any) -> Iterator[str]:
    """Name the module of each reader in a part of the manifest. One reader's options may name others."""
    if isinstance(entry, dict):
        if isinstance(reader := entry.get("reader"), str):
            yield full_reference(reader).partition(":")[0]
        entry = list(entry.values())
    if isinstance(entry, list | tuple):
        for part in entry:
            yield from _readers(part)
