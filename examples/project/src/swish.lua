--- An activation with a hand-written gradient, and a layer that learns its slope.

local wick = require "wick"

local nn = wick.nn

local swish = {}

--- `x * sigmoid(beta * x)`
swish.apply = wick.custom_op {
  name = "swish",
  forward = function(ctx, x, beta)
    ctx.x, ctx.beta = x, beta
    return x * (beta * x):sigmoid()
  end,
  backward = function(ctx, grad)
    local gate = (ctx.beta * ctx.x):sigmoid()
    local through_gate = grad * ctx.x * gate * (1 - gate)
    return grad * gate + through_gate * ctx.beta, through_gate * ctx.x
  end,
}

swish.Layer = nn.Module:extend "Swish"

---@param width integer
function swish.Layer:init(width)
  self.beta = nn.Parameter(wick.ones(width))
end

---@param x wick.Tensor
---@return wick.Tensor
function swish.Layer:forward(x)
  return swish.apply(x, self.beta)
end

return swish
