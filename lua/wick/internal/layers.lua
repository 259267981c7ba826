--- The layers of wick.nn.

local F = require "wick.nn.functional"
local Module = require "wick.internal.module"
local check = require "wick.internal.check"
local members = require "wick.internal.members"
local settings = require "wick.internal.graph.settings"
local symbols = require "wick.internal.graph.symbols"
local tree = require "wick.internal.tree"
local wick = require "wick"

--- Runs its layers in turn. It is a list of them: `model[1]`, `#model`.
---@class wick.nn.Sequential: wick.nn.Module
local Sequential = Module:extend "Sequential"

local layer_kind = check.kind("a module or a function", function(value)
  return members.is_module(value) or type(value) == "function"
end)

---@param ... any A list of layers, or the layers themselves.
function Sequential:init(...)
  local first = ...
  local is_list = select("#", ...) == 1 and tree.is_container(first)
  local layers, count = is_list and first or { ... }, 0
  for key in pairs(layers) do
    if math.type(key) ~= "integer" or key < 1 then
      check.fail("Sequential", "needs a list of layers, but has the key '%s'", key)
    end
    count = math.max(count, key)
  end
  for i = 1, count do
    self:append(layers[i])
  end
end

---@param layer wick.nn.Module|function
---@return self
function Sequential:append(layer)
  if type(layer) == "table" and rawget(layer, "__index") == layer then
    check.fail(
      "Sequential",
      "layer %d is a class; call it to make a module, as in %s()",
      #self + 1,
      layer.__name
    )
  end
  check.value("Sequential", "layer " .. #self + 1, layer_kind, layer)
  self[#self + 1] = layer
  return self
end

---@param input any
---@return any
function Sequential:forward(input)
  for i = 1, #self do
    input = self[i](input)
  end
  return input
end

--- `input weight^T + bias`, with a weight of shape `[out_features, in_features]`.
---@class wick.nn.Linear: wick.nn.Module
---@field weight wick.Tensor
---@field bias wick.Tensor?
local Linear = Module:extend "Linear"

local linear_params = {
  { "in_features", check.size },
  { "out_features", check.size },
  { "bias", check.boolean, default = true },
  { "backend", check.string, optional = true },
  { "dtype", check.string, optional = true },
}

---@param ... any
function Linear:init(...)
  local args = check.arguments("Linear", linear_params, ...)
  self.in_features, self.out_features = args.in_features, args.out_features
  local bound = args.in_features > 0 and 1 / math.sqrt(args.in_features) or 0
  local function initial(shape)
    local options = { dtype = args.dtype, backend = args.backend }
    return members.new_parameter(wick.uniform(shape, -bound, bound, options), true)
  end
  self.weight = initial { args.out_features, args.in_features }
  if args.bias then
    self.bias = initial { args.out_features }
  end
end

---@param input wick.Tensor
---@return wick.Tensor
function Linear:forward(input)
  return F.linear(input, self.weight, self.bias)
end

---@return string
function Linear:extra_repr()
  return ("%d, %d%s"):format(
    self.in_features,
    self.out_features,
    self.bias and "" or ", bias=false"
  )
end

--- While `training`, zeroes each element with probability `p`, and scales the rest by `1 / (1 - p)`.
---@class wick.nn.Dropout: wick.nn.Module
---@field p number
local Dropout = Module:extend "Dropout"

local DROPOUT_SETTINGS = { training = true, p = true }

local probability = check.kind("a number from 0 to 1", function(value)
  return check.amount.accepts(value) and value <= 1
end)

---@param ... any `p`, by default 0.5.
function Dropout:init(...)
  self.p = check.arguments("Dropout", { { "p", probability, default = 0.5 } }, ...).p
  settings.declare(self, DROPOUT_SETTINGS)
end

--- As one node, so that a graph of placeholders follows `train()` and `eval()`.
Dropout.forward = symbols.whole("Dropout", function(self, input)
  return F.dropout(input, self.p, self.training)
end)

---@return string
function Dropout:extra_repr()
  return tostring(self.p)
end

--- A layer without parameters, whose settings are the further arguments of a function.
---@param name string
---@param fn function
---@param params wick.internal.Param[]
---@return wick.nn.Module
local function function_layer(name, fn, params)
  local class = Module:extend(name)

  function class:init(...)
    for key, value in pairs(check.arguments(name, params, ...)) do
      self[key] = value
    end
  end

  local function values_from(module, i)
    if params[i] then
      return module[params[i][1]], values_from(module, i + 1)
    end
  end

  function class:forward(input)
    return fn(input, values_from(self, 1))
  end

  function class:extra_repr()
    return table.concat({ values_from(self, 1) }, ", ")
  end

  return class
end

return {
  Sequential = Sequential,
  Linear = Linear,
  Dropout = Dropout,
  ReLU = function_layer("ReLU", F.relu, {}),
  Tanh = function_layer("Tanh", F.tanh, {}),
  Sigmoid = function_layer("Sigmoid", F.sigmoid, {}),
  Softmax = function_layer("Softmax", F.softmax, { { "dim", check.integer, default = -1 } }),
  Flatten = function_layer("Flatten", wick.flatten, {
    { "start_dim", check.integer, default = 2 },
    { "end_dim", check.integer, default = -1 },
  }),
}
