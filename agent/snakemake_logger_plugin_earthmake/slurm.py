"""A repair to Snakemake's executor for SLURM, which waits for ever for a job that was preempted or is forgotten."""

import re
from collections.abc import AsyncIterator
from typing import Any

from snakemake_executor_plugin_slurm import Executor
from snakemake_executor_plugin_slurm.job_status_query import query_job_status, query_job_status_squeue

FINISHED = re.compile(r"(?m)^\d+ of \d+ steps \(100%\) done")  # in the log of a job's own Snakemake
_own_check = Executor.check_active_jobs


def notice_lost_jobs() -> None:
    Executor.check_active_jobs = _check_active_jobs


async def _check_active_jobs(executor: Any, active_jobs: list[Any]) -> AsyncIterator[Any]:
    """Yield the jobs that still wait or run. The queue is asked again about those that the executor takes for such."""
    pause = executor.next_seconds_between_status_checks
    waited_for = [job async for job in _own_check(executor, active_jobs)]
    # While no job ends, the executor adds 10 s to each pause, whatever --seconds-between-status-checks says.
    longer = pause + executor.workflow.remote_execution_settings.seconds_between_status_checks
    executor.next_seconds_between_status_checks = min(executor.next_seconds_between_status_checks, longer)
    states = None  # no answer says nothing of any job
    if waited_for and not executor._submitted_job_clusters:  # squeue does not list another cluster's jobs
        command = f"{query_job_status_squeue(executor.run_uuid)} --array --all"
        states, _ = await query_job_status(command, executor.logger)
    for job in waited_for:
        if states is None:
            yield job
        elif job.external_jobid not in states:
            _judge_by_log(executor, job)
        elif states[job.external_jobid] == "PREEMPTED":
            # That is no fault of the job, so it costs no retry, and its memory and time stay as they are.
            executor.logger.warning(f"SLURM preempted job {job.external_jobid} ({job.job.name}). It is queued again.")
            executor.run_job(job.job)
        else:
            yield job


def _judge_by_log(executor: Any, job: Any) -> None:
    """End the wait for a job that SLURM no longer knows. Its outputs alone could be those of a killed job."""
    log = job.aux["slurm_logfile"]
    if log.exists() and FINISHED.search(log.read_text("utf-8", "replace")):
        executor.report_job_success(job)
    else:
        executor.logger.warning(f"SLURM has forgotten job {job.external_jobid} ({job.job.name}), which did not finish.")
        executor.report_job_error(job, aux_logs=[str(log)])
