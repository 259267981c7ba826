#!/bin/sh
# lint.sh lint|format COMPILER_FLAG...: checks all the code, or formats it.
set -eu

mode=$1
shift
mkdir -p "${BUILD:=build}"
build=$(cd "$BUILD" && pwd)
sh scripts/conda.sh "$build/linters" stylua lua-language-server
PATH="$PATH:$build/linters/bin"

c_files=$(find src bench examples fuzz spec -name '*.[ch]' -o -name '*.cl' | sort)
lua_files=$(find lua src spec examples bench fuzz scripts -name '*.lua' | sort)

# shellcheck disable=SC2086 # the lists are split on purpose
if [ "$mode" = format ]; then
  clang-format -i $c_files
  exec lua5.4 scripts/stylua.lua format $lua_files
fi

echo clang-format
clang-format --dry-run --Werror $c_files
echo stylua
lua5.4 scripts/stylua.lua lint $lua_files
echo luacheck
luacheck --quiet .
echo lua-language-server
lua-language-server --check lua --configpath "$PWD/.luarc.json" --checklevel Warning \
  --logpath "$build/luals" --metapath "$build/luals/meta"

# tidy FLAG...: the C files that its input lists. At its own depth, the analyzer takes minutes longer.
tidy() {
  xargs -P "$(getconf _NPROCESSORS_ONLN)" -I FILE clang-tidy --quiet FILE -- "$@" \
    -Xclang -analyzer-config -Xclang "max-nodes=${ANALYZER_NODES:-20000}" 2>"$build/tidy.log"
}

echo clang-tidy
pkg-config --exists "${MPI_PACKAGE:-ompi-c}" || c_files=$(echo "$c_files" | grep -v '^src/mpi/')
cuda=${CUDA_HOME:-/usr/local/cuda}/include
[ -f "$cuda/cuda.h" ] || c_files=$(echo "$c_files" | grep -v /stand_in/)
pkg-config --exists OpenCL || c_files=$(echo "$c_files" | grep -v /no_float64.c)
echo "$c_files" | grep '\.c$' | grep -v /kernels/ |
  tidy "$@" -isystem "$cuda" -DREAL_NVRTC='""' -DHOST_COMPILER='""'
# The kernels, in each lane, by the lists that the Makefile exports.
for lane in bool i64 f32 f64; do
  names=$(printenv "KERNELS_$lane" | tr ' ' '|')
  echo "$c_files" | grep -E "/kernels/($names)\.c$" | tidy "$@" "-DLANE_$lane" "-DVARIANT_SUFFIX=_$lane"
done
