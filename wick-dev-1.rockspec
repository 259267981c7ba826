rockspec_format = "3.0"
package = "wick"
version = "dev-1"

source = { url = "git+file://." }

description = {
  summary = "Tensors, automatic differentiation and neural networks for Lua 5.4",
  detailed = "A numerical environment with PyTorch's names and results, on a C engine.",
  license = "MIT",
}

supported_platforms = { "linux" }

-- It needs OpenBLAS, LAPACKE, SLEEF, zlib, Jansson, libzip and libcsv, with their headers.
-- The Makefile finds them: `external_dependencies` does not look in Debian's multiarch folders.
dependencies = { "lua >= 5.4, < 5.5" }

build = {
  type = "make",
  build_variables = { CFLAGS = "$(CFLAGS)", LUA = "$(LUA)" },
  install_target = "install-rock",
  install_variables = { BINDIR = "$(BINDIR)", LIBDIR = "$(LIBDIR)", LUADIR = "$(LUADIR)" },
}
