--- Schedules of learning rates, with PyTorch's formulas and defaults.

local check = require "wick.internal.check"
local fields = require "wick.internal.optim.fields"
local schedules = require "wick.internal.optim.schedule"

---@help wick.optim.lr_scheduler
--- Schedules of learning rates, with the formulas and defaults of PyTorch's. They count the steps
--- taken, from 0. To resume one, load its state dict, or give `last_epoch`.
--- > local optimizer = wick.optim.SGD({ wick.ones(1) }, { lr = 1 })
--- > local schedule = wick.optim.lr_scheduler.ExponentialLR(optimizer, { gamma = 0.9 })
--- > optimizer:step()
--- > schedule:step()
--- > optimizer.lr
local lr_scheduler = { ReduceLROnPlateau = require "wick.internal.optim.plateau" }

local STEPS = { "last_epoch", check.size }
local LAST_EPOCH = {
  "last_epoch",
  check.kind("an integer from -1 up", function(value)
    return check.integer.accepts(value) and value >= -1
  end, "integer"),
  default = -1,
}

--- A group's rate after `epoch` steps. Most formulas change the present rate, `lr`, so that
--- schedules combine with each other and with assignments; `base` is the initial one.
---@alias wick.internal.Formula
---| fun(self: wick.optim.Schedule, epoch: integer, lr: number, base: number, group: integer): number

---@param self wick.optim.Schedule
---@param formula wick.internal.Formula
---@param epoch integer
---@param is_fresh? boolean What other schedules did to the rates is forgotten.
local function go_to(self, formula, epoch, is_fresh)
  local groups, rates = self.optimizer.param_groups, {}
  for i, group in ipairs(groups) do
    local base = group.initial_lr or group.lr
    rates[i] = formula(self, epoch, is_fresh and base or group.lr, base, i)
  end
  for i, group in ipairs(groups) do
    group.initial_lr, group.lr = group.initial_lr or group.lr, rates[i]
  end
  self.last_epoch = epoch
end

--- Defines a schedule whose rates depend on the count of steps.
---@param name string
---@param params wick.internal.Param[]
---@param formula wick.internal.Formula
---@param is_callers? boolean The option is a function, which cannot be saved, and ignores `lr`.
local function define(name, params, formula, is_callers)
  local saved = is_callers and { STEPS } or { STEPS, table.unpack(params) }
  params[#params + 1] = LAST_EPOCH
  lr_scheduler[name] = schedules.define {
    name = name,
    params = params,
    saved = saved,
    start = function(self)
      local epoch = math.tointeger(self.last_epoch) + 1
      for i, group in ipairs(epoch > 0 and self.optimizer.param_groups or {}) do
        if not group.initial_lr then
          check.fail(
            name,
            "last_epoch needs an initial_lr in group %d; load the optimizer first",
            i
          )
        end
      end
      if epoch == 0 or is_callers then
        go_to(self, formula, epoch)
      end
      self.last_epoch = epoch
    end,
    step = function(self)
      go_to(self, formula, self.last_epoch + 1)
    end,
    restart = function(self)
      go_to(self, formula, 0, true)
    end,
  }
end

local GAMMA = { "gamma", check.amount, default = 0.1 }

---@help wick.optim.lr_scheduler.StepLR
--- Multiplies the rates of `optimizer` by `gamma` every `step_size` steps.
--- > local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
--- > local schedule = wick.optim.lr_scheduler.StepLR(optimizer, { step_size = 2, gamma = 0.5 })
--- > for i = 1, 5 do
--- >   rates[i] = optimizer.lr
--- >   schedule:step()
--- > end
--- > wick.tensor(rates)
define("StepLR", { { "step_size", check.count }, GAMMA }, function(self, epoch, lr)
  return epoch > 0 and epoch % self.step_size == 0 and lr * self.gamma or lr
end)

local milestones = fields.list_of("a list of integers from 0 up", check.size)
milestones.has_any_length = true

---@help wick.optim.lr_scheduler.MultiStepLR
--- Multiplies the rates of `optimizer` by `gamma` whenever the count of steps reaches one of the
--- `milestones`.
--- > local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
--- > local schedule = wick.optim.lr_scheduler.MultiStepLR(optimizer, { 1, 4 }, { gamma = 0.5 })
--- > for i = 1, 5 do
--- >   rates[i] = optimizer.lr
--- >   schedule:step()
--- > end
--- > wick.tensor(rates)
define("MultiStepLR", { { "milestones", milestones }, GAMMA }, function(self, epoch, lr)
  for _, milestone in ipairs(self.milestones) do
    lr = milestone == epoch and lr * self.gamma or lr
  end
  return lr
end)

---@help wick.optim.lr_scheduler.ExponentialLR
--- Multiplies the rates of `optimizer` by `gamma` at every step.
--- > local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
--- > local schedule = wick.optim.lr_scheduler.ExponentialLR(optimizer, 0.5)
--- > for i = 1, 5 do
--- >   rates[i] = optimizer.lr
--- >   schedule:step()
--- > end
--- > wick.tensor(rates)
define("ExponentialLR", { { "gamma", check.amount } }, function(self, epoch, lr)
  return epoch > 0 and lr * self.gamma or lr
end)

---@help wick.optim.lr_scheduler.CosineAnnealingLR
--- Lowers the rates of `optimizer` to `eta_min` along half a cosine, over `T_max` steps.
--- > local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
--- > local schedule = wick.optim.lr_scheduler.CosineAnnealingLR(optimizer, { T_max = 4, eta_min = 0.1 })
--- > for i = 1, 5 do
--- >   rates[i] = optimizer.lr
--- >   schedule:step()
--- > end
--- > wick.tensor(rates)
define("CosineAnnealingLR", {
  { "T_max", check.count },
  { "eta_min", check.amount, default = 0 },
}, function(self, epoch, lr, base)
  local function height(steps)
    return (1 + math.cos(math.pi * steps / self.T_max)) / 2
  end
  if epoch == 0 then
    return lr
  elseif (epoch - 1) % (2 * self.T_max) == self.T_max then -- up from the bottom
    return lr + (base - self.eta_min) * height(epoch)
  end
  return self.eta_min + (lr - self.eta_min) * height(epoch) / height(epoch - 1)
end)

local first_factor = check.kind("a number above 0 and up to 1", function(value)
  return fields.share.accepts(value) and value > 0
end, "number")

---@help wick.optim.lr_scheduler.LinearLR
--- Scales the rates of `optimizer` by a factor that goes evenly from `start_factor` to `end_factor`
--- over `total_iters` steps: a warm-up.
--- > local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
--- > local schedule = wick.optim.lr_scheduler.LinearLR(optimizer, { start_factor = 0.25, total_iters = 3 })
--- > for i = 1, 5 do
--- >   rates[i] = optimizer.lr
--- >   schedule:step()
--- > end
--- > wick.tensor(rates)
define("LinearLR", {
  { "start_factor", first_factor, default = 1 / 3 },
  { "end_factor", fields.share, default = 1 },
  { "total_iters", check.size, default = 5 },
}, function(self, epoch, lr)
  local function factor(steps)
    local done = steps / self.total_iters
    return self.start_factor * (1 - done) + self.end_factor * done -- exact at both ends
  end
  if epoch == 0 then
    return lr * self.start_factor
  end
  return epoch > self.total_iters and lr or lr * factor(epoch) / factor(epoch - 1)
end)

---@help wick.optim.lr_scheduler.ConstantLR
--- Scales the rates of `optimizer` by `factor` for the first `total_iters` steps.
--- > local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
--- > local schedule = wick.optim.lr_scheduler.ConstantLR(optimizer, { factor = 0.5, total_iters = 2 })
--- > for i = 1, 5 do
--- >   rates[i] = optimizer.lr
--- >   schedule:step()
--- > end
--- > wick.tensor(rates)
define("ConstantLR", {
  { "factor", first_factor, default = 1 / 3 },
  { "total_iters", check.size, default = 5 },
}, function(self, epoch, lr)
  if epoch == 0 then
    return lr * self.factor
  end
  return epoch == self.total_iters and lr / self.factor or lr
end)

local lambda_params = { { "lr_lambda", schedules.one_or_each(check.callable) } }

---@help wick.optim.lr_scheduler.LambdaLR
--- Sets the rates of `optimizer` to the initial ones times `lr_lambda(steps)`. A list gives each
--- group a function of its own.
--- > local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
--- > local schedule = wick.optim.lr_scheduler.LambdaLR(optimizer, function(steps)
--- >   return 1 / (1 + steps)
--- > end)
--- > for i = 1, 5 do
--- >   rates[i] = optimizer.lr
--- >   schedule:step()
--- > end
--- > wick.tensor(rates)
define("LambdaLR", lambda_params, function(self, epoch, _, base, group)
  local factor = schedules.per_group(self, "lr_lambda", group)(epoch)
  check.value("LambdaLR", ("lr_lambda(%d)"):format(epoch), fields.number, factor)
  return base * factor
end, true)

--- Steps the schedule whose turn it is, or starts it at its milestone.
---@param self wick.optim.Schedule
---@param epoch integer
local function hand_over(self, epoch)
  local turn = 1
  while self.milestones[turn] and self.milestones[turn] <= epoch do
    turn = turn + 1
  end
  local current = self.schedulers[turn]
  current._rule[epoch == (self.milestones[turn - 1] or 0) and "restart" or "step"](current)
  self.last_epoch = epoch
end

---@param self wick.optim.Schedule
local function check_sequence(self)
  local where, parts = "SequentialLR", self.schedulers or {}
  if #self.milestones ~= #parts - 1 then
    local message = "needs a milestone between each two schedules, but has %d for %d"
    check.fail(where, message, #self.milestones, #parts)
  end
  for i, part in ipairs(parts) do
    if part.optimizer ~= self.optimizer then
      check.fail(where, "schedule %d belongs to another optimizer", i)
    elseif part._rule.needs_metric then
      check.fail(where, "schedule %d is a %s, which needs a metric", i, part._rule.name)
    end
  end
end

local counts = fields.list_of("a rising list of integers from 0 up", check.size)
local rising = check.kind(counts.wanted, function(list)
  local is_rising = counts.accepts(list)
  for i = 2, is_rising and #list or 0 do
    is_rising = is_rising and list[i - 1] <= list[i]
  end
  return is_rising
end, "integer[]")

local HAND_OVERS = { "milestones", rising, default = {} }

---@help wick.optim.lr_scheduler.SequentialLR
--- Follows each of `schedulers` in turn, and starts the next when the count of steps reaches one of
--- the `milestones`.
--- > local optimizer, rates = wick.optim.SGD({ wick.ones(1) }, { lr = 1 }), {}
--- > local schedule = wick.optim.lr_scheduler.SequentialLR(optimizer, {
--- >   wick.optim.lr_scheduler.LinearLR(optimizer, { start_factor = 0.5, total_iters = 2 }),
--- >   wick.optim.lr_scheduler.ExponentialLR(optimizer, 0.5),
--- > }, { 2 })
--- > for i = 1, 5 do
--- >   rates[i] = optimizer.lr
--- >   schedule:step()
--- > end
--- > wick.tensor(rates)
lr_scheduler.SequentialLR = schedules.define {
  name = "SequentialLR",
  params = { { "schedulers", fields.list_of("a list of schedules", schedules.kind) }, HAND_OVERS },
  saved = { STEPS, HAND_OVERS },
  start = function(self)
    check_sequence(self)
    hand_over(self, 0)
  end,
  step = function(self)
    hand_over(self, self.last_epoch + 1)
  end,
  restart = function(self)
    hand_over(self, 0)
  end,
}

return lr_scheduler --[[@as wick.optim.lr_scheduler]]
