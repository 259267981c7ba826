#!/bin/sh
# test-arm64.sh SPEC...: cross-builds for Arm64 on Debian, and runs the specs under qemu-user.
# Afterwards build/arm64/bin/wick runs any script in the same way.
set -eu

sh scripts/deps.sh gcc-aarch64-linux-gnu qemu-user
mkdir -p "${BUILD:=build}/arm64/bin"
arm=$(cd "$BUILD/arm64" && pwd)
root=$arm/sysroot
sh scripts/sysroot.sh "$root"

PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$root/usr/lib/aarch64-linux-gnu/pkgconfig \
  make all BUILD="$BUILD/arm64/cross" WERROR=1 CC="aarch64-linux-gnu-gcc --sysroot=$root"

# The specs start wick and Lua, and the kernel may not know how to run an Arm program.
for program in "$arm/cross/bin/wick" "$root/usr/bin/lua5.4"; do
  name=$(basename "$program")
  cat >"$arm/bin/$name" <<EOF
#!/bin/sh
exec qemu-aarch64 -cpu neoverse-n1 -L "$root" -0 $name "$program" "\$@"
EOF
  chmod +x "$arm/bin/$name"
done
ln -sfn cross/lib "$arm/lib"

BUILD=$arm PATH=$arm/bin:$PATH exec lua5.4 "$root/usr/bin/busted" --cpath="$arm/lib/?.so" "$@"
