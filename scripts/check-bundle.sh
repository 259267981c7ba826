#!/bin/sh
# check [BACKEND [PART...]]: in a bundle, runs the specs, the conformance cases and then the
# benchmarks on cuda, or on another backend. PYTHON names one whose PyTorch can use the GPU.
set -eu

bundle=$(cd "$(dirname "$0")" && pwd)
backend=${1:-cuda}
[ $# -eq 0 ] || shift
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
tar -xzf "$bundle/wick.tar.gz" -C "$tree"
cd "$tree"

python="env LD_LIBRARY_PATH=${LD_LIBRARY_PATH:-} ${PYTHON:-python3}"
export LD_LIBRARY_PATH="$tree/lib:${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}${CUDA_HOME:-/usr/local/cuda}/lib64"
export LUA_PATH_5_4="./?.lua;./?/init.lua;$tree/modules/?.lua;$tree/modules/?/init.lua"
export LUA_CPATH_5_4="$tree/modules/?.so"
export BUILD=build BUSTED=busted CONFORMANCE=
[ ! -d "$bundle/conformance" ] || CONFORMANCE=$bundle/conformance

build/bin/wick -e "require('wick').zeros(1, { backend = '$backend' })"
status=0
sh spec/gpu/run.sh "$backend" "$@" || status=1
# shellcheck disable=SC2086 # the list is split on purpose
build/bin/wick bench/gpu.lua --backend "$backend" --python "$python" ${WORKLOADS:-} || status=1
exit $status
