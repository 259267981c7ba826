---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.optim
local M

---@class wick.optim.LBFGS.Options
---@field lr? number # By default `1`.
---@field max_iter? integer # By default `20`.
---@field max_eval? integer
---@field tolerance_grad? number # By default `1e-7`.
---@field tolerance_change? number # By default `1e-9`.
---@field history_size? integer # By default `100`.
---@field line_search_fn? "strong_wolfe"

---A quasi-Newton method, for smooth losses without noise. Its `step` needs a closure that computes the gradients and returns the loss. One step makes up to `max_iter` iterations and `max_eval` calls, and ends early within the tolerances. It remembers `history_size` iterations, and `line_search_fn` chooses the length of each.
---```lua
---local x = wick.zeros(2):requires_grad_()
---local optimizer = wick.optim.LBFGS({ x }, { line_search_fn = "strong_wolfe" })
---optimizer:step(function()
---  optimizer:zero_grad()
---  local loss = (x - wick.tensor { 0.25, 3 }):square():sum()
---  loss:backward()
---  return loss
---end)
---print(x:detach())
-----> tensor([0.2500, 3.0000], shape=[2], dtype=float32)
---```
---@param parameters wick.Tensor[]|table[]
---@param lr? number|wick.optim.LBFGS.Options # By default `1`.
---@param max_iter? integer|wick.optim.LBFGS.Options # By default `20`.
---@param max_eval? integer|wick.optim.LBFGS.Options
---@param tolerance_grad? number|wick.optim.LBFGS.Options # By default `1e-7`.
---@param tolerance_change? number|wick.optim.LBFGS.Options # By default `1e-9`.
---@param history_size? integer|wick.optim.LBFGS.Options # By default `100`.
---@param line_search_fn? "strong_wolfe"|wick.optim.LBFGS.Options
---@return wick.optim.Optimizer
function M.LBFGS(parameters, lr, max_iter, max_eval, tolerance_grad, tolerance_change, history_size, line_search_fn) end

---@class wick.optim.SGD.Options
---@field lr? number # By default `0.001`.
---@field momentum? number # By default `0`.
---@field dampening? number # By default `0`.
---@field weight_decay? number # By default `0`.
---@field nesterov? boolean # By default `false`.
---@field maximize? boolean # By default `false`.

---Gradient descent: a step takes `lr` times its gradient from each of `parameters`. With `momentum` it follows a running sum of the gradients instead, to which each adds `1 - dampening` of itself; `nesterov` looks a step ahead. `weight_decay` times the parameter is added to the gradient, and `maximize` climbs.
---```lua
---local x = wick.tensor({ 1, -2 }, { requires_grad = true })
---local optimizer = wick.optim.SGD({ x }, { lr = 0.1, momentum = 0.9 })
---x:square():sum():backward()
---optimizer:step()
---print(x:detach())
-----> tensor([ 0.8000, -1.6000], shape=[2], dtype=float32)
---```
---@param parameters wick.Tensor[]|table[]
---@param lr? number|wick.optim.SGD.Options # By default `0.001`.
---@param momentum? number|wick.optim.SGD.Options # By default `0`.
---@param dampening? number|wick.optim.SGD.Options # By default `0`.
---@param weight_decay? number|wick.optim.SGD.Options # By default `0`.
---@param nesterov? boolean|wick.optim.SGD.Options # By default `false`.
---@param maximize? boolean|wick.optim.SGD.Options # By default `false`.
---@return wick.optim.Optimizer
function M.SGD(parameters, lr, momentum, dampening, weight_decay, nesterov, maximize) end

---@class wick.optim.Adam.Options
---@field lr? number # By default `0.001`.
---@field betas? number[] # By default `{ 0.9, 0.999 }`.
---@field eps? number # By default `1e-8`.
---@field weight_decay? number # By default `0`.
---@field amsgrad? boolean # By default `false`.
---@field maximize? boolean # By default `false`.

---Moves each element of `parameters` by about `lr`: along a running mean of its gradient, over the root of a running mean of its square plus `eps`. `betas` are the decays of those means, and `amsgrad` keeps the largest of the second. `weight_decay` times the parameter is added to the gradient, and `maximize` climbs.
---```lua
---local x = wick.tensor({ 1, -2 }, { requires_grad = true })
---local optimizer = wick.optim.Adam({ x }, { lr = 0.1 })
---x:square():sum():backward()
---optimizer:step()
---print(x:detach())
-----> tensor([ 0.9000, -1.9000], shape=[2], dtype=float32)
---```
---@param parameters wick.Tensor[]|table[]
---@param lr? number|wick.optim.Adam.Options # By default `0.001`.
---@param betas? number[]|wick.optim.Adam.Options # By default `{ 0.9, 0.999 }`.
---@param eps? number|wick.optim.Adam.Options # By default `1e-8`.
---@param weight_decay? number|wick.optim.Adam.Options # By default `0`.
---@param amsgrad? boolean|wick.optim.Adam.Options # By default `false`.
---@param maximize? boolean|wick.optim.Adam.Options # By default `false`.
---@return wick.optim.Optimizer
function M.Adam(parameters, lr, betas, eps, weight_decay, amsgrad, maximize) end

---@class wick.optim.AdamW.Options
---@field lr? number # By default `0.001`.
---@field betas? number[] # By default `{ 0.9, 0.999 }`.
---@field eps? number # By default `1e-8`.
---@field weight_decay? number # By default `0.01`.
---@field amsgrad? boolean # By default `false`.
---@field maximize? boolean # By default `false`.

---`Adam`, but each step shrinks the `parameters` themselves by `lr * weight_decay`, apart from their gradients.
---```lua
---local x = wick.tensor({ 1, -2 }, { requires_grad = true })
---local optimizer = wick.optim.AdamW({ x }, { lr = 0.1, weight_decay = 0.5 })
---x:square():sum():backward()
---optimizer:step()
---print(x:detach())
-----> tensor([ 0.8500, -1.8000], shape=[2], dtype=float32)
---```
---@param parameters wick.Tensor[]|table[]
---@param lr? number|wick.optim.AdamW.Options # By default `0.001`.
---@param betas? number[]|wick.optim.AdamW.Options # By default `{ 0.9, 0.999 }`.
---@param eps? number|wick.optim.AdamW.Options # By default `1e-8`.
---@param weight_decay? number|wick.optim.AdamW.Options # By default `0.01`.
---@param amsgrad? boolean|wick.optim.AdamW.Options # By default `false`.
---@param maximize? boolean|wick.optim.AdamW.Options # By default `false`.
---@return wick.optim.Optimizer
function M.AdamW(parameters, lr, betas, eps, weight_decay, amsgrad, maximize) end

---@class wick.optim.RMSprop.Options
---@field lr? number # By default `0.01`.
---@field alpha? number # By default `0.99`.
---@field eps? number # By default `1e-8`.
---@field weight_decay? number # By default `0`.
---@field momentum? number # By default `0`.
---@field centered? boolean # By default `false`.
---@field maximize? boolean # By default `false`.

---Moves `parameters` by `lr` times the gradient, over the root of a running mean of its square plus `eps`. `alpha` is the decay of that mean, and `centered` uses the variance instead. `momentum`, `weight_decay` and `maximize` are as in `SGD`.
---```lua
---local x = wick.tensor({ 1, -2 }, { requires_grad = true })
---local optimizer = wick.optim.RMSprop({ x }, { lr = 0.01 })
---x:square():sum():backward()
---optimizer:step()
---print(x:detach())
-----> tensor([ 0.9000, -1.9000], shape=[2], dtype=float32)
---```
---@param parameters wick.Tensor[]|table[]
---@param lr? number|wick.optim.RMSprop.Options # By default `0.01`.
---@param alpha? number|wick.optim.RMSprop.Options # By default `0.99`.
---@param eps? number|wick.optim.RMSprop.Options # By default `1e-8`.
---@param weight_decay? number|wick.optim.RMSprop.Options # By default `0`.
---@param momentum? number|wick.optim.RMSprop.Options # By default `0`.
---@param centered? boolean|wick.optim.RMSprop.Options # By default `false`.
---@param maximize? boolean|wick.optim.RMSprop.Options # By default `false`.
---@return wick.optim.Optimizer
function M.RMSprop(parameters, lr, alpha, eps, weight_decay, momentum, centered, maximize) end

---Schedules of learning rates, with the formulas and defaults of PyTorch's. They count the steps taken, from 0. To resume one, load its state dict, or give `last_epoch`.
---```lua
---local optimizer = wick.optim.SGD({ wick.ones(1) }, { lr = 1 })
---local schedule = wick.optim.lr_scheduler.ExponentialLR(optimizer, { gamma = 0.9 })
---optimizer:step()
---schedule:step()
---print(optimizer.lr)
-----> 0.9
---```
---@type wick.optim.lr_scheduler
M.lr_scheduler = nil
