# WPS and WRF. Each job works in a folder of its own under wrf/, which is named for a checksum of all that decides its
# result. A changed plan so gets new folders and leaves the old ones, and a folder that has finished is never run again.
import json
import os

# Before conda changes it. WRF's programs are started with this one.
os.environ.setdefault("SITE_PATH", os.environ.get("PATH", os.defpath))
# Before SLURM's executor strips them. mpirun and srun learn from them which nodes the job has.
if "SLURM_JOB_NODELIST" in os.environ:
    os.environ["SITE_SLURM"] = json.dumps({name: os.environ[name] for name in os.environ if name.startswith("SLURM_")})

WRF_JOBS = {
    folder: job for source in MANIFEST["sources"].values() for folder, job in source["details"].get("wrf_jobs", {}).items()
}


def wrf_job(stage, wildcards):
    return WRF_JOBS[f"wrf/{stage}/{wildcards.id}"]


def wrf_inputs(stage):
    """List what the compiler wrote for the job, and the records of the jobs before it."""

    def inputs(wildcards):
        job, folder = wrf_job(stage, wildcards), f"wrf/{stage}/{wildcards.id}"
        named = {"setup": [f"{folder}/{name}" for name in job["files"]], "earlier": job["earlier"]}
        if segment := int(wildcards.get("segment", 0)):
            parts = ["inputs"] + [f"{segment - 1:03}"] * (segment > 1)
            named |= {"earlier": [f"{folder}/{part}/done.json" for part in parts], "tables": job["tables"]}
        return named

    return unpack(inputs)


def wrf_env(stage):
    """Take the environment with the outlines of regions for a job that needs them."""
    return lambda wildcards: f"../envs/{wrf_job(stage, wildcards).get('env', 'core')}.yaml"


def grib_files(wildcards):
    return [str(Path(config["data"][root], path)) if root else path for root, path in wrf_job("ungrib", wildcards)["grib"]]


def grib_stamp(wildcards):
    """Give a value that changes when a file is replaced by one that is no newer."""
    return checksum(states(path for path in grib_files(wildcards) if Path(path).is_absolute()))


def growing(stage, resource):
    """Double the compiler's estimate on each retry."""
    return lambda wildcards, attempt: wrf_job(stage, wildcards)[resource] * 2 ** (attempt - 1)


def mpi_job(wildcards, rulename):
    return wrf_job({"wrf": "runs", "wrf_tables": "tables"}[rulename], wildcards)


def set_by_user(rulename):
    """Give a rule's resources from a profile's `set-resources`, or from that flag."""
    return workflow.resource_settings.overwrite_resources.get(rulename, {})


def wanted_ranks(wildcards, rulename):
    """Take the profile's number, else the plan's, else `wrf_ranks` in config.yaml, else one that suits the grid."""
    job, tasks = mpi_job(wildcards, rulename), set_by_user(rulename).get("tasks")
    if tasks is not None and str(tasks.raw).isdigit():
        return int(tasks.raw)
    return min(job["ranks"] or int(config.get("wrf_ranks") or job["suited_ranks"]), job["most_ranks"])


def mpi_ranks(wildcards, rulename, threads):
    """Snakemake caps `threads` to the cores of one machine, which is no limit on a cluster."""
    if workflow.non_local_exec or workflow.remote_exec:
        return wanted_ranks(wildcards, rulename)
    return threads


def mpi_launcher(wildcards, rulename, threads):
    return config.get("wrf_launcher", "mpirun") if mpi_ranks(wildcards, rulename, threads) > 1 else ""


def mpi_memory(wildcards, rulename, threads, attempt):
    """Add what each rank holds for itself to the grid, which they share out."""
    job = mpi_job(wildcards, rulename)
    return (job["mem_mb"] + job["rank_mem_mb"] * mpi_ranks(wildcards, rulename, threads)) * 2 ** (attempt - 1)


def mpi_memory_per_rank(wildcards, rulename, threads, attempt):
    """SLURM would ask for all of `mem_mb` on every node, so this takes its place, unless the user has set it."""
    if {"mem", "mem_mb", "mem_mib"} & set(set_by_user(rulename).keys()):
        return None
    return mpi_memory(wildcards, rulename, threads, attempt) // mpi_ranks(wildcards, rulename, threads)


def mpi_minutes(wildcards, rulename, threads, attempt):
    minutes = 15 + mpi_job(wildcards, rulename)["runtime"] // mpi_ranks(wildcards, rulename, threads)
    return minutes * 2 ** (attempt - 1)


wildcard_constraints:
    id=r"[\w-]+",
    segment=r"\d+",


rule geogrid:
    """Put terrain, land use and soil on each domain."""
    input:
        wrf_inputs("geogrid"),
    output:
        done="wrf/geogrid/{id}/run/done.json",
    log:
        "logs/geogrid/{id}.log",
    resources:
        mem_mb=growing("geogrid", "mem_mb"),
        runtime=growing("geogrid", "runtime"),
    conda:
        "../envs/core.yaml"
    script:
        "../scripts/geogrid.py"


rule ungrib:
    """Unpack the forcing into WPS's intermediate format."""
    input:
        wrf_inputs("ungrib"),
        grib=grib_files,
    output:
        done="wrf/ungrib/{id}/run/done.json",
    log:
        "logs/ungrib/{id}.log",
    params:
        stamp=grib_stamp,
    resources:
        mem_mb=growing("ungrib", "mem_mb"),
        runtime=growing("ungrib", "runtime"),
    conda:
        "../envs/core.yaml"
    script:
        "../scripts/ungrib.py"


rule metgrid:
    """Interpolate the forcing to each domain's grid."""
    input:
        wrf_inputs("metgrid"),
    output:
        done="wrf/metgrid/{id}/run/done.json",
    log:
        "logs/metgrid/{id}.log",
    resources:
        mem_mb=growing("metgrid", "mem_mb"),
        runtime=growing("metgrid", "runtime"),
    conda:
        "../envs/core.yaml"
    script:
        "../scripts/metgrid.py"


rule change_air:
    """Change the climate, the air or the ground of every domain at every time of the forcing."""
    input:
        wrf_inputs("air"),
        steps=lambda wildcards: wrf_job("air", wildcards).get("steps", []),
    output:
        done="wrf/air/{id}/run/done.json",
    log:
        "logs/change_air/{id}.log",
    resources:
        mem_mb=growing("air", "mem_mb"),
        runtime=growing("air", "runtime"),
    conda:
        wrf_env("air")
    script:
        "../scripts/change_air.py"


rule real:
    """Make initial and boundary conditions, once for each choice of physics and forcing."""
    input:
        wrf_inputs("real"),
    output:
        done="wrf/real/{id}/run/done.json",
    log:
        "logs/real/{id}.log",
    resources:
        mem_mb=growing("real", "mem_mb"),
        runtime=growing("real", "runtime"),
    conda:
        "../envs/core.yaml"
    script:
        "../scripts/real.py"


rule wrf_tables:
    """Compute a scheme's look-up tables, once for all runs."""
    input:
        wrf_inputs("tables"),
    output:
        done="wrf/tables/{id}/run/done.json",
    log:
        "logs/wrf_tables/{id}.log",
    threads: wanted_ranks
    resources:
        tasks=mpi_ranks,
        cpus_per_task=1,
        mpi=mpi_launcher,
        mem_mb=mpi_memory,
        mem_mb_per_cpu=mpi_memory_per_rank,
        runtime=mpi_minutes,
    conda:
        "../envs/core.yaml"
    script:
        "../scripts/wrf_tables.py"


rule perturb:
    """Apply one run's treatment and noise, and read them back from its input files."""
    input:
        wrf_inputs("runs"),
    output:
        done="wrf/runs/{id}/inputs/done.json",
    log:
        "logs/perturb/{id}.log",
    resources:
        mem_mb=growing("runs", "perturb_mem_mb"),
        runtime=lambda wildcards, attempt: 15 * 2 ** (attempt - 1),
    conda:
        wrf_env("runs")
    script:
        "../scripts/perturb.py"


rule wrf:
    """Run one restart segment of one run."""
    input:
        wrf_inputs("runs"),
    output:
        done="wrf/runs/{id}/{segment}/done.json",
    log:
        "logs/wrf/{id}/{segment}.log",
    threads: wanted_ranks
    resources:
        tasks=mpi_ranks,
        cpus_per_task=1,
        mpi=mpi_launcher,
        mem_mb=mpi_memory,
        mem_mb_per_cpu=mpi_memory_per_rank,
        runtime=mpi_minutes,
    conda:
        "../envs/core.yaml"
    script:
        "../scripts/wrf.py"


rule compare_members:
    """Check that the runs which were set up to differ have diverged."""
    input:
        wrf_inputs("compare"),
    output:
        done="wrf/compare/{id}/run/done.json",
    log:
        "logs/compare_members/{id}.log",
    localrule: True
    conda:
        "../envs/core.yaml"
    script:
        "../scripts/compare_members.py"
