--- Neural networks: modules, parameters and layers.

local check = require "wick.internal.check"
local layers = require "wick.internal.layers"
local members = require "wick.internal.members"

---@class wick.nn
local nn = {
  functional = require "wick.nn.functional",
  init = require "wick.nn.init",
  utils = require "wick.nn.utils",
  Module = require "wick.internal.module",
  Sequential = layers.Sequential,
  Linear = layers.Linear,
  Dropout = layers.Dropout,
  Flatten = layers.Flatten,
  ReLU = layers.ReLU,
  Tanh = layers.Tanh,
  Sigmoid = layers.Sigmoid,
  Softmax = layers.Softmax,
}

--- A leaf on the same storage that registers itself with the module that holds it.
---@param data wick.Tensor
---@param ... any `requires_grad`, by default true.
---@return wick.Tensor
function nn.Parameter(data, ...)
  check.value("Parameter", "data", check.tensor, data)
  local args =
    check.arguments("Parameter", { { "requires_grad", check.boolean, default = true } }, ...)
  return members.new_parameter(data, args.requires_grad)
end

return nn
