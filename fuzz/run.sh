#!/bin/sh
# run.sh FOLDER SECONDS TARGET...: runs each target in FOLDER/bin for so much processor time, which
# a busy machine does not shorten. An input that finds a fault is kept in FOLDER/findings; give it to
# the target to see the fault again.
set -eu

folder=$1 seconds=$2
shift 2
mkdir -p "$folder/findings" "$folder/logs"

for target; do
  log=$folder/logs/$target
  dictionary=fuzz/dictionaries/$target
  # The target takes the limit as an interrupt, at which libFuzzer exits with its counts and 72.
  status=0
  (
    ulimit -S -t "$seconds"
    exec "$folder/bin/$target" "$folder/corpus/$target" -dict="$dictionary" \
      -max_len=4200 -malloc_limit_mb=32 -timeout=60 -reload=0 -print_final_stats=1 \
      -entropic_scale_per_exec_time=1 -artifact_prefix="$folder/findings/$target-"
  ) >"$log" 2>&1 || status=$?
  if [ "$status" != 72 ]; then
    tail -n 60 "$log"
    exit 1
  fi
  echo "$target: no fault in $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") inputs"
done
