---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.autograd
local M

---@class wick.autograd.grad.Options
---@field inputs? wick.Tensor|wick.Tensor[]
---@field grad_outputs? wick.Tensor|wick.Tensor[]
---@field retain_graph? boolean
---@field create_graph? boolean
---@field allow_unused? boolean

---A list of the gradients of `outputs` by each of `inputs`; no `.grad` changes. The outputs are summed, weighted by `grad_outputs` if given. `retain_graph` allows another pass, and `create_graph` makes the gradients differentiable. An input that plays no part is an error, or with `allow_unused` gets zeros.
---```lua
---local x = wick.tensor({ 1, 2, 3 }, { requires_grad = true })
---print(wick.autograd.grad(x ^ 3, { x })[1])
-----> tensor([ 3., 12., 27.], shape=[3], dtype=float32)
---```
---@param outputs wick.Tensor|wick.Tensor[]
---@param inputs wick.Tensor|wick.Tensor[]|wick.autograd.grad.Options
---@param grad_outputs? wick.Tensor|wick.Tensor[]|wick.autograd.grad.Options
---@param retain_graph? boolean|wick.autograd.grad.Options
---@param create_graph? boolean|wick.autograd.grad.Options
---@param options? wick.autograd.grad.Options
---@return wick.Tensor[]
function M.grad(outputs, inputs, grad_outputs, retain_graph, create_graph, options) end
