--- Checks the gradient of the op in smoothing.c, and then learns its rate from data.

local wick = require "wick"
local smooth = require("smoothing").smooth

wick.manual_seed(1)
print(select(2, wick.gradcheck(smooth, { wick.randn(3, 8), wick.tensor(0.3) })))

local signal = wick.randn(16, 100)
local target = smooth(signal, 0.2)
local rate = wick.tensor(0.9, { requires_grad = true })
local optimizer = wick.optim.SGD({ rate }, { lr = 0.1 })

local step = wick.compile(function()
  optimizer:zero_grad()
  wick.nn.functional.mse_loss(smooth(signal, rate), target):backward()
  optimizer:step()
end)
for _ = 1, 200 do
  step()
end
print(("learnt rate: %.3f"):format(rate:item()))
