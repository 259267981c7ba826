--- wick.checkpoint: trades time for memory.

local check = require "wick.internal.check"
local private = require("wick.core").private
local switched = require "wick.internal.switched"
local wick = require "wick"

---@help wick.checkpoint
--- Calls `f` and gives its results, without keeping what it computes on the way, which a backward
--- pass computes again. It trades time for memory.
--- > local x = wick.zeros(2):requires_grad_()
--- > wick.checkpoint(nn.Sequential { nn.Tanh(), nn.Sigmoid() }, x):sum():backward()
--- > x.grad
---@param f function
---@param ... any Its arguments.
---@return any ...
return function(f, ...)
  check.value("checkpoint", "f", check.callable, f)
  if not wick.is_grad_enabled() then
    return f(...)
  end
  local live = wick.memory().live
  local _ <close> = switched(private.switch_checkpoint)
  local results = table.pack(f(...))
  -- Dead temporaries would otherwise hold the very memory that was to be saved.
  private.collect(live)
  return table.unpack(results, 1, results.n)
end
