#!/usr/bin/env bash
# Snakemake runs this once, when it builds geo.yaml. ESMValCore's wheel carries the outlines of the IPCC AR6 regions,
# which regionmask would download in every job. Its code is not run here, so its dependencies are left out.
set -euo pipefail
"$CONDA_PREFIX/bin/python" -m pip install --quiet --no-deps --no-compile esmvalcore==2.15.0
