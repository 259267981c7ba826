--- What every function that reads or writes a file checks first.

local check = require "wick.internal.check"
local core = require "wick.core"
local tracing = require "wick.internal.graph.tracing"

local access = {}

---@param where string
---@param path any
function access.check_path(where, path)
  check.value(where, "path", check.string, path)
  if path:find "\0" then
    check.fail(where, "the path contains a zero byte")
  end
  if tracing.current then
    local message = "a compiled function would use %s only while it is traced; call %s outside it"
    check.fail(where, message, path, where)
  end
end

---@param where string
---@param name string
---@param tensor any
function access.check_tensor(where, name, tensor)
  check.value(where, name, check.tensor, tensor)
  if core.private.symbol_of(tensor) then
    check.fail(where, "%s is part of a graph of placeholders, and has no values; eval() it", name)
  end
end

--- Whether a value can be a name in a file.
access.text = check.kind("UTF-8 text without zero bytes", function(value)
  return type(value) == "string" and utf8.len(value) ~= nil and not value:find "\0"
end)

return access
