---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.Profile
local M

---Writes the first million ops to `path` as a Chrome trace, which Perfetto opens.
---```lua
---wick.profile(wick.tanh, wick.ones(3)):save "example.json"
---```
---@param path string
function M:save(path) end
