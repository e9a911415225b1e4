"""Snakemake's executor for SLURM, which by itself waits for ever for a job that was preempted or is forgotten."""

import re
from collections.abc import AsyncIterator
from typing import Any

import snakemake_executor_plugin_slurm as plugin
from snakemake_executor_plugin_slurm.job_status_query import query_job_status, query_job_status_squeue

FINISHED = re.compile(r"(?m)^\d+ of \d+ steps \(100%\) done")  # in the log of a job's own Snakemake


class Executor(plugin.Executor):  # type: ignore[misc]
    async def check_active_jobs(self, active_jobs: list[Any]) -> AsyncIterator[Any]:
        """Yield the jobs that still wait or run. Of those that the plugin takes for such, the queue is asked again."""
        waited_for = [job async for job in super().check_active_jobs(active_jobs)]
        states = None
        if waited_for and not self._submitted_job_clusters:  # squeue does not list another cluster's jobs
            states, _ = await query_job_status(f"{query_job_status_squeue(self.run_uuid)} --array --all", self.logger)
        if states is None:  # no answer says nothing of a job
            for job in waited_for:
                yield job
            return
        for job in waited_for:
            state = states.get(job.external_jobid)
            if state == "PREEMPTED":
                # That is no fault of the job, so it costs no retry, and its memory and time stay as they are.
                self.logger.warning(f"SLURM preempted job {job.external_jobid} ({job.job.name}). It is queued again.")
                self.run_job(job.job)
            elif state is None:
                self._judge_by_log(job)
            else:
                yield job

    def _judge_by_log(self, job: Any) -> None:
        """End the wait for a job that SLURM no longer knows. Its outputs alone could be those of a killed job."""
        log = job.aux["slurm_logfile"]
        if log.exists() and FINISHED.search(log.read_text("utf-8", "replace")):
            self.report_job_success(job)
        else:
            self.logger.warning(f"SLURM has forgotten job {job.external_jobid} ({job.job.name}), which did not finish.")
            self.report_job_error(job, aux_logs=[str(log)])
