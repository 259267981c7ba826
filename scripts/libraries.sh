#!/bin/sh
# libraries.sh PACKAGE...: names each library that the build lacks, with Debian's package for it.
# The arguments are pkg-config's names; PKG_CONFIG and PREPROCESS are commands.
set -eu

missing=""
lacks() {
  echo "wick needs $1, from the package $2." >&2
  missing="$missing $2"
}

debian_name() {
  case $1 in
  lua*) echo liblua5.4-dev ;;
  zlib) echo zlib1g-dev ;;
  *-netlib) echo "lib${1%-netlib}-dev" ;;
  *) echo "lib${1#lib}-dev" ;;
  esac
}

has_header() { echo "#include <$1>" | $PREPROCESS - >/dev/null 2>&1; }

if command -v "${PKG_CONFIG%% *}" >/dev/null; then
  for package in "$@"; do
    $PKG_CONFIG --exists "$package" || lacks "the library $package" "$(debian_name "$package")"
  done
else
  lacks pkg-config pkg-config
fi

# These two have no file for pkg-config.
if has_header stdio.h; then
  has_header csv.h || lacks "the library libcsv" libcsv-dev
  has_header dlpack/dlpack.h || lacks "DLPack's header" libdlpack-dev
else
  lacks "a C compiler" "gcc libc6-dev"
fi

[ -n "$missing" ] || exit 0
echo "On Debian or Ubuntu: sudo apt-get install$missing" >&2
exit 1
