---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.nn.utils
local M

---@class wick.nn.utils.clip_grad_norm_.Options
---@field max_norm? number
---@field norm_type? number # By default `2`.
---@field error_if_nonfinite? boolean # By default `false`.

---Scales the gradients of `parameters` down together, if their norm of order `norm_type` as one vector is above `max_norm`. It gives that norm as it was. `error_if_nonfinite` reads the norm, and so cannot be compiled.
---```lua
---local nn = wick.nn
---local x = wick.zeros(2):requires_grad_()
---x.grad = wick.tensor { 3, 4 }
---nn.utils.clip_grad_norm_({ x }, 1)
---print(x.grad)
-----> tensor([0.6000, 0.8000], shape=[2], dtype=float32)
---```
---@param parameters wick.Tensor|wick.Tensor[]
---@param max_norm number|wick.nn.utils.clip_grad_norm_.Options
---@param norm_type? number|wick.nn.utils.clip_grad_norm_.Options # By default `2`.
---@param error_if_nonfinite? boolean|wick.nn.utils.clip_grad_norm_.Options # By default `false`.
---@return wick.Tensor norm
function M.clip_grad_norm_(parameters, max_norm, norm_type, error_if_nonfinite) end

---@class wick.nn.utils.clip_grad_value_.Options
---@field clip_value? number

---Clamps each element of the gradients of `parameters` to `[-clip_value, clip_value]`.
---```lua
---local nn = wick.nn
---local x = wick.zeros(2):requires_grad_()
---x.grad = wick.tensor { 0.5, -4 }
---nn.utils.clip_grad_value_({ x }, 1)
---print(x.grad)
-----> tensor([ 0.5000, -1.0000], shape=[2], dtype=float32)
---```
---@param parameters wick.Tensor|wick.Tensor[]
---@param clip_value number|wick.nn.utils.clip_grad_value_.Options
function M.clip_grad_value_(parameters, clip_value) end
