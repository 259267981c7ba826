---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.optim.Schedule
local M

---Moves on by one step, and sets the optimizer's rates. Call it after the optimizer's `step`, outside any compiled function. `metric` is for `ReduceLROnPlateau` alone.
---```lua
---local optimizer = wick.optim.SGD({ wick.ones(1) }, { lr = 1 })
---wick.optim.lr_scheduler.ExponentialLR(optimizer, 0.5):step()
---print(optimizer.lr)
-----> 0.5
---```
---@param metric? number|wick.Tensor
function M:step(metric) end

---A list of the present rate of each group.
---```lua
---local optimizer = wick.optim.SGD({ wick.ones(1) }, { lr = 1 })
---print(wick.optim.lr_scheduler.ConstantLR(optimizer, 0.25):get_last_lr()[1])
-----> 0.25
---```
---@return number[]
function M:get_last_lr() end

---The options, the counters and the rates, as a flat table of tensors that `wick.save` takes.
---```lua
---print(wick.optim.lr_scheduler.StepLR(wick.optim.SGD { wick.ones(1) }, 10):state_dict().step_size)
-----> tensor(10., shape=[], dtype=float64)
---```
---@return table<string, wick.Tensor>
function M:state_dict() end

---Carries on from a `dict` that `state_dict` gave, or changes nothing if it does not fit.
---```lua
---local schedule = wick.optim.lr_scheduler.StepLR(wick.optim.SGD { wick.ones(1) }, 10)
---local saved = schedule:state_dict()
---schedule:step()
---schedule:load_state_dict(saved)
---print(schedule.last_epoch)
-----> 0
---```
---@param dict table<string, wick.Tensor>
function M:load_state_dict(dict) end
