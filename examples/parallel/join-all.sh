#!/usr/bin/env bash
# Runs one job for each folder in ARCHIVE. After a crash or an interruption, run it again.
# Usage: join-all.sh ARCHIVE RESULTS [JOIN OPTION ...]
set -euo pipefail
archive=$1
results=$2
shift 2

mkdir -p "$results"
find "$archive" -mindepth 1 -maxdepth 1 -type d -print0 |
  parallel --null --quote --joblog "$results/jobs.log" "$(dirname "$0")/join-one.sh" {} "$results" "$@"
