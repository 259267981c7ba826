--- Linear algebra: systems, decompositions and norms, on batches of matrices.

local core = require "wick.core"

---@help wick.linalg
--- Linear algebra in float32 and float64. The last two dimensions are a matrix, and any before them
--- are a batch, which broadcasts.
--- > wick.linalg.det(wick.stack { wick.eye(2), 2 * wick.eye(2) })
local linalg = {}

for name, fn in pairs(core.linalg) do
  linalg[name] = fn
end

return linalg --[[@as wick.linalg]]
