#!/bin/sh
# test-install.sh WAY...: installs wick in these ways, or in all, and uses it from another folder.
# The last three build from nothing, and the two with a rock see only what is committed.
set -eu

sh scripts/deps.sh luarocks git
source=$PWD
mkdir -p "${BUILD:=build}"
build=$(cd "$BUILD" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset LUA_PATH LUA_CPATH LUA_PATH_5_4 LUA_CPATH_5_4

fail() {
  echo "$*" >&2
  exit 1
}

# quietly COMMAND...: shows the output only of a failure.
quietly() { "$@" >"$scratch/log" 2>&1 || fail "$(cat "$scratch/log")"; }

check_size() {
  size=$(du -sb "$1" | cut -f1)
  echo "  $size bytes"
  [ "$size" -lt 15000000 ] || fail "the installed files take more than 15 MB"
}

# use FOLDER_OF_EXAMPLES: with whatever the paths now lead to.
use() {
  cd "$scratch"
  [ "$(echo 'wick.ones(3):sum():item()' | wick)" = 3.0 ] || fail "the executable is wrong"
  lua5.4 -e 'require("wick").help "matmul"' | grep -q product || fail "there is no help"
  lua5.4 "$1/fashion_mnist.lua" /usr/share/datasets/fashion-mnist 1 | tail -n 1 |
    grep 'accuracy: 8' || fail "the example is wrong"
  if pkg-config --exists ompi-c && command -v mpirun >/dev/null; then
    count='local dist = require "wick.distributed"; dist.init(); print(dist.size())'
    mpirun --allow-run-as-root --oversubscribe -n 1 wick -e "$count" : -n 1 lua5.4 -e "$count" |
      xargs | grep -qx '2 2' || fail "MPI is not found"
  fi
}

# rock TREE ARGUMENT...
rock() (
  tree=$scratch/$1
  shift
  quietly luarocks --lua-version 5.4 --tree "$tree" "$@"
  check_size "$tree"
  eval "$(luarocks --lua-version 5.4 --tree "$tree" path)"
  [ "$(command -v wick)" = "$tree/bin/wick" ] || fail "wick is not on the tree's path"
  use "$(luarocks --lua-version 5.4 --tree "$tree" show --rock-dir wick)/examples"
)

way_prefix() (
  prefix="$scratch/a prefix" stage=$scratch/stage
  quietly make install DESTDIR="$stage" PREFIX="$prefix"
  [ ! -e "$prefix" ] || fail "DESTDIR was ignored"
  ! grep -rlI -e "$stage" -e "$source" "$stage" || fail "those files name a folder of the build's"
  check_size "$stage"
  cp -a "$stage$prefix" "$prefix"
  quietly make uninstall DESTDIR="$stage" PREFIX="$prefix"
  ! find "$stage" ! -type d | grep . || fail "uninstall left those files"

  export PATH="$prefix/bin:$PATH" LUA_CPATH="$prefix/lib/lua/5.4/?.so"
  export LUA_PATH="$prefix/share/lua/5.4/?.lua;$prefix/share/lua/5.4/?/init.lua"
  use "$prefix/share/doc/wick/examples"
)

way_library() (
  quietly make install PREFIX="$scratch/library"
  cd "$scratch/library/share/doc/wick/examples/embedding"
  PKG_CONFIG_PATH=$scratch/library/lib/pkgconfig quietly make
  ./fit
  "$scratch/library/bin/wick" learn_rate.lua | tail -n 1 | grep 0.200 || fail "the op is wrong"
)

way_missing() {
  ! PKG_CONFIG_LIBDIR=$scratch make libraries 2>"$scratch/log" || fail "nothing was missed"
  grep "libzip, from the package libzip-dev" "$scratch/log" || fail "$(cat "$scratch/log")"
}

way_luarocks_make() { rock made make; }

way_source_rock() {
  quietly make rock
  BUILD=build rock packed install "$build"/wick-*.src.rock
}

way_git_url() {
  quietly make rock
  BUILD=build rock cloned install "$build"/wick-*.rockspec
}

# With the reference BLAS and LAPACK, which Debian keeps in folders of their own.
way_clang_and_netlib() {
  sh scripts/deps.sh clang libblas-dev liblapack-dev
  libraries=/usr/lib/$(gcc -print-multiarch)
  LD_LIBRARY_PATH=$libraries/blas:$libraries/lapack make test BUILD="$BUILD/netlib" WERROR=1 CC=clang \
    BLAS='lapacke lapack-netlib blas-netlib' SPECS='spec/linalg spec/backend spec/ops spec/embedding'
  ! LD_LIBRARY_PATH=$libraries/blas:$libraries/lapack ldd "$build/netlib/bin/wick" | grep openblas ||
    fail "OpenBLAS was used"
}

[ $# -gt 0 ] || set -- prefix library missing luarocks_make source_rock git_url clang_and_netlib
for way in "$@"; do
  echo "== Installing: $way"
  "way_$way"
done
