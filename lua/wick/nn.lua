--- Neural networks: modules, parameters and layers.

local check = require "wick.internal.check"
local members = require "wick.internal.members"
local respell = require "wick.internal.respell"

---@class wick.nn
---@field [string] wick.nn.Module The classes of the layers.
local nn = {
  functional = require "wick.nn.functional",
  init = require "wick.nn.init",
  utils = require "wick.nn.utils",
  Module = require "wick.internal.module",
}

for _, family in ipairs {
  "activations",
  "attention",
  "basic",
  "containers",
  "convolutions",
  "losses",
  "norms",
  "pools",
  "recurrent",
  "shapes",
  "transformers",
} do
  for name, class in pairs(require("wick.internal.layers." .. family)) do
    nn[name] = class
  end
end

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

return respell(nn, "nn")
