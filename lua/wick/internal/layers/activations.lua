--- The activations as layers.

local F = require "wick.nn.functional"
local check = require "wick.internal.check"
local define = require "wick.internal.layers.define"

local DIM = { "dim", check.integer, default = -1, always_shows = true }

---@param input wick.Tensor
---@param approximate string
---@return wick.Tensor
local function gelu(input, approximate)
  return F.gelu(input, { approximate = approximate })
end

local activations = {}

for name, row in pairs {
  ReLU = { F.relu },
  ReLU6 = { F.relu6 },
  LeakyReLU = { F.leaky_relu, { "negative_slope", define.number, default = 0.01 } },
  ELU = { F.elu, { "alpha", define.number, default = 1 } },
  SELU = { F.selu },
  GELU = { gelu, { "approximate", define.choice("none", "tanh"), default = "none" } },
  SiLU = { F.silu },
  Mish = { F.mish },
  Softplus = {
    F.softplus,
    { "beta", define.number, default = 1 },
    { "threshold", define.number, default = 20 },
  },
  Softsign = { F.softsign },
  Tanh = { F.tanh },
  Sigmoid = { F.sigmoid },
  LogSigmoid = { F.logsigmoid },
  Hardswish = { F.hardswish },
  GLU = { F.glu, DIM },
  Softmax = { F.softmax, DIM },
  LogSoftmax = { F.log_softmax, DIM },
} do
  activations[name] = define.function_layer(name, row[1], table.move(row, 2, #row, 1, {}))
end

return activations
