#!/bin/sh
# run.sh BACKEND [PART...]: runs the parts side by side, from the root of the repository or of a
# bundle, and prints each one's output once it is over. BUILD, BUSTED and CONFORMANCE name their
# places.
#
# A part is a file of this folder; `scripts`, which are random and must compile to what they do eagerly;
# or the conformance cases: eager, compiled, float32 or float32_compiled.
# "name:2/4" is the second of four shares of `gradients` or `agreement`.
set -eu

export WICK_GPU="$1"
shift
wick=${BUILD:=build}/bin/wick

conform() {
  if [ -z "${CONFORMANCE:-}" ]; then
    echo "skipped: there is no folder of conformance cases"
  else
    "$wick" "$CONFORMANCE/run.lua" --backend "$WICK_GPU" "$@" "$CONFORMANCE"/cases/*.lua
  fi
}

run_part() {
  case $1 in
  eager) conform ;;
  compiled) conform --compile ;;
  float32) conform --float32 --strided ;;
  float32_compiled) conform --compile --float32 --strided ;;
  scripts) WICK_BACKEND=$WICK_GPU SEEDS=${SEEDS:-1-40} "$wick" "$BUSTED" spec/graph/differential_spec.lua ;;
  *) SHARE=${1#*:} "$wick" "$BUSTED" "spec/gpu/${1%:*}.lua" ;;
  esac
}

if [ "${IS_PART:-}" ]; then
  started=$(date +%s)
  output=$(run_part "$1" 2>&1) && verdict=passed || verdict=FAILED
  printf '== %s on %s: %s in %d s\n%s\n' "$1" "$WICK_GPU" $verdict $(($(date +%s) - started)) "$output"
  [ $verdict = passed ]
  exit
fi

# shellcheck disable=SC2046 # the lists are split on purpose
[ $# -gt 0 ] || set -- $(seq -f agreement:%g/6 6) $(seq -f gradients:%g/3 3) \
  scripts kernels wide training runtime eager compiled float32 float32_compiled

"$wick" -e "require('wick').zeros(1, { backend = '$WICK_GPU' })"
export IS_PART=1
status=0
printf '%s\n' "$@" | grep -vx runtime | xargs -r -n 1 -P "${JOBS:-$(nproc)}" sh "$0" "$WICK_GPU" ||
  status=1
# This one fills the device's memory, and so runs alone.
case " $* " in *" runtime "*) sh "$0" "$WICK_GPU" runtime || status=1 ;; esac
[ $status -eq 0 ] || exit 1
echo "All passed on $WICK_GPU."
