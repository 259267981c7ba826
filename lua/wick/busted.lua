--- Adds `assert.close(expected, actual, options)` and `assert.gradients(f, inputs, options)` to
--- busted's assertions. Both can be negated, as in `assert.is_not.close`, and take a message last.

local assert = require "luassert"
local keep_submodules = require "wick.internal.keep_submodules"

local MOST_SHOWN = 100

keep_submodules()

--- An op that is itself the checked function seems to wick to be called from luassert.
---@param text string
---@param caller debuginfo The frame that made the assertion.
---@return string
local function at_caller(text, caller)
  return (
    text:gsub("%S*luassert/assert%.lua:%d+", function()
      return caller.short_src .. ":" .. caller.currentline
    end)
  )
end

--- An assertion outlives the spec file that registered it, and that file's `wick`. So each requires
--- what it needs when it runs.
---@param name string
---@param test fun(a: any, b: any, options: any): boolean, string Whether it holds, and what was found.
local function register(name, test)
  assert:register("assertion", name, function(state, arguments)
    local a, b, options, message = table.unpack(arguments, 1, 4)
    if type(options) == "string" then
      options, message = nil, options
    end
    local holds, found = test(a, b, options)
    found = at_caller(found, debug.getinfo(3, "Sl") or debug.getinfo(2, "Sl"))
    message = message or rawget(state, "failure_message")
    state.failure_message = message and ("%s\n%s"):format(message, found) or found
    return holds
  end)
end

---@param label string
---@param value any
---@return string text Empty unless the value is a small tensor.
local function shown(label, value)
  local is_small = require("wick").is_tensor(value) and value:numel() <= MOST_SHOWN
  return is_small and ("\n%s:\n%s"):format(label, value) or ""
end

---@help assert.close
--- After `require "wick.busted"`, asserts in a spec that `actual` is near `expected`, as
--- `wick.testing.assert_close` judges it. `assert.is_not.close` is its opposite.
--- > local assert = require "wick.busted"
--- > assert.close({ 1, 2 }, wick.tensor { 1, 4 }:sqrt())
---@takes expected any
---@takes actual any
---@takes options? table
---@like assert.close
register("close", function(expected, actual, options)
  local difference = require "wick.internal.closeness"("assert.close", actual, expected, options)
  if not difference then
    return true, "the values are close, and were expected not to be"
  end
  return false, difference .. shown("Passed in", actual) .. shown("Expected", expected)
end)

---@help assert.gradients
--- After `require "wick.busted"`, asserts in a spec that `wick.gradcheck` passes, and shows its
--- report if not.
--- > local assert = require "wick.busted"
--- > assert.gradients(wick.tanh, { wick.randn(3) })
---@takes f function
---@takes inputs any[]|wick.Tensor
---@takes options? table
---@like gradcheck
register("gradients", function(f, inputs, options)
  local ok, report = require("wick").gradcheck(f, inputs, options)
  return ok, tostring(report)
end)

return assert
