#!/bin/bash
# Runs the flagged kernels on a DCU: sbatch verify.sbatch src/
#SBATCH --job-name=dcu-lint-verify
#SBATCH --gres=dcu:1
#SBATCH --cpus-per-task=4
#SBATCH --time=00:30:00

# Or your cluster's `module load`.
# shellcheck source=/dev/null
[[ ! -f /opt/dtk/env.sh ]] || source /opt/dtk/env.sh

dcu-lint verify --backend=hip -j "${SLURM_CPUS_PER_TASK:-1}" \
  --format=json --output="verify-$SLURM_JOB_ID.json" "$@"
