--- Linear algebra: systems, decompositions and norms, on batches of matrices.

local core = require "wick.core"

---@class wick.linalg
---@field [string] function
local linalg = {}

for name, fn in pairs(core.linalg) do
  linalg[name] = fn
end

return linalg
