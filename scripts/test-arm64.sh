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
  make all embedders "$BUILD/arm64/cross/bin/spec-host" BUILD="$BUILD/arm64/cross" WERROR=1 CC="aarch64-linux-gnu-gcc --sysroot=$root"

# wrap FOLDER PROGRAM...: the specs start these, and the kernel may not know how to run them.
wrap() {
  folder=$1
  shift
  mkdir -p "$folder"
  for program; do
    name=$(basename "$program")
    cat >"$folder/$name" <<EOF
#!/bin/sh
exec qemu-aarch64 -cpu neoverse-n1 -L "$root" -0 $name "$program" "\$@"
EOF
    chmod +x "$folder/$name"
  done
}

wrap "$arm/bin" "$arm"/cross/bin/* "$root/usr/bin/lua5.4"
wrap "$arm/embedding" $(find "$arm/cross/embedding" -type f ! -name '*.so')
ln -sf "$arm"/cross/embedding/*.so "$arm/embedding"
ln -sfn cross/lib "$arm/lib"

# Those that are left out limit or measure memory, which would be the emulator's.
BUILD=$arm PATH=$arm/bin:$PATH exec lua5.4 "$root/usr/bin/busted" --cpath="$arm/lib/?.so" \
  --exclude-tags=unsanitized "$@"
