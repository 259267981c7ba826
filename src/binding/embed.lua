-- Writes the C file that binding/embedded.h declares: lua5.4 embed.lua lua/wick/init.lua ...

print '#include "binding/embedded.h"\n'

local rows = {}
for i, path in ipairs(arg) do
  local file <close> = assert(io.open(path, "rb"))
  local bytes = file:read("a"):gsub(".", function(byte)
    return byte:byte() .. (byte == "\n" and ",\n" or ",")
  end)
  print(("static const unsigned char source_%d[] = {\n%s};\n"):format(i, bytes))

  local inner = assert(path:match "^lua/wick/(.+)%.lua$", "not a file of lua/wick")
  local module = ("wick/" .. inner):gsub("/init$", ""):gsub("/", ".")
  rows[i] = ('  {"%s", "@[wick]/%s.lua", source_%d, sizeof source_%d},\n'):format(
    module,
    inner,
    i,
    i
  )
end

print(("const EmbeddedModule embedded_modules[] = {\n%s  {0},\n};"):format(table.concat(rows)))
