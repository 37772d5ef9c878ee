#!/bin/sh
# Runs a set as a Slurm job array, one shard to a task:
#
#   sbatch --array=1-32 slurm-array.sh SET OUTPUT_DIR [OPTION]...
#
# Submit the same line again after a failure: it redoes only what is not done. Afterwards,
#
#   gridbatch report OUTPUT_DIR/report-*-of-32.json --report report.html
#
#SBATCH --job-name=gridbatch
#SBATCH --array=1-8
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=512M
#SBATCH --time=00:30:00
# Slurm's own slurm-*.out would pass for an expected file if it landed in the set.
#SBATCH --output=gridbatch-%A_%a.log
# SIGTERM ahead of the time limit lets the shard write its report.
#SBATCH --signal=B:TERM@30
set -eu

if [ $# -lt 2 ]; then
    echo "usage: sbatch [--array=1-N] slurm-array.sh SET OUTPUT_DIR [OPTION]..." >&2
    exit 2
fi
set_path=$1
output=$2
shift 2

# Not every cluster confines a task to the CPUs that it was given.
exec "${GRIDBATCH:-gridbatch}" run --shard auto --resume --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --output "$output" "$@" -- "$set_path"
