---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.nn.ModuleList
local M

---Adds `layer` at the end, and returns the list.
---```lua
---local nn = wick.nn
---print(nn.Sequential { nn.Linear(4, 2) }:append(nn.ReLU()))
-----> Sequential()
----->   0: Linear(4, 2)
----->   1: ReLU()
---```
---@param layer wick.nn.Module|function
---@return self
function M:append(layer) end
