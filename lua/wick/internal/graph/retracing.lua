--- The warning for a compiled function that is traced again and again.

local private = require("wick.core").private
local template = require "wick.internal.graph.template"
local tree = require "wick.internal.tree"

local PLAN, ARGUMENTS, GUARDS = 1, 2, 4

local retracing = {}

--- "argument 2 (lr)", with the name where Lua knows it.
---@param f any
---@param path wick.internal.Path
---@return string
local function argument_text(f, path)
  local name = type(f) == "function" and debug.getlocal(f, path[1])
  return tree.path_text("argument", path) .. (name and (" (%s)"):format(name) or "")
end

---@param guards any[]
---@return string?
local function changed_field(guards)
  for i = 1, math.huge, 3 do
    local container, key = guards[i], guards[i + 1]
    if not container then
      return nil
    elseif not rawequal(rawget(container, key), guards[i + 2]) then
      local class = getmetatable(container)
      local owner = type(class) == "table" and class.__name
      return owner and ("the field '%s' of a %s"):format(key, owner) or "a hook or an option"
    end
  end
  return nil
end

---@param f any
---@param entry wick.internal.Entry
---@param arguments table
---@param tensors wick.Tensor[]
---@return string?
local function difference(f, entry, arguments, tensors)
  local path = template.find(entry[ARGUMENTS], arguments)
  if path then
    return "the value of " .. argument_text(f, path) .. "; pass a number that varies as a tensor"
  end
  local what, index = private.misfit(entry[PLAN], tensors)
  if not what then
    return changed_field(entry[GUARDS])
  elseif index > 0 then
    return what .. " of " .. argument_text(f, assert(template.find(arguments, arguments, index)))
  end
  return index < 0 and what .. " of a captured tensor" or what
end

--- Names what keeps most of the plans from this call.
---@param f any
---@param entries wick.internal.Entry[]
---@param arguments table A template.
---@param tensors wick.Tensor[]
function retracing.warn(f, entries, arguments, tensors)
  local counts, commonest = {}, nil
  for _, entry in ipairs(entries) do
    local cause = difference(f, entry, arguments, tensors) or "how deeply it calls itself"
    counts[cause] = (counts[cause] or 0) + 1
    commonest = counts[cause] > (counts[commonest] or 0) and cause or commonest
  end
  local site = private.user_line()
  local message = "wick: warning: %sa compiled function keeps retracing, which is slow; "
    .. "what changes is %s\n"
  io.stderr:write(message:format(site and site .. ": " or "", commonest))
end

return retracing
