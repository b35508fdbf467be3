#!/usr/bin/env bash
# Checks every problem as a Slurm job array of N shards, then merges them in a last job. Run it in
# a folder that the nodes share, with judge on their PATH.
#
#   slurm.sh 16
set -euo pipefail
count=${1:?give the number of shards}
shards=$(mktemp -d shards-XXXXXX)

# Exit code 1 is a verdict, and the merge gives that.
array=$(sbatch --parsable --array "1-$count" --cpus-per-task 4 --output "$shards/%a.log" --wrap \
  "judge check --shard \$SLURM_ARRAY_TASK_ID/$count --format json > $shards/\$SLURM_ARRAY_TASK_ID.json || test \$? -eq 1")

# It runs however the shards ended, and refuses to go on if one is missing.
sbatch --dependency "afterany:${array%%;*}" --output "$shards/merge.log" --wrap \
  "judge merge $shards/*.json --html $shards/report.html"
echo "the verdicts will be in $shards/merge.log"
