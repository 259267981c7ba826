-- A custom op with a planted bug, and the gradient check that finds it.
--
--   wick examples/find_a_bug.lua

local wick = require "wick"
local nn = wick.nn

--- x * sigmoid(x), with the slope that `slope(x, s)` gives, where s is sigmoid(x).
---@param slope fun(x: wick.Tensor, s: wick.Tensor): wick.Tensor
---@return function
local function swish_with(slope)
  return wick.custom_op {
    name = "swish",
    forward = function(ctx, x)
      ctx.x = x
      return x * x:sigmoid()
    end,
    backward = function(ctx, grad)
      return grad * slope(ctx.x, ctx.x:sigmoid())
    end,
  }
end

---@param swish function
local function check(swish)
  wick.manual_seed(1)
  local Net = nn.Module:extend "Net"
  function Net:init()
    self.hidden, self.out = nn.Linear(3, 8), nn.Linear(8, 2)
  end
  function Net:forward(x)
    return self.out(swish(self.hidden(x))):tanh()
  end
  local _, report = wick.testing.gradcheck_model(Net(), { wick.randn(4, 3) }, { order = 2 })
  print(report)
end

print "With a factor missing from the rule:"
check(swish_with(function(x, s)
  return s + x * (1 - s)
end))

print "\nWith the rule put right:"
check(swish_with(function(x, s)
  return s + x * s * (1 - s)
end))
