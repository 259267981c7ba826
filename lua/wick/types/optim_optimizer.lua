---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.optim.Optimizer
local M

---Updates each parameter that has a gradient. A `closure` is first called with recording on, to compute the gradients, and what it gives is returned.
---```lua
---local x = wick.tensor({ 1, -2 }, { requires_grad = true })
---local optimizer = wick.optim.SGD({ x }, { lr = 0.25 })
---x:square():sum():backward()
---optimizer:step()
---print(x:detach())
-----> tensor([ 0.5000, -1.0000], shape=[2], dtype=float32)
---```
---@param closure? fun(): any
---@return any loss
function M:step(closure) end

---@class wick.optim.Optimizer.zero_grad.Options
---@field set_to_none? boolean # By default `true`.

---Drops the gradients, to which `backward` would otherwise add; or with `set_to_none = false` fills them with zeros.
---```lua
---local x = wick.ones(2):requires_grad_()
---x:sum():backward()
---wick.optim.SGD({ x }):zero_grad { set_to_none = false }
---print(x.grad)
-----> tensor([0., 0.], shape=[2], dtype=float32)
---```
---@param set_to_none? boolean|wick.optim.Optimizer.zero_grad.Options # By default `true`.
function M:zero_grad(set_to_none) end

---Adds a `group`: a table with `params`, and the options that differ from the constructor's.
---```lua
---local nn = wick.nn
---local optimizer = wick.optim.SGD(nn.Linear(3, 2):parameters())
---optimizer:add_param_group { params = nn.Linear(2, 1):parameters(), lr = 0.5 }
---print(#optimizer.param_groups)
-----> 2
---```
---@param group table
function M:add_param_group(group) end

---A copy of the options and the state, as a flat table of tensors that `wick.save` takes.
---```lua
---local nn = wick.nn
---print(wick.optim.SGD(nn.Linear(3, 2):parameters(), { lr = 0.5 }):state_dict().lr)
-----> tensor(0.5000, shape=[], dtype=float64)
---```
---@return table<string, wick.Tensor>
function M:state_dict() end

---Takes the options and the state from a `dict` that `state_dict` gave, or changes nothing if it does not fit.
---```lua
---local nn = wick.nn
---local parameters = nn.Linear(3, 2):parameters()
---local optimizer = wick.optim.SGD(parameters)
---optimizer:load_state_dict(wick.optim.SGD(parameters, { lr = 0.5 }):state_dict())
---print(optimizer.lr)
-----> 0.5
---```
---@param dict table<string, wick.Tensor>
function M:load_state_dict(dict) end
