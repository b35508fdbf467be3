#!/usr/bin/env bash
# Checks every problem in N shards with GNU parallel, then merges them. The flags go to the merge.
#
#   parallel.sh 4 --html report.html
#
# To use other machines that have judge and this folder at the same path:
#
#   PARALLEL='--sshlogin 1/one,1/two --workdir .' parallel.sh 8
set -euo pipefail
count=${1:?give the number of shards}
shift
shards=$(mktemp -d)
trap 'rm -rf "$shards"' EXIT

# Each shard's output comes back as one line of JSON. Its exit code is left to the merge, which
# also refuses to go on if a shard is missing.
seq "$count" | parallel judge check --jobs 1 --shard "{}/$count" --format json > "$shards/all" || true
split --lines 1 --additional-suffix .json "$shards/all" "$shards/shard-"
judge merge "$shards"/shard-*.json "$@"
