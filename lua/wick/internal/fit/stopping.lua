--- Early stopping: follows the history, and keeps the weights of the best epoch.

local check = require "wick.internal.check"
local fields = require "wick.internal.optim.fields"

---@class wick.internal.Stopping
---@field model wick.nn.Module
---@field monitor string
---@field options { patience: number, min_delta: number, mode: string, restore_best: boolean }
---@field best number As a loss: lower is better.
---@field waited integer The epochs since the best.
---@field weights? wick.internal.Dict
local Stopping = {}
Stopping.__index = Stopping

local params = {
  { "patience", check.count },
  { "min_delta", check.amount, default = 0 },
  { "mode", fields.choice("min", "max"), optional = true },
  { "restore_best", check.boolean, default = true },
}

local MODES = { loss = "min", mae = "min", accuracy = "max" }
local NEVER = { patience = math.huge, min_delta = 0, mode = "min", restore_best = false }

---@param monitor string
---@return "min"|"max"|nil mode Nil for a metric of the user's own.
function Stopping.mode_of(monitor)
  return MODES[monitor:gsub("^val_", "")]
end

---@param model wick.nn.Module
---@param monitor string
---@param given? integer|table The patience, or that and the other options.
---@return wick.internal.Stopping
function Stopping.new(model, monitor, given)
  local options = given and check.arguments("fit: early_stopping", params, given) or NEVER
  options.mode = options.mode or Stopping.mode_of(monitor)
  if not options.mode then
    check.fail("fit", "early_stopping needs a mode, 'min' or 'max', to judge '%s'", monitor)
  end
  local stopping = { model = model, monitor = monitor, options = options }
  stopping.best, stopping.waited = math.huge, 0
  return setmetatable(stopping, Stopping)
end

---@param row wick.Epoch
---@return boolean is_best
function Stopping:observe(row)
  local value = row[self.monitor] * (self.options.mode == "min" and 1 or -1)
  local is_best = value < self.best - self.options.min_delta
  self.best, self.waited = is_best and value or self.best, is_best and 0 or self.waited + 1
  return is_best
end

function Stopping:keep_weights()
  if self.options.restore_best then
    self.weights = self.model:state_dict()
    for name, tensor in pairs(self.weights) do
      self.weights[name] = tensor:clone()
    end
  end
end

---@return boolean
function Stopping:is_due()
  return self.waited >= self.options.patience
end

function Stopping:restore_best()
  if self.weights then
    self.model:load_state_dict(self.weights)
  end
end

return Stopping
