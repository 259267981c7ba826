-- Writes the C file that backend/gpu/texts.h declares: lua5.4 embed.lua device/common.cl ...
-- A device has no headers, so the lines that include one are left out.

print '#include "backend/gpu/texts.h"\n'

for _, path in ipairs(arg) do
  local file <close> = assert(io.open(path, "rb"))
  local text = file:read("a"):gsub("#include [^\n]*", "")
  local bytes = text:gsub(".", function(byte)
    return byte:byte() .. (byte == "\n" and ",\n" or ",")
  end)
  print(("const char %s_text[] = {\n%s0};\n"):format(path:match "([%w_]+)%.%a+$", bytes))
end
