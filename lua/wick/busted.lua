--- Adds `assert.close(expected, actual, options)` and `assert.gradients(f, inputs, options)` to
--- busted's assertions. Both can be negated, as in `assert.is_not.close`.

local wick = require "wick"

local assert = require "luassert"
local closeness = require "wick.internal.closeness"

---@param name string
---@param test fun(...: any): boolean, string Whether it holds, and what was found.
local function register(name, test)
  assert:register("assertion", name, function(state, arguments)
    local holds, found = test(table.unpack(arguments, 1, 3))
    state.failure_message = rawget(state, "failure_message") or found
    return holds
  end)
end

register("close", function(expected, actual, options)
  local difference = closeness("assert.close", actual, expected, options)
  return not difference, difference or "the values are close, and were expected not to be"
end)

register("gradients", function(f, inputs, options)
  local ok, report = wick.gradcheck(f, inputs, options)
  return ok, tostring(report)
end)

return assert
