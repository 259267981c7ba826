--- The functions behind the layers, and the losses.

local core = require "wick.core"
local wick = require "wick"

---@help wick.nn.functional
--- The functions behind the layers, and the losses. It is usually called `F`.
--- > F.relu(F.linear(wick.ones(3), wick.eye(2, 3)))
local functional = {}

for name, fn in pairs(core.functional) do
  functional[name] = fn
end
for _, name in ipairs { "relu", "tanh", "sigmoid", "softmax", "log_softmax" } do
  functional[name] = wick[name]
end

return functional --[[@as wick.nn.functional]]
