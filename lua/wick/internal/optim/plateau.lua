--- ReduceLROnPlateau: lowers the rates when a metric has stopped improving.

local check = require "wick.internal.check"
local fields = require "wick.internal.optim.fields"
local schedules = require "wick.internal.optim.schedule"
local wick = require "wick"

local factor = check.kind("a number from 0 to below 1", function(value)
  return check.amount.accepts(value) and value < 1
end, "number")

local params = {
  { "mode", fields.choice("min", "max"), default = "min" },
  { "factor", factor, default = 0.1 },
  { "patience", check.size, default = 10 },
  { "threshold", fields.number, default = 1e-4 },
  { "threshold_mode", fields.choice("rel", "abs"), default = "rel" },
  { "cooldown", check.size, default = 0 },
  { "min_lr", schedules.one_or_each(check.amount), default = 0 },
  { "eps", check.amount, default = 1e-8 },
}

---@param self wick.optim.Schedule
local function start(self)
  schedules.per_group(self, "min_lr", 1)
  self.best = self.mode == "min" and math.huge or -math.huge
  self.last_epoch, self.num_bad_epochs, self.cooldown_counter = 0, 0, 0
end

---@param self wick.optim.Schedule
---@param value number
---@return boolean
local function is_better(self, value)
  local margin = self.mode == "min" and -self.threshold or self.threshold
  local bar = self.threshold_mode == "rel" and self.best * (1 + margin) or self.best + margin
  return self.mode == "min" and value < bar or self.mode == "max" and value > bar
end

---@param self wick.optim.Schedule
local function reduce(self)
  for i, group in ipairs(self.optimizer.param_groups) do
    local rate = math.max(group.lr * self.factor, schedules.per_group(self, "min_lr", i))
    if group.lr - rate > self.eps then
      group.lr = rate
    end
  end
  self.num_bad_epochs, self.cooldown_counter = 0, self.cooldown
end

---@param self wick.optim.Schedule
---@param metric any
local function step(self, metric)
  local value = wick.is_tensor(metric) and metric:numel() == 1 and metric:item() or metric
  check.value("step", "the metric to watch", fields.number, value)
  self.last_epoch, self.num_bad_epochs = self.last_epoch + 1, self.num_bad_epochs + 1
  if is_better(self, value) then
    self.best, self.num_bad_epochs = value, 0
  end
  if self.cooldown_counter > 0 then
    self.num_bad_epochs, self.cooldown_counter = 0, self.cooldown_counter - 1
  elseif self.num_bad_epochs > self.patience then
    reduce(self)
  end
end

---@help wick.optim.lr_scheduler.ReduceLROnPlateau
--- Multiplies the rates by `factor`, down to `min_lr`, once the metric given to `step` has not
--- improved for more than `patience` steps; then waits `cooldown` steps. To improve is to pass the
--- best by `threshold`, in the direction of `mode`. A change below `eps` is not made.
--- > local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
--- > local schedule = wick.optim.lr_scheduler.ReduceLROnPlateau(optimizer, { factor = 0.5, patience = 1 })
--- > for i = 1, 5 do
--- >   rates[i] = optimizer.lr
--- >   schedule:step(3)
--- > end
--- > wick.tensor(rates)
return schedules.define {
  name = "ReduceLROnPlateau",
  params = params,
  saved = {
    { "best", fields.number },
    { "last_epoch", check.size },
    { "num_bad_epochs", check.size },
    { "cooldown_counter", check.size },
    table.unpack(params),
  },
  needs_metric = true,
  start = start,
  step = step,
}
