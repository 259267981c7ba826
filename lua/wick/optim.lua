--- Optimizers, with PyTorch's formulas and defaults. Each updates a parameter in one fused pass.

local check = require "wick.internal.check"
local define = require "wick.internal.optimizer"
local private = require("wick.core").private

---@class wick.optim
local optim = {}

local NO_BUFFERS, MOMENTUM_BUFFERS = {}, { "momentum_buffer" }

optim.SGD = define {
  name = "SGD",
  options = {
    { "lr", check.amount, default = 1e-3 },
    { "momentum", check.amount, default = 0 },
    { "dampening", check.amount, default = 0 },
    { "weight_decay", check.amount, default = 0 },
    { "nesterov", check.boolean, default = false },
    { "maximize", check.boolean, default = false },
  },
  check = function(o)
    if o.nesterov and (o.momentum == 0 or o.dampening ~= 0) then
      check.fail("SGD", "nesterov needs a momentum, and no dampening")
    end
  end,
  buffers = function(o)
    return o.momentum == 0 and NO_BUFFERS or MOMENTUM_BUFFERS
  end,
  update = function(o, tensors, grad, steps, lr)
    private.sgd_update(
      tensors,
      grad,
      steps,
      lr,
      o.weight_decay,
      o.maximize,
      o.momentum,
      o.dampening,
      o.nesterov
    )
  end,
}

local ADAM_BUFFERS = { "exp_avg", "exp_avg_sq" }
local AMSGRAD_BUFFERS = { "exp_avg", "exp_avg_sq", "max_exp_avg_sq" }

local betas = check.kind("a list of two numbers in [0, 1)", function(value)
  local function is_beta(beta)
    return check.amount.accepts(beta) and beta < 1
  end
  return type(value) == "table" and #value == 2 and is_beta(value[1]) and is_beta(value[2])
end)

optim.Adam = define {
  name = "Adam",
  options = {
    { "lr", check.amount, default = 1e-3 },
    { "betas", betas, default = { 0.9, 0.999 } },
    { "eps", check.amount, default = 1e-8 },
    { "weight_decay", check.amount, default = 0 },
    { "amsgrad", check.boolean, default = false },
    { "maximize", check.boolean, default = false },
  },
  buffers = function(o)
    return o.amsgrad and AMSGRAD_BUFFERS or ADAM_BUFFERS
  end,
  update = function(o, tensors, grad, steps, lr)
    private.adam_update(
      tensors,
      grad,
      steps,
      lr,
      o.weight_decay,
      o.maximize,
      o.betas[1],
      o.betas[2],
      o.eps
    )
  end,
}

return optim
