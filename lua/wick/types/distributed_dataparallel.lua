---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.distributed.DataParallel
local M

---Calls `fn` with the further arguments, or without any gives a guard for a `<close>` variable. Meanwhile gradients add up on each rank, and the next `backward` outside sends them all at once.
---```lua
---local nn = wick.nn
---wick.distributed.init()
---local model = wick.distributed.DataParallel(nn.Linear(3, 1))
---model:no_sync(function()
---  model(wick.ones(4, 3)):mean():backward()
---end)
---model(wick.ones(4, 3)):mean():backward()
---print(model.module.bias.grad)
-----> tensor([2.], shape=[1], dtype=float32)
---```
---@param fn? function|table
---@param ... any
---@return any ...
---@overload fun(self: wick.distributed.DataParallel, ...: any): ...
function M:no_sync(fn, ...) end
