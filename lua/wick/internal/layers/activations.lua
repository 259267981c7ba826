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
  ---@help wick.nn.ReLU
  --- `F.relu` as a layer: negative elements become 0.
  --- > nn.ReLU()(wick.tensor { -2, 0, 1, 7 })
  ReLU = { F.relu },
  ---@help wick.nn.ReLU6
  --- `F.relu6` as a layer: holds its input between 0 and 6.
  --- > nn.ReLU6()(wick.tensor { -2, 0, 1, 7 })
  ReLU6 = { F.relu6 },
  ---@help wick.nn.LeakyReLU
  --- `F.leaky_relu` as a layer: multiplies negative elements by `negative_slope`.
  --- > nn.LeakyReLU(0.1)(wick.tensor { -2, 0, 1, 7 })
  LeakyReLU = { F.leaky_relu, { "negative_slope", define.number, default = 0.01 } },
  ---@help wick.nn.ELU
  --- `F.elu` as a layer: negative elements become `alpha * (exp(input) - 1)`.
  --- > nn.ELU()(wick.tensor { -2, 0, 1, 7 })
  ELU = { F.elu, { "alpha", define.number, default = 1 } },
  ---@help wick.nn.SELU
  --- `F.selu` as a layer: an `ELU` that is scaled to keep a mean of 0 and a variance of 1.
  --- > nn.SELU()(wick.tensor { -2, 0, 1, 7 })
  SELU = { F.selu },
  ---@help wick.nn.GELU
  --- `F.gelu` as a layer: a smooth `ReLU`, exact unless `approximate` is `"tanh"`.
  --- > nn.GELU()(wick.tensor { -2, 0, 1, 7 })
  GELU = { gelu, { "approximate", define.choice("none", "tanh"), default = "none" } },
  ---@help wick.nn.SiLU
  --- `F.silu` as a layer: `input * sigmoid(input)`.
  --- > nn.SiLU()(wick.tensor { -2, 0, 1, 7 })
  SiLU = { F.silu },
  ---@help wick.nn.Mish
  --- `F.mish` as a layer: `input * tanh(softplus(input))`.
  --- > nn.Mish()(wick.tensor { -2, 0, 1, 7 })
  Mish = { F.mish },
  ---@help wick.nn.Softplus
  --- `F.softplus` as a layer: `log(1 + exp(beta * input)) / beta`, which is straight above
  --- `threshold`.
  --- > nn.Softplus()(wick.tensor { -2, 0, 1, 7 })
  Softplus = {
    F.softplus,
    { "beta", define.number, default = 1 },
    { "threshold", define.number, default = 20 },
  },
  ---@help wick.nn.Softsign
  --- `F.softsign` as a layer: `input / (1 + abs(input))`.
  --- > nn.Softsign()(wick.tensor { -2, 0, 1, 7 })
  Softsign = { F.softsign },
  ---@help wick.nn.Tanh
  --- `F.tanh` as a layer: squeezes its input between -1 and 1.
  --- > nn.Tanh()(wick.tensor { -2, 0, 1, 7 })
  Tanh = { F.tanh },
  ---@help wick.nn.Sigmoid
  --- `F.sigmoid` as a layer: squeezes its input between 0 and 1.
  --- > nn.Sigmoid()(wick.tensor { -2, 0, 1, 7 })
  Sigmoid = { F.sigmoid },
  ---@help wick.nn.LogSigmoid
  --- `F.logsigmoid` as a layer: `log(sigmoid(input))`.
  --- > nn.LogSigmoid()(wick.tensor { -2, 0, 1, 7 })
  LogSigmoid = { F.logsigmoid },
  ---@help wick.nn.Hardswish
  --- `F.hardswish` as a layer: `input * relu6(input + 3) / 6`.
  --- > nn.Hardswish()(wick.tensor { -2, 0, 1, 7 })
  Hardswish = { F.hardswish },
  ---@help wick.nn.GLU
  --- `F.glu` as a layer: the first half of `dim` times the sigmoid of the second.
  --- > nn.GLU()(wick.tensor { -2, 0, 1, 7 })
  GLU = { F.glu, DIM },
  ---@help wick.nn.Softmax
  --- `F.softmax` as a layer: turns scores along `dim` into probabilities.
  --- > nn.Softmax()(wick.tensor { -2, 0, 1, 7 })
  Softmax = { F.softmax, DIM },
  ---@help wick.nn.LogSoftmax
  --- `F.log_softmax` as a layer: turns scores along `dim` into log-probabilities.
  --- > nn.LogSoftmax()(wick.tensor { -2, 0, 1, 7 })
  LogSoftmax = { F.log_softmax, DIM },
} do
  activations[name] = define.function_layer(name, row[1], table.move(row, 2, #row, 1, {}))
end

return activations
