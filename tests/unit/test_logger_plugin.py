"""What a user sees of Snakemake."""

import logging
from pathlib import Path
from types import SimpleNamespace

from earthmake.runtime.job import progress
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


def test_a_long_job_shows_its_progress_once_and_a_rule_its_time_left(capsys):
    handler = LogHandler(SimpleNamespace(dryrun=False), None)

    def say(created, **fields):
        handler.emit(logging.makeLogRecord({"created": created, "levelno": logging.INFO, **fields}))

    say(0, event="run_info", stats={"tile_of_x": 4, "total": 4})
    say(0, event="job_info", jobid=1, rule_name="tile_of_x", wildcards={"tile": "1-of-4"}, log=["tile.log"])
    watched = progress.Progress()
    watched.started = watched.last_line = watched.started - 590
    watched.report(0.25)
    Path("tile.log").write_text(capsys.readouterr().out)
    handler.report_progress()
    handler.report_progress()
    say(2400, event="job_finished", job_id=1)
    assert capsys.readouterr().err.splitlines() == [
        "tile_of_x 1-of-4: 25%, about 30 min left",
        "[1/4] tile_of_x 1-of-4 done, 3 left, about 120 min for those of this rule",
    ]
