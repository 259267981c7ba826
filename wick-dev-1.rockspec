rockspec_format = "3.0"
package = "wick"
version = "dev-1"

-- `luarocks make` builds this folder. `make rock` writes a rockspec with the full URL, and packs it.
source = { url = "git+file://." }

description = {
  summary = "Tensors, automatic differentiation and neural networks for Lua 5.4",
  detailed = "A numerical environment with PyTorch's names and results, on a C engine.",
  license = "MIT",
}

supported_platforms = { "linux" }

-- The Makefile finds the C libraries, and names the package of any that is missing:
-- `external_dependencies` does not look in Debian's multiarch folders.
dependencies = { "lua >= 5.4, < 5.5" }

build = {
  type = "make",
  build_variables = { CFLAGS = "$(CFLAGS)", LUA = "$(LUA)" },
  install_target = "install-lua",
  install_variables = {
    BINDIR = "$(BINDIR)",
    LUA_CMODDIR = "$(LIBDIR)",
    LUA_LMODDIR = "$(LUADIR)",
  },
  copy_directories = { "docs", "examples" },
}
