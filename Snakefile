# Answers each question in config.yaml, into results/NAME. Each becomes a bundle: a workflow of its own.
import argparse
import logging
import os
from pathlib import Path

from snakemake.exceptions import WorkflowError

from earthmake.commands.questions import listed_questions, plan_listed
from earthmake.commands.run import run as run_bundle
from earthmake.runtime.core.errors import Declined, Failed


configfile: "config.yaml"


try:
    QUESTIONS = listed_questions(config.get("questions") or {})
except Declined as cause:
    raise WorkflowError(str(cause)) from None

# A profile given here applies to the bundles. Jobs start in new processes, so it travels in a variable.
flags = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
flags.add_argument("--profile", default=os.environ.get("SNAKEMAKE_PROFILE", ""))
given = flags.parse_known_args()[0].profile
os.environ.setdefault("EARTHMAKE_ROOT_PROFILE", str(Path(given).resolve()) if given and Path(given).is_dir() else given)

for name in QUESTIONS:
    if not Path("results", name).exists():  # the bundle was deleted, so plan it again
        Path("results", ".planned", name).unlink(missing_ok=True)

logging.getLogger("earthmake").handlers[:] = [logging.StreamHandler()]
logging.getLogger("earthmake").setLevel(logging.INFO)


rule all:
    input:
        expand("results/.answered/{name}", name=QUESTIONS),
    default_target: True


rule plan_question:
    """Write the bundle. Its files are no outputs here, since Snakemake would delete them before a rerun."""
    output:
        touch("results/.planned/{name}"),
    params:
        asked=lambda wildcards: QUESTIONS[wildcards.name],
    localrule: True
    run:
        try:
            plan_listed(params.asked, Path("results", wildcards.name))
        except (Declined, Failed) as cause:
            raise WorkflowError(str(cause)) from None


rule answer_question:
    """Run the bundle. This job always starts, as only the bundle's own Snakemake knows what is out of date."""
    input:
        "results/.planned/{name}",
    output:
        temp(touch("results/.answered/{name}")),
    localrule: True
    handover: True
    threads: lambda wildcards: workflow.resource_settings.cores or 1
    run:
        try:
            profile = os.environ["EARTHMAKE_ROOT_PROFILE"]
            run_bundle(Path("results", wildcards.name), profile, [] if profile else ["--cores", str(threads)])
        except (Declined, Failed) as cause:
            raise WorkflowError(str(cause)) from None
