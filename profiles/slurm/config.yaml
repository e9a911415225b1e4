# A SLURM cluster. Adapt the first part to your site: here, or once for all bundles in
# ~/.config/earthmake/profiles/slurm/config.yaml. Compiling again keeps your changes.

default-resources:
  # slurm_account: my-project
  # slurm_partition: compute
  # qos: normal
  # constraint: icelake
  mem_mb: 2000 * attempt
  runtime: 30 * attempt
config:
  wrf_launcher: srun --mpi=pmix  # or mpirun
  # wrf_ranks: 64
  # wrf_modules: gcc openmpi netcdf-fortran
# set-resources:
#   wrf: {nodes: 2, runtime: 480, mem_mb_per_cpu: 2000}
jobs: 100

executor: slurm
software-deployment-method: [conda]
retries: 2                       # each rule asks for more memory and time on a retry
latency-wait: 30
slurm-no-requeue: true           # else SLURM may restart a job that Snakemake also retries
slurm-status-command: squeue     # needs no accounting database
slurm-init-seconds-before-status-checks: 10
