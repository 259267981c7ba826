--- Whether ops are recorded for gradients. Each coroutine has a mode of its own, at first on.

local check = require "wick.internal.check"
local switch_grad_mode = require("wick.core").private.switch_grad_mode

local grad_mode = {}

--- The two guards, by the mode that closing one restores.
local guards = {}
for _, mode in ipairs { true, false } do
  guards[mode] = setmetatable({}, {
    __name = "wick.grad_mode",
    __close = function()
      switch_grad_mode(mode)
    end,
  })
end

---@param where string
---@param mode boolean
---@return fun(fn?: function, ...: any): ...
local function scoped(where, mode)
  return function(...)
    if select("#", ...) == 0 then
      return guards[switch_grad_mode(mode)]
    end
    local fn = ...
    if not check.callable.accepts(fn) then
      check.fail(where, "needs a function to call, not %s", check.describe(fn))
    end
    local _ <close> = guards[switch_grad_mode(mode)]
    return fn(select(2, ...))
  end
end

--- Calls `fn` without recording. Without arguments, gives a guard for a `<close>` variable.
grad_mode.no_grad = scoped("no_grad", false)

--- The same, to record again inside `no_grad`.
grad_mode.enable_grad = scoped("enable_grad", true)

return grad_mode
