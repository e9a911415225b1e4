"""What a user sees of Snakemake."""

import logging
from types import SimpleNamespace

from snakemake_logger_plugin_earthmake import LogHandler


def test_progress_counts_the_jobs_that_work_and_chatter_is_dropped(capsys):
    handler = LogHandler(SimpleNamespace(dryrun=False), None)

    def say(text="", level=logging.INFO, **fields):
        handler.emit(logging.makeLogRecord({"msg": text, "levelno": level, **fields}))

    say("Building DAG of jobs...")
    say("Creating conda environment envs/core.yaml...")
    say(event="run_info", stats={"compute": 1, "draw": 1, "all": 1, "total": 3})
    for number, rule in enumerate(["compute", "draw", "all"]):
        say(event="job_info", jobid=number, rule_name=rule, wildcards={}, log=[])
        say(event="job_finished", job_id=number)
    say("Exiting because a job execution failed.", logging.ERROR)
    say("The disk is full.", logging.ERROR)
    assert capsys.readouterr().err == "[1/2] compute done, 1 left\n[2/2] draw done\nThe disk is full.\n"
