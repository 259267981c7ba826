--- wick.functional_call: a module as a function of its parameters.

local check = require "wick.internal.check"
local guard = require "wick.internal.guard"
local members = require "wick.internal.members"
local private = require("wick.core").private

local where = "functional_call"

--- The substitutes by the identities of the tensors that they replace, so a tied weight stays tied.
---@param found wick.internal.Member[]
---@param named table<string, wick.Tensor>
---@return table<any, wick.Tensor>
local function by_identity(found, named)
  local is_known, substitutes, given_as = {}, {}, {}
  for _, member in ipairs(found) do
    local name, key = member.name, private.identify(member.value)
    local tensor = key and named[name]
    is_known[name] = key ~= nil
    if tensor ~= nil then
      check.value(where, ("the substitute for '%s'"):format(name), check.tensor, tensor)
      if substitutes[key] and not private.same_view(substitutes[key], tensor) then
        local message = "'%s' and '%s' are tied, but have different substitutes; give only one"
        check.fail(where, message, given_as[key], name)
      end
      substitutes[key], given_as[key] = substitutes[key] or tensor, name
    end
  end
  for name in pairs(named) do
    if not is_known[name] then
      check.fail(where, "the module has no parameter or buffer named '%s'", name)
    end
  end
  return substitutes
end

---@param module wick.nn.Module
---@param named table<string, wick.Tensor>
---@param ... any
---@return any ...
local function call_with(module, named, ...)
  local found = members.walk(module)
  local substitutes, replaced = by_identity(found, named), {}
  local _ <close> = guard(function()
    for i = #replaced, 1, -1 do
      replaced[i]()
    end
  end)
  for _, member in ipairs(found) do
    local substitute = substitutes[private.identify(member.value) or false]
    if substitute then
      members.replace(member, substitute, replaced)
    end
  end
  return module(...)
end

---@help wick.functional_call
--- Calls `module` with the tensors in `named` in place of its parameters and buffers of those
--- names, so that a transform can treat it as a function of them. The call cannot yield.
--- > local named = { weight = wick.ones(1, 3), bias = wick.zeros(1) }
--- > wick.functional_call(nn.Linear(3, 1), named, wick.tensor { 1, 2, 3 })
---@param module wick.nn.Module
---@param named table<string, wick.Tensor>
---@param ... any The inputs.
---@return any ...
return function(module, named, ...)
  check.value(where, "the module", members.module_kind, module)
  check.value(where, "named_tensors", check.table, named)
  return private.call_without_yield(call_with, module, named, ...)
end
