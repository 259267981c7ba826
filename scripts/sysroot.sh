#!/bin/sh
# sysroot.sh FOLDER: unpacks Debian's arm64 builds of the packages in packages.txt, and of all that
# they need, unless they are there. apt keeps its state in the folder, so the system is untouched.
set -eu

packages=$(dirname "$0")/packages.txt
! cmp -s "$packages" "$1/packages.txt" || exit 0

echo "Unpacking arm64 packages into $1"
rm -rf "$1"
mkdir -p "$1/apt/lists/partial" "$1/apt/archives/partial"
root=$(cd "$1" && pwd)
touch "$root/apt/status"
cat >"$root/apt/config" <<EOF
#clear APT::Architectures;
#clear APT::Update;
APT::Architecture "arm64";
APT::Sandbox::User "$(id -un)";
Dir::Cache "$root/apt";
Dir::State "$root/apt";
Dir::State::status "$root/apt/status";
EOF
apt-get -c "$root/apt/config" update -qq
xargs apt-get -c "$root/apt/config" install -qq --download-only --no-install-recommends <"$packages"
for archive in "$root"/apt/archives/*.deb; do dpkg-deb --extract "$archive" "$root"; done
rm -rf "$root/apt"

# Absolute links would lead out of the folder.
find "$root" -lname '/*' | while read -r link; do ln -sfnr "$root$(readlink "$link")" "$link"; done

# The links by which installing would have chosen OpenBLAS.
libraries=$root/usr/lib/aarch64-linux-gnu
ln -sr "$libraries"/openblas-pthread/*.so* "$libraries"
for name in openblas blas-openblas lapack-openblas; do
  ln -sr "$libraries/openblas-pthread/pkgconfig/$name.pc" "$libraries/pkgconfig/${name%-*}.pc"
done
cp "$packages" "$root"
