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
  ---@takes fn? function
  ---@takes ... any
  ---@return any ...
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

---@help wick.no_grad
--- Calls `fn` with the further arguments, without recording ops for gradients, and gives its
--- results. Without arguments it gives a guard, so that `local _ <close> = wick.no_grad()` covers a
--- block. Each coroutine has a mode of its own.
--- > local x = wick.ones(2):requires_grad_()
--- > wick.no_grad(function()
--- >   x:mul_(3)
--- > end)
--- > x
grad_mode.no_grad = scoped("no_grad", false)

---@help wick.enable_grad
--- The opposite of `no_grad`, in the same two forms: it records ops again inside that.
--- > local _ <close> = wick.no_grad()
--- > wick.is_grad_enabled(), wick.enable_grad(wick.is_grad_enabled)
grad_mode.enable_grad = scoped("enable_grad", true)

return grad_mode
