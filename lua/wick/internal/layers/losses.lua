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

  ---@param input wick.Tensor
  ---@param target wick.Tensor|integer|table
  ---@return wick.Tensor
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
  ---@help wick.nn.MSELoss
  --- `F.mse_loss` as a module: the squared error, combined by `reduction`.
  --- > nn.MSELoss()(wick.tensor { 1, 2 }, wick.tensor { 1, 5 })
  MSELoss = { F.mse_loss, REDUCTION },
  ---@help wick.nn.L1Loss
  --- `F.l1_loss` as a module: the absolute error, combined by `reduction`.
  --- > nn.L1Loss()(wick.tensor { 1, 2 }, wick.tensor { 1, 5 })
  L1Loss = { F.l1_loss, REDUCTION },
  ---@help wick.nn.HuberLoss
  --- `F.huber_loss` as a module: half the squared error up to `delta`, and a straight line beyond.
  --- > nn.HuberLoss { reduction = "none" }(wick.tensor { 0.5, 10 }, wick.zeros(2))
  HuberLoss = { F.huber_loss, REDUCTION, { "delta", check.amount, default = 1 } },
  ---@help wick.nn.SmoothL1Loss
  --- `F.smooth_l1_loss` as a module: the absolute error, rounded off within `beta` of 0.
  --- > nn.SmoothL1Loss { reduction = "none" }(wick.tensor { 0.5, 10 }, wick.zeros(2))
  SmoothL1Loss = { F.smooth_l1_loss, REDUCTION, { "beta", check.amount, default = 1 } },
  ---@help wick.nn.KLDivLoss
  --- `F.kl_div` as a module: the divergence of log-probabilities from the probabilities in the
  --- target, or with `log_target` from their logarithms.
  --- > nn.KLDivLoss "batchmean"(wick.tensor { { 0.5, 0.5 } }:log(), wick.tensor { { 0.9, 0.1 } })
  KLDivLoss = {
    F.kl_div,
    { "reduction", define.choice("mean", "batchmean", "sum", "none"), default = "mean" },
    { "log_target", check.boolean, default = false },
  },
  ---@help wick.nn.NLLLoss
  --- `F.nll_loss` as a module: minus the log-probability of each label. `weight` has a factor for
  --- each class, and the label `ignore_index` does not count.
  --- > nn.NLLLoss()(wick.tensor { { 0.2, 0.8 } }:log(), { 2 })
  NLLLoss = { F.nll_loss, WEIGHT, IGNORE_INDEX, REDUCTION },
  ---@help wick.nn.CrossEntropyLoss
  --- `F.cross_entropy` as a module: the loss of a classifier's raw scores, against labels from 1 or
  --- probabilities. `weight` has a factor for each class, the label `ignore_index` does not count,
  --- and `label_smoothing` spreads that share of each label over all classes.
  --- > nn.CrossEntropyLoss()(wick.tensor { { 2, 0, 0 }, { 0, 0, 3 } }, { 1, 3 })
  CrossEntropyLoss = {
    F.cross_entropy,
    WEIGHT,
    IGNORE_INDEX,
    REDUCTION,
    { "label_smoothing", define.probability, default = 0 },
  },
  ---@help wick.nn.BCELoss
  --- `F.binary_cross_entropy` as a module: the loss of probabilities of yes, against targets of 1
  --- or 0. `weight` scales the terms.
  --- > nn.BCELoss()(wick.tensor { 0.9, 0.2 }, wick.tensor { 1, 0 })
  BCELoss = { F.binary_cross_entropy, WEIGHT, REDUCTION },
  ---@help wick.nn.BCEWithLogitsLoss
  --- `BCELoss` of the sigmoid of raw scores, in one stable step. `pos_weight` scales the terms
  --- whose target is yes.
  --- > nn.BCEWithLogitsLoss()(wick.tensor { 2, -1 }, wick.tensor { 1, 0 })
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
