#!/usr/bin/env bash
# Joins the CSV files of one recording into RESULTS/NAME.csv, going on from where an earlier try stopped.
# Usage: join-one.sh RECORDING RESULTS [JOIN OPTION ...]
set -euo pipefail
recording=$1
result=$2/$(basename "$recording").csv
shift 2

[[ -e $result ]] && exit 0
# --finish removes the state, so a partial file without one is from a try that was killed just before the rename.
[[ -e $result.state ]] || rm -f "$result.partial"
streamop join "$recording"/*.csv "$@" --jobs 1 --state "$result.state" --finish -o "$result.partial"
mv "$result.partial" "$result"
