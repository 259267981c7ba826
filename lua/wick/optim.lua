--- Optimizers, with PyTorch's formulas and defaults.

local check = require "wick.internal.check"
local define = require "wick.internal.optim.fused"
local private = require("wick.core").private
local respell = require "wick.internal.respell"

---@help wick.optim
--- Optimizers, with the formulas and defaults of PyTorch's. Each takes a list of `parameters`, or
--- of groups: tables with `params` and options of their own.
--- > local model = nn.Sequential { nn.Linear(4, 8), nn.Linear(8, 3) }
--- > local optimizer = wick.optim.SGD({
--- >   { params = model[1]:parameters() },
--- >   { params = model[2]:parameters(), lr = 0.5 },
--- > }, { lr = 0.1 })
--- > optimizer.param_groups[2].lr
local optim = {
  LBFGS = require "wick.internal.optim.lbfgs",
  lr_scheduler = require "wick.optim.lr_scheduler",
}

local NO_BUFFERS, MOMENTUM_BUFFERS = {}, { "momentum_buffer" }

---@help wick.optim.SGD
--- Gradient descent: a step takes `lr` times its gradient from each of `parameters`. With
--- `momentum` it follows a running sum of the gradients instead, to which each adds `1 - dampening`
--- of itself; `nesterov` looks a step ahead. `weight_decay` times the parameter is added to the
--- gradient, and `maximize` climbs.
--- > local x = wick.tensor({ 1, -2 }, { requires_grad = true })
--- > local optimizer = wick.optim.SGD({ x }, { lr = 0.1, momentum = 0.9 })
--- > x:square():sum():backward()
--- > optimizer:step()
--- > x:detach()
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
end, "number[]")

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

---@help wick.optim.Adam
--- Moves each element of `parameters` by about `lr`: along a running mean of its gradient, over the
--- root of a running mean of its square plus `eps`. `betas` are the decays of those means, and
--- `amsgrad` keeps the largest of the second. `weight_decay` times the parameter is added to the
--- gradient, and `maximize` climbs.
--- > local x = wick.tensor({ 1, -2 }, { requires_grad = true })
--- > local optimizer = wick.optim.Adam({ x }, { lr = 0.1 })
--- > x:square():sum():backward()
--- > optimizer:step()
--- > x:detach()
optim.Adam = define(adam("Adam", 0, false))

---@help wick.optim.AdamW
--- `Adam`, but each step shrinks the `parameters` themselves by `lr * weight_decay`, apart from
--- their gradients.
--- > local x = wick.tensor({ 1, -2 }, { requires_grad = true })
--- > local optimizer = wick.optim.AdamW({ x }, { lr = 0.1, weight_decay = 0.5 })
--- > x:square():sum():backward()
--- > optimizer:step()
--- > x:detach()
optim.AdamW = define(adam("AdamW", 1e-2, true))

local RMSPROP_BUFFERS = {
  plain = { { "square_avg" }, { "square_avg", "momentum_buffer" } },
  centered = { { "square_avg", "grad_avg" }, { "square_avg", "momentum_buffer", "grad_avg" } },
}

---@help wick.optim.RMSprop
--- Moves `parameters` by `lr` times the gradient, over the root of a running mean of its square
--- plus `eps`. `alpha` is the decay of that mean, and `centered` uses the variance instead.
--- `momentum`, `weight_decay` and `maximize` are as in `SGD`.
--- > local x = wick.tensor({ 1, -2 }, { requires_grad = true })
--- > local optimizer = wick.optim.RMSprop({ x }, { lr = 0.01 })
--- > x:square():sum():backward()
--- > optimizer:step()
--- > x:detach()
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

return respell(optim, "optim") --[[@as wick.optim]]
