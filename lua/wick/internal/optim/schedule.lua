--- What all schedules of learning rates share: stepping, and saving their state.

local check = require "wick.internal.check"
local fields = require "wick.internal.optim.fields"
local optimizers = require "wick.internal.optim.optimizer"
local state = require "wick.internal.state"
local tracing = require "wick.internal.graph.tracing"

---@class wick.internal.ScheduleRule
---@field name string
---@field params wick.internal.Param[] The constructor's arguments after the optimizer.
---@field saved wick.internal.Param[] The fields that a state dict holds.
---@field start fun(schedule: wick.optim.Schedule)
---@field step fun(schedule: wick.optim.Schedule, metric: any)
---@field restart? fun(schedule: wick.optim.Schedule) Goes back to step 0 and the initial rates.
---@field needs_metric? boolean

---@help wick.optim.Schedule
--- What the functions of `lr_scheduler` give. Its constructor's arguments are fields too.
--- > local schedule = wick.optim.lr_scheduler.StepLR(wick.optim.SGD { wick.ones(1) }, 10)
--- > schedule.step_size, schedule.last_epoch
---@class wick.optim.Schedule
---@field optimizer wick.optim.Optimizer The one whose rates it sets.
---@field last_epoch integer The steps so far.
---@field schedulers? wick.optim.Schedule[] Those that it is made of.
---@field _rule wick.internal.ScheduleRule
---@field [string] any

---@class wick.internal.ScheduleMethods: wick.optim.Schedule
local Schedule = { __name = "wick.schedule" }
Schedule.__index = Schedule

---@return string
function Schedule:__tostring()
  return ("%s(%s)"):format(self._rule.name, fields.text(self._rule.params, self))
end

local schedules = {}

schedules.kind = check.kind("a schedule", function(value)
  return getmetatable(value) == Schedule
end, "wick.optim.Schedule")

---@param where string
---@param schedule any
local function check_self(where, schedule)
  if getmetatable(schedule) ~= Schedule then
    check.fail(where, "a method is called with a colon, as in scheduler:%s()", where)
  end
end

---@help wick.optim.Schedule:step
--- Moves on by one step, and sets the optimizer's rates. Call it after the optimizer's `step`,
--- outside any compiled function. `metric` is for `ReduceLROnPlateau` alone.
--- > local optimizer = wick.optim.SGD({ wick.ones(1) }, { lr = 1 })
--- > wick.optim.lr_scheduler.ExponentialLR(optimizer, 0.5):step()
--- > optimizer.lr
---@param metric? number|wick.Tensor
function Schedule:step(metric)
  check_self("step", self)
  if tracing.current then
    local message = "a schedule cannot step under compile, where it would do so only once; "
      .. "step it after the call, and the next call follows the new rate"
    check.fail("step", message)
  elseif metric ~= nil and not self._rule.needs_metric then
    check.fail("step", "%s takes no argument", self._rule.name)
  end
  self._rule.step(self, metric)
end

---@help wick.optim.Schedule:get_last_lr
--- A list of the present rate of each group.
--- > local optimizer = wick.optim.SGD({ wick.ones(1) }, { lr = 1 })
--- > wick.optim.lr_scheduler.ConstantLR(optimizer, 0.25):get_last_lr()[1]
---@return number[]
function Schedule:get_last_lr()
  check_self("get_last_lr", self)
  local rates = {}
  for i, group in ipairs(self.optimizer.param_groups) do
    rates[i] = group.lr
  end
  return rates
end

--- Calls `visit` on a schedule and on those that it is made of, with the start of their keys.
---@param schedule wick.optim.Schedule
---@param prefix string
---@param visit fun(schedule: wick.optim.Schedule, prefix: string)
local function visit_parts(schedule, prefix, visit)
  visit(schedule, prefix)
  for i, part in ipairs(schedule.schedulers or {}) do
    visit_parts(part, ("%sschedulers.%d."):format(prefix, i - 1), visit)
  end
end

local rate_list = fields.list_of("a list of numbers", fields.rate)
local RATES = { { "last_lr", rate_list }, { "base_lrs", rate_list } }

--- The rates are saved too, so that it does not matter whether the optimizer is loaded before or
--- after a new schedule has set them.
---@param schedule wick.optim.Schedule
---@return table
local function rates_of(schedule)
  local bases = {}
  for i, group in ipairs(schedule.optimizer.param_groups) do
    bases[i] = group.initial_lr or group.lr
  end
  return { last_lr = schedule:get_last_lr(), base_lrs = bases }
end

---@help wick.optim.Schedule:state_dict
--- The options, the counters and the rates, as a flat table of tensors that `wick.save` takes.
--- > wick.optim.lr_scheduler.StepLR(wick.optim.SGD { wick.ones(1) }, 10):state_dict().step_size
---@return table<string, wick.Tensor>
function Schedule:state_dict()
  check_self("state_dict", self)
  local dict = {}
  fields.save(RATES, rates_of(self), "", dict)
  visit_parts(self, "", function(part, prefix)
    fields.save(part._rule.saved, part, prefix, dict)
  end)
  return dict
end

---@help wick.optim.Schedule:load_state_dict
--- Carries on from a `dict` that `state_dict` gave, or changes nothing if it does not fit.
--- > local schedule = wick.optim.lr_scheduler.StepLR(wick.optim.SGD { wick.ones(1) }, 10)
--- > local saved = schedule:state_dict()
--- > schedule:step()
--- > schedule:load_state_dict(saved)
--- > schedule.last_epoch
---@param dict table<string, wick.Tensor>
function Schedule:load_state_dict(dict)
  check_self("load_state_dict", self)
  check.value("load_state_dict", "the state", check.table, dict)
  local shapes, values = {}, {}
  fields.expect(RATES, rates_of(self), "", dict, shapes)
  visit_parts(self, "", function(part, prefix)
    fields.expect(part._rule.saved, part, prefix, dict, shapes)
  end)
  state.refuse(state.compare(shapes, dict), state.ALL_KINDS)

  local rates = fields.read(RATES, "", dict)
  visit_parts(self, "", function(part, prefix)
    values[part] = fields.read(part._rule.saved, prefix, dict)
  end)
  for part, saved in pairs(values) do
    fields.assign(part._rule.saved, part, saved)
  end
  for i, group in ipairs(self.optimizer.param_groups) do
    group.lr, group.initial_lr = rates.last_lr[i], rates.base_lrs[i]
  end
end

--- The constructor of a schedule that follows a rule.
---@param rule wick.internal.ScheduleRule
---@return fun(optimizer: wick.optim.Optimizer, ...: any): wick.optim.Schedule
function schedules.define(rule)
  ---@param optimizer wick.optim.Optimizer
  ---@param ... any
  ---@return wick.optim.Schedule
  return function(optimizer, ...)
    check.value(rule.name, "the first argument", optimizers.kind, optimizer)
    local schedule = fields.assign(rule.params, {}, check.arguments(rule.name, rule.params, ...))
    schedule.optimizer, schedule._rule = optimizer, rule
    rule.start(setmetatable(schedule, Schedule))
    return schedule
  end
end

--- An option that is given once for all groups, or in a list with a value for each.
---@param schedule wick.optim.Schedule
---@param name string
---@param number integer The group's.
---@return any
function schedules.per_group(schedule, name, number)
  local value, count = schedule[name], #schedule.optimizer.param_groups
  if type(value) ~= "table" or getmetatable(value) then
    return value
  elseif #value ~= count then
    local message = "%s has %d values, but the optimizer has %d groups"
    check.fail(schedule._rule.name, message, name, #value, count)
  end
  return value[number]
end

--- The kind of such an option.
---@param kind wick.internal.Kind
---@return wick.internal.Kind
function schedules.one_or_each(kind)
  local list = fields.list_of("", kind)
  return check.kind(kind.wanted .. ", or a list with one for each group", function(value)
    return kind.accepts(value) or list.accepts(value)
  end, kind.type .. "|table")
end

return schedules
