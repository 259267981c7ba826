--- Neural networks: modules, parameters and layers.

local check = require "wick.internal.check"
local members = require "wick.internal.members"
local respell = require "wick.internal.respell"

---@help wick.nn
--- Neural networks: modules, parameters and layers, with the arguments, weight layouts and initial
--- values of PyTorch's. Call a class to build a layer, and the layer to run it. One with tensors
--- makes them in its `dtype`, on its `backend`.
--- > local model = nn.Sequential { nn.Linear(4, 8), nn.ReLU(), nn.Linear(8, 3) }
--- > table.unpack(model(wick.randn(32, 4)).shape)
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

---@help wick.nn.Parameter
--- A leaf on the storage of `data`, which is trained and saved with the module that holds it in a
--- field.
--- > local model = nn.Module()
--- > model.scale = nn.Parameter(wick.ones(2))
--- > model:state_dict().scale
---@param data wick.Tensor
---@param ... any
---@return wick.Tensor
function nn.Parameter(data, ...)
  check.value("Parameter", "data", check.tensor, data)
  local args =
    check.arguments("Parameter", { { "requires_grad", check.boolean, default = true } }, ...)
  return members.new_parameter(data, args.requires_grad)
end

return respell(nn, "nn") --[[@as wick.nn]]
