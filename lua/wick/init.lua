--- wick: tensors, automatic differentiation and neural networks.

local core = require "wick.core"
local grad_mode = require "wick.internal.grad_mode"

---@class wick
---@field [string] any The functions of the engine, and the submodules.
local wick = {}

for name, fn in pairs(core.wick) do
  wick[name] = fn
end
wick._VERSION = "wick " .. core.version
wick.no_grad = grad_mode.no_grad
wick.enable_grad = grad_mode.enable_grad

-- Errors skip the frames of files in this folder, and so name the user's own line.
local folder = debug.getinfo(1, "S").source:gsub("init%.lua$", "")

---@param module string One that is a function.
---@return function
local function loaded_on_use(module)
  return function(...)
    return require(module)(...)
  end
end

core.private.adopt(
  folder,
  loaded_on_use "wick.internal.format",
  loaded_on_use "wick.internal.einops"
)

--- What loads on first use, and from where.
local lazy = {
  autograd = "wick.autograd",
  data = "wick.data",
  linalg = "wick.linalg",
  load = "wick.internal.load",
  nn = "wick.nn",
  optim = "wick.optim",
  progress = "wick.progress",
}

return setmetatable(wick, {
  __index = function(_, name)
    if lazy[name] then
      wick[name] = require(lazy[name])
      return wick[name]
    elseif core.respellings[name] then
      core.private.raise(core.respellings[name])
    end
  end,
})
