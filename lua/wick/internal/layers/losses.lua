--- The losses as modules, which are called with an input and a target.

local F = require "wick.nn.functional"
local check = require "wick.internal.check"
local define = require "wick.internal.layers.define"

local REDUCTION = { "reduction", define.choice("mean", "sum", "none"), default = "mean" }
local WEIGHT = { "weight", check.tensor, optional = true, is_setting = false }
local IGNORE_INDEX = { "ignore_index", check.integer, optional = true }

--- The function gets each argument by name. Those that are tensors are buffers.
---@param name string
---@param fn function
---@param params wick.internal.LayerParam[]
---@return wick.nn.Module
local function loss_class(name, fn, params)
  local class = define.layer(name, params, function(self, args)
    for _, param in ipairs(params) do
      if param[2] == check.tensor then
        self:register_buffer(param[1], args[param[1]])
      end
    end
  end)

  function class:forward(input, target)
    local options = {}
    for _, param in ipairs(params) do
      options[param[1]] = self[param[1]]
    end
    return fn(input, target, options)
  end

  return class
end

local losses = {}

for name, row in pairs {
  MSELoss = { F.mse_loss, REDUCTION },
  L1Loss = { F.l1_loss, REDUCTION },
  HuberLoss = { F.huber_loss, REDUCTION, { "delta", check.amount, default = 1 } },
  SmoothL1Loss = { F.smooth_l1_loss, REDUCTION, { "beta", check.amount, default = 1 } },
  KLDivLoss = {
    F.kl_div,
    { "reduction", define.choice("mean", "batchmean", "sum", "none"), default = "mean" },
    { "log_target", check.boolean, default = false },
  },
  NLLLoss = { F.nll_loss, WEIGHT, IGNORE_INDEX, REDUCTION },
  CrossEntropyLoss = {
    F.cross_entropy,
    WEIGHT,
    IGNORE_INDEX,
    REDUCTION,
    { "label_smoothing", define.probability, default = 0 },
  },
  BCELoss = { F.binary_cross_entropy, WEIGHT, REDUCTION },
  BCEWithLogitsLoss = {
    F.binary_cross_entropy_with_logits,
    WEIGHT,
    REDUCTION,
    { "pos_weight", check.tensor, optional = true, is_setting = false },
  },
} do
  losses[name] = loss_class(name, row[1], table.move(row, 2, #row, 1, {}))
end

return losses
