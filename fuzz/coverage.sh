#!/bin/sh
# coverage.sh FOLDER TARGET...: the parsers' lines that the inputs in FOLDER/corpus reach.
# FOLDER/coverage/lines.txt gets each line's count.
set -eu

folder=$1
shift
out=$folder/coverage
rm -f "$out"/*.profraw
objects=
for target; do
  LLVM_PROFILE_FILE=$out/$target.profraw "$out/bin/$target" -runs=0 "$folder/corpus/$target" \
    2>"$out/$target.log"
  objects="$objects ${objects:+-object} $out/bin/$target"
done
llvm-profdata merge -o "$out/profile" "$out"/*.profraw
# shellcheck disable=SC2086 # the list is split on purpose
llvm-cov show -instr-profile "$out/profile" $objects src/io src/einops >"$out/lines.txt"
# shellcheck disable=SC2086
llvm-cov report -instr-profile "$out/profile" -show-region-summary=false $objects src/io src/einops
