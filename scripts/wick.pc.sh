#!/bin/sh
# wick.pc.sh VERSION LIBDIR INCLUDEDIR: prints the file by which pkg-config finds libwick.
set -eu

escaped() { printf %s "$1" | sed 's/ /\\ /g'; }

# Outside the system's own folders, a program has to be told where the library is when it runs.
case $2 in
/usr/lib* | /lib*) run_path="" ;;
*) run_path=' -Wl,-rpath,${libdir}' ;;
esac

cat <<END
libdir=$(escaped "$2")
includedir=$(escaped "$3")

Name: wick
Description: Tensors and automatic differentiation, for C and for Lua 5.4
Version: $1
Cflags: -I\${includedir}
Libs: -L\${libdir}$run_path -lwick
END
