--- Gradients as results, rather than in `.grad`.

require "wick"
local core = require "wick.core"

---@class wick.autograd
local autograd = {}

---@type fun(outputs: wick.Tensor|wick.Tensor[], inputs: wick.Tensor|wick.Tensor[], options?: table): wick.Tensor[]
autograd.grad = core.autograd.grad

return autograd
