#!/bin/sh
# Installs what building, the specs and the demo need, and any packages given as arguments.
set -eu

packages="gcc pkg-config $(xargs <"$(dirname "$0")/packages.txt") dataset-fashion-mnist"

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  cat >&2 <<EOF
This is not Debian or Ubuntu, so install these with your package manager and then run make:
  a C11 compiler (GCC or Clang) and pkg-config
  Lua 5.4, OpenBLAS, LAPACKE, SLEEF, zlib, Jansson, libzip, libcsv and libedit, with their headers
  DLPack's header
  gnuplot, to save plots
  busted and dkjson for Lua 5.4, for the specs and the GPT-2 example
  the four Fashion-MNIST files, for the demo: build/bin/wick examples/fashion_mnist.lua FOLDER
Debian's names for them are:
  $packages
EOF
  exit 1
fi

missing=""
for package in $packages "$@"; do
  dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
    missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=""
[ "$(id -u)" -eq 0 ] || as_root="sudo"
echo "Installing:$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # the list is split on purpose
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
