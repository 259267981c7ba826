--- Optimizers, with PyTorch's formulas and defaults.

local check = require "wick.internal.check"
local define = require "wick.internal.optim.fused"
local private = require("wick.core").private
local respell = require "wick.internal.respell"

---@class wick.optim
local optim = {
  LBFGS = require "wick.internal.optim.lbfgs",
  lr_scheduler = require "wick.optim.lr_scheduler",
}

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
  settle = function(where, o)
    if o.nesterov and (o.momentum == 0 or o.dampening ~= 0) then
      check.fail(where, "nesterov needs a momentum, and no dampening")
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

---@param name string
---@param weight_decay number By default.
---@param decouples_decay boolean The decay shrinks the parameter, and is no part of the gradient.
---@return wick.internal.FusedAlgorithm
local function adam(name, weight_decay, decouples_decay)
  return {
    name = name,
    options = {
      { "lr", check.amount, default = 1e-3 },
      { "betas", betas, default = { 0.9, 0.999 } },
      { "eps", check.amount, default = 1e-8 },
      { "weight_decay", check.amount, default = weight_decay },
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
        o.eps,
        o.amsgrad,
        decouples_decay
      )
    end,
  }
end

optim.Adam = define(adam("Adam", 0, false))
optim.AdamW = define(adam("AdamW", 1e-2, true))

local RMSPROP_BUFFERS = {
  plain = { { "square_avg" }, { "square_avg", "momentum_buffer" } },
  centered = { { "square_avg", "grad_avg" }, { "square_avg", "momentum_buffer", "grad_avg" } },
}

optim.RMSprop = define {
  name = "RMSprop",
  options = {
    { "lr", check.amount, default = 1e-2 },
    { "alpha", check.amount, default = 0.99 },
    { "eps", check.amount, default = 1e-8 },
    { "weight_decay", check.amount, default = 0 },
    { "momentum", check.amount, default = 0 },
    { "centered", check.boolean, default = false },
    { "maximize", check.boolean, default = false },
  },
  buffers = function(o)
    return RMSPROP_BUFFERS[o.centered and "centered" or "plain"][o.momentum == 0 and 1 or 2]
  end,
  update = function(o, tensors, grad, steps, lr)
    private.rmsprop_update(
      tensors,
      grad,
      steps,
      lr,
      o.weight_decay,
      o.maximize,
      o.alpha,
      o.eps,
      o.momentum,
      o.centered
    )
  end,
}

return respell(optim, "optim")
