#!/bin/sh
# conda.sh FOLDER PACKAGE...: makes an environment of conda-forge's packages, unless it is there.
set -eu

folder=$1
shift
[ "$(cat "$folder/packages.txt" 2>/dev/null)" != "$*" ] || exit 0

installer=$(command -v micromamba || command -v mamba || command -v conda) || {
  echo "Installing $* needs micromamba, mamba or conda on the PATH." >&2
  exit 1
}
echo "Installing $* into $folder"
mkdir -p "$folder"
absolute=$(cd "$folder" && pwd)
rm -rf "$absolute"
"$installer" create --yes --quiet --prefix "$absolute" --override-channels --channel conda-forge "$@" >/dev/null
echo "$*" >"$folder/packages.txt"
