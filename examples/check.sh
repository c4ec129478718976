#!/usr/bin/env bash
# Runs the examples on generated data, and compares each result with that of a single run.
# Usage: check.sh [parallel] [spark]. It needs a build, and GNU parallel or spark-submit on the PATH.
set -euo pipefail
examples=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir bin
ln -s "$examples/../bin/streamop.cjs" bin/streamop
export PATH=$scratch/bin:$PATH
node "$examples/generate.js" .

same() {
  [[ -s single ]] || { echo "$1: the single run wrote nothing" >&2; exit 1; }
  cmp single "$2"
  echo "$1: $(wc -l <single) lines, the same as a single run"
}

check_parallel() {
  # One recording is left half done, as by an earlier try.
  local paused="archive/flight 2"
  mkdir results
  mv "$paused/camera.csv" whole.csv
  head -n 1500 whole.csv >"$paused/camera.csv"
  streamop join "$paused"/*.csv --tolerance 4ms --state "results/flight 2.csv.state" -o "results/flight 2.csv.partial"
  cat whole.csv >"$paused/camera.csv"

  "$examples/parallel/join-all.sh" archive results --tolerance 4ms
  # A second pass must leave finished results alone.
  "$examples/parallel/join-all.sh" archive results --tolerance 4ms
  for recording in archive/*; do
    streamop join "$recording"/*.csv --tolerance 4ms >single
    same "parallel, ${recording#*/}" "results/${recording#*/}.csv"
  done
}

check_spark() {
  local name command
  for name in join demux chain; do
    command=("$name" --ports 2)
    [[ $name == chain ]] && command=(demux --ports 2 "then" select --add 'half=value / 2' --where 'half > 100')
    SPARK_LOCAL_IP=127.0.0.1 spark-submit --master 'local-cluster[2,1,1024]' \
      --conf spark.driver.host=127.0.0.1 --conf spark.ui.enabled=false \
      --conf spark.scheduler.minRegisteredResourcesRatio=1 --conf spark.cores.max=2 \
      "$examples/spark/by_time.py" "${command[0]}.ndjson" "$name.parts" 4 "${command[@]}" --quiet \
      >spark.log 2>&1 || { tail -n 40 spark.log >&2; exit 1; }
    cat "$name.parts"/part-* >together
    streamop "${command[0]}" --sort "${command[0]}.ndjson" "${command[@]:1}" --quiet >single
    same "spark, $name" together
  done
}

(($#)) || set -- parallel spark
for engine; do "check_$engine"; done
