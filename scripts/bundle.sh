#!/bin/sh
# bundle.sh FOLDER: packs wick, its libraries but for the C library, busted, the GPU's specs and
# benchmarks, and the conformance cases. `sh FOLDER/check` unpacks and runs them. BUILD, BUSTED, LUA
# and CONFORMANCE name their places.
set -eu

folder=$1
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

mkdir -p "$tree/build/bin" "$tree/lib" "$tree/modules" "$folder"
strip -o "$tree/build/bin/wick" "$BUILD/bin/wick"
ldd "$BUILD/bin/wick" | awk '$2 == "=>" && $1 !~ /^lib(c|m|gcc_s|dl|pthread)\.so/ { print $3 }' |
  xargs cp -L -t "$tree/lib"
cp -R spec bench "$tree"
cp -L "${BUSTED:?busted is missing: run make deps}" "$tree/busted"
for module in busted:path lfs:cpath; do
  root=$($LUA -e "print((package.searchpath('${module%:*}', package.${module#*:}):gsub('/${module%:*}[./][^/]*$', '')))")
  cp -RL "$root/." "$tree/modules"
done
tar -czf "$folder/wick.tar.gz" -C "$tree" .

# Cases that an earlier bundle has brought here stay.
if [ -n "$CONFORMANCE" ]; then
  rm -rf "$folder/conformance"
  cp -RL "$CONFORMANCE" "$folder/conformance"
fi
cp scripts/check-bundle.sh "$folder/check"
echo "$folder/ has $(du -sm "$folder" | cut -f1) MiB; on a machine with a GPU, run: sh $folder/check"
