---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.optim.lr_scheduler
local M

---@class wick.optim.lr_scheduler.ReduceLROnPlateau.Options
---@field mode? "min"|"max" # By default `"min"`.
---@field factor? number # By default `0.1`.
---@field patience? integer # By default `10`.
---@field threshold? number # By default `0.0001`.
---@field threshold_mode? "rel"|"abs" # By default `"rel"`.
---@field cooldown? integer # By default `0`.
---@field min_lr? number|table # By default `0`.
---@field eps? number # By default `1e-8`.

---Multiplies the rates by `factor`, down to `min_lr`, once the metric given to `step` has not improved for more than `patience` steps; then waits `cooldown` steps. To improve is to pass the best by `threshold`, in the direction of `mode`. A change below `eps` is not made.
---```lua
---local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
---local schedule = wick.optim.lr_scheduler.ReduceLROnPlateau(optimizer, { factor = 0.5, patience = 1 })
---for i = 1, 5 do
---  rates[i] = optimizer.lr
---  schedule:step(3)
---end
---print(wick.tensor(rates))
-----> tensor([1.0000, 1.0000, 1.0000, 0.5000, 0.5000], shape=[5], dtype=float32)
---```
---@param optimizer wick.optim.Optimizer
---@param mode? "min"|"max"|wick.optim.lr_scheduler.ReduceLROnPlateau.Options # By default `"min"`.
---@param factor? number|wick.optim.lr_scheduler.ReduceLROnPlateau.Options # By default `0.1`.
---@param patience? integer|wick.optim.lr_scheduler.ReduceLROnPlateau.Options # By default `10`.
---@param threshold? number|wick.optim.lr_scheduler.ReduceLROnPlateau.Options # By default `0.0001`.
---@param threshold_mode? "rel"|"abs"|wick.optim.lr_scheduler.ReduceLROnPlateau.Options # By default `"rel"`.
---@param cooldown? integer|wick.optim.lr_scheduler.ReduceLROnPlateau.Options # By default `0`.
---@param min_lr? number|table|wick.optim.lr_scheduler.ReduceLROnPlateau.Options # By default `0`.
---@param eps? number|wick.optim.lr_scheduler.ReduceLROnPlateau.Options # By default `1e-8`.
---@return wick.optim.Schedule
function M.ReduceLROnPlateau(optimizer, mode, factor, patience, threshold, threshold_mode, cooldown, min_lr, eps) end

---@class wick.optim.lr_scheduler.StepLR.Options
---@field step_size? integer
---@field gamma? number # By default `0.1`.
---@field last_epoch? integer # By default `-1`.

---Multiplies the rates of `optimizer` by `gamma` every `step_size` steps.
---```lua
---local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
---local schedule = wick.optim.lr_scheduler.StepLR(optimizer, { step_size = 2, gamma = 0.5 })
---for i = 1, 5 do
---  rates[i] = optimizer.lr
---  schedule:step()
---end
---print(wick.tensor(rates))
-----> tensor([1.0000, 1.0000, 0.5000, 0.5000, 0.2500], shape=[5], dtype=float32)
---```
---@param optimizer wick.optim.Optimizer
---@param step_size integer|wick.optim.lr_scheduler.StepLR.Options
---@param gamma? number|wick.optim.lr_scheduler.StepLR.Options # By default `0.1`.
---@param last_epoch? integer|wick.optim.lr_scheduler.StepLR.Options # By default `-1`.
---@return wick.optim.Schedule
function M.StepLR(optimizer, step_size, gamma, last_epoch) end

---@class wick.optim.lr_scheduler.MultiStepLR.Options
---@field milestones? integer[]
---@field gamma? number # By default `0.1`.
---@field last_epoch? integer # By default `-1`.

---Multiplies the rates of `optimizer` by `gamma` whenever the count of steps reaches one of the `milestones`.
---```lua
---local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
---local schedule = wick.optim.lr_scheduler.MultiStepLR(optimizer, { 1, 4 }, { gamma = 0.5 })
---for i = 1, 5 do
---  rates[i] = optimizer.lr
---  schedule:step()
---end
---print(wick.tensor(rates))
-----> tensor([1.0000, 0.5000, 0.5000, 0.5000, 0.2500], shape=[5], dtype=float32)
---```
---@param optimizer wick.optim.Optimizer
---@param milestones integer[]|wick.optim.lr_scheduler.MultiStepLR.Options
---@param gamma? number|wick.optim.lr_scheduler.MultiStepLR.Options # By default `0.1`.
---@param last_epoch? integer|wick.optim.lr_scheduler.MultiStepLR.Options # By default `-1`.
---@return wick.optim.Schedule
function M.MultiStepLR(optimizer, milestones, gamma, last_epoch) end

---@class wick.optim.lr_scheduler.ExponentialLR.Options
---@field gamma? number
---@field last_epoch? integer # By default `-1`.

---Multiplies the rates of `optimizer` by `gamma` at every step.
---```lua
---local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
---local schedule = wick.optim.lr_scheduler.ExponentialLR(optimizer, 0.5)
---for i = 1, 5 do
---  rates[i] = optimizer.lr
---  schedule:step()
---end
---print(wick.tensor(rates))
-----> tensor([1.0000, 0.5000, 0.2500, 0.1250, 0.0625], shape=[5], dtype=float32)
---```
---@param optimizer wick.optim.Optimizer
---@param gamma number|wick.optim.lr_scheduler.ExponentialLR.Options
---@param last_epoch? integer|wick.optim.lr_scheduler.ExponentialLR.Options # By default `-1`.
---@return wick.optim.Schedule
function M.ExponentialLR(optimizer, gamma, last_epoch) end

---@class wick.optim.lr_scheduler.CosineAnnealingLR.Options
---@field T_max? integer
---@field eta_min? number # By default `0`.
---@field last_epoch? integer # By default `-1`.

---Lowers the rates of `optimizer` to `eta_min` along half a cosine, over `T_max` steps.
---```lua
---local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
---local schedule = wick.optim.lr_scheduler.CosineAnnealingLR(optimizer, { T_max = 4, eta_min = 0.1 })
---for i = 1, 5 do
---  rates[i] = optimizer.lr
---  schedule:step()
---end
---print(wick.tensor(rates))
-----> tensor([1.0000, 0.8682, 0.5500, 0.2318, 0.1000], shape=[5], dtype=float32)
---```
---@param optimizer wick.optim.Optimizer
---@param T_max integer|wick.optim.lr_scheduler.CosineAnnealingLR.Options
---@param eta_min? number|wick.optim.lr_scheduler.CosineAnnealingLR.Options # By default `0`.
---@param last_epoch? integer|wick.optim.lr_scheduler.CosineAnnealingLR.Options # By default `-1`.
---@return wick.optim.Schedule
function M.CosineAnnealingLR(optimizer, T_max, eta_min, last_epoch) end

---@class wick.optim.lr_scheduler.LinearLR.Options
---@field start_factor? number # By default `0.3333`.
---@field end_factor? number # By default `1`.
---@field total_iters? integer # By default `5`.
---@field last_epoch? integer # By default `-1`.

---Scales the rates of `optimizer` by a factor that goes evenly from `start_factor` to `end_factor` over `total_iters` steps: a warm-up.
---```lua
---local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
---local schedule = wick.optim.lr_scheduler.LinearLR(optimizer, { start_factor = 0.25, total_iters = 3 })
---for i = 1, 5 do
---  rates[i] = optimizer.lr
---  schedule:step()
---end
---print(wick.tensor(rates))
-----> tensor([0.2500, 0.5000, 0.7500, 1.0000, 1.0000], shape=[5], dtype=float32)
---```
---@param optimizer wick.optim.Optimizer
---@param start_factor? number|wick.optim.lr_scheduler.LinearLR.Options # By default `0.3333`.
---@param end_factor? number|wick.optim.lr_scheduler.LinearLR.Options # By default `1`.
---@param total_iters? integer|wick.optim.lr_scheduler.LinearLR.Options # By default `5`.
---@param last_epoch? integer|wick.optim.lr_scheduler.LinearLR.Options # By default `-1`.
---@return wick.optim.Schedule
function M.LinearLR(optimizer, start_factor, end_factor, total_iters, last_epoch) end

---@class wick.optim.lr_scheduler.ConstantLR.Options
---@field factor? number # By default `0.3333`.
---@field total_iters? integer # By default `5`.
---@field last_epoch? integer # By default `-1`.

---Scales the rates of `optimizer` by `factor` for the first `total_iters` steps.
---```lua
---local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
---local schedule = wick.optim.lr_scheduler.ConstantLR(optimizer, { factor = 0.5, total_iters = 2 })
---for i = 1, 5 do
---  rates[i] = optimizer.lr
---  schedule:step()
---end
---print(wick.tensor(rates))
-----> tensor([0.5000, 0.5000, 1.0000, 1.0000, 1.0000], shape=[5], dtype=float32)
---```
---@param optimizer wick.optim.Optimizer
---@param factor? number|wick.optim.lr_scheduler.ConstantLR.Options # By default `0.3333`.
---@param total_iters? integer|wick.optim.lr_scheduler.ConstantLR.Options # By default `5`.
---@param last_epoch? integer|wick.optim.lr_scheduler.ConstantLR.Options # By default `-1`.
---@return wick.optim.Schedule
function M.ConstantLR(optimizer, factor, total_iters, last_epoch) end

---@class wick.optim.lr_scheduler.LambdaLR.Options
---@field lr_lambda? function|table
---@field last_epoch? integer # By default `-1`.

---Sets the rates of `optimizer` to the initial ones times `lr_lambda(steps)`. A list gives each group a function of its own.
---```lua
---local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
---local schedule = wick.optim.lr_scheduler.LambdaLR(optimizer, function(steps)
---  return 1 / (1 + steps)
---end)
---for i = 1, 5 do
---  rates[i] = optimizer.lr
---  schedule:step()
---end
---print(wick.tensor(rates))
-----> tensor([1.0000, 0.5000, 0.3333, 0.2500, 0.2000], shape=[5], dtype=float32)
---```
---@param optimizer wick.optim.Optimizer
---@param lr_lambda function|table|wick.optim.lr_scheduler.LambdaLR.Options
---@param last_epoch? integer|wick.optim.lr_scheduler.LambdaLR.Options # By default `-1`.
---@return wick.optim.Schedule
function M.LambdaLR(optimizer, lr_lambda, last_epoch) end

---@class wick.optim.lr_scheduler.SequentialLR.Options
---@field schedulers? wick.optim.Schedule[]
---@field milestones? integer[] # By default `{}`.

---Follows each of `schedulers` in turn, and starts the next when the count of steps reaches one of the `milestones`.
---```lua
---local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
---local schedule = wick.optim.lr_scheduler.SequentialLR(optimizer, {
---  wick.optim.lr_scheduler.LinearLR(optimizer, { start_factor = 0.5, total_iters = 2 }),
---  wick.optim.lr_scheduler.ExponentialLR(optimizer, 0.5),
---}, { 2 })
---for i = 1, 5 do
---  rates[i] = optimizer.lr
---  schedule:step()
---end
---print(wick.tensor(rates))
-----> tensor([0.5000, 0.7500, 1.0000, 0.5000, 0.2500], shape=[5], dtype=float32)
---```
---@param optimizer wick.optim.Optimizer
---@param schedulers wick.optim.Schedule[]|wick.optim.lr_scheduler.SequentialLR.Options
---@param milestones? integer[]|wick.optim.lr_scheduler.SequentialLR.Options # By default `{}`.
---@return wick.optim.Schedule
function M.SequentialLR(optimizer, schedulers, milestones) end
