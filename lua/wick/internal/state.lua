--- Checks a state dict against what is to be loaded from it, before anything is changed.

local check = require "wick.internal.check"
local symbol_of = require("wick.core").private.symbol_of

local state = {}

---@class wick.internal.Mismatch
---@field missing string[]
---@field unexpected string[]
---@field misshapen string[] Each with the reason.

---@param value any
---@return string text The shape, if it is a tensor that has values.
local function describe(value)
  if not check.tensor.accepts(value) then
    return check.describe(value)
  end
  return symbol_of(value) and "part of a graph of placeholders" or check.shape_text(value)
end

---@param shapes table<string, integer[]> The shape that each name should have.
---@param dict table
---@return wick.internal.Mismatch
function state.compare(shapes, dict)
  local found = { missing = {}, unexpected = {}, misshapen = {} }
  for name, shape in pairs(shapes) do
    local value, wanted = dict[name], check.shape_text { shape = shape }
    if value == nil then
      table.insert(found.missing, name)
    else
      local given = describe(value)
      if given ~= wanted then
        table.insert(found.misshapen, ("%s is %s, not %s"):format(name, given, wanted))
      end
    end
  end
  for name in pairs(dict) do
    if not shapes[name] then
      table.insert(found.unexpected, tostring(name))
    end
  end
  for _, names in pairs(found) do
    table.sort(names)
  end
  return found
end

--- Raises an error that lists every problem of the given kinds, if there is one.
---@param found wick.internal.Mismatch
---@param kinds string[]
function state.refuse(found, kinds)
  local lines = {}
  for _, kind in ipairs(kinds) do
    if #found[kind] > 0 then
      lines[#lines + 1] = ("\n  %s: %s"):format(kind, table.concat(found[kind], "; "))
    end
  end
  if #lines > 0 then
    check.fail(
      "load_state_dict",
      "nothing was loaded, as the state does not fit:%s",
      table.concat(lines)
    )
  end
end

state.ALL_KINDS = { "missing", "unexpected", "misshapen" }

return state
