--- One call of wick.fit: its checked options, its history, and what it tells the user.

local Stopping = require "wick.internal.fit.stopping"
local Tally = require "wick.internal.fit.tally"
local Team = require "wick.internal.fit.team"
local check = require "wick.internal.check"
local fields = require "wick.internal.optim.fields"
local identify = require("wick.core").private.identify
local members = require "wick.internal.members"
local optimizers = require "wick.internal.optim.optimizer"
local replicas = require "wick.internal.distributed.replicas"
local schedules = require "wick.internal.optim.schedule"
local sources = require "wick.internal.fit.sources"
local tracing = require "wick.internal.graph.tracing"
local wick = require "wick"

---@help wick.Epoch
--- A row of the history that `wick.fit` gives. It has the metrics too, and with validation the loss
--- and each metric again after `val_`.
--- > local options = { data = { wick.ones(4, 3), wick.ones(4, 1) }, loss = F.mse_loss, progress = false }
--- > local epoch = wick.fit(nn.Linear(3, 1), options)[1]
--- > epoch.epoch, epoch.lr
---@class wick.Epoch
---@field epoch integer Its number, from 1.
---@field lr number The first group's rate, as the epoch began.
---@field loss number The mean over its samples.
---@field [string] number

--- The options are its fields too.
---@class wick.internal.Run
---@field model wick.nn.Module
---@field optimizer wick.optim.Optimizer
---@field metrics table<string, function>
---@field callbacks table<string, function>[]
---@field sources table<string, wick.internal.Source>
---@field order? wick.Tensor The rows of the data, with those for validation last.
---@field stopping wick.internal.Stopping
---@field history wick.Epoch[]
---@field team wick.internal.Team
---@field [string] any
local Run = { __name = "wick.fit" }
Run.__index = Run

---@param wanted string
---@param first wick.internal.Kind
---@param second wick.internal.Kind
---@return wick.internal.Kind
local function either(wanted, first, second)
  return check.kind(wanted, function(value)
    return first.accepts(value) or second.accepts(value)
  end, first.type .. "|" .. second.type)
end

local safetensors_path = check.kind("a path that ends in .safetensors", function(value)
  return type(value) == "string" and value:lower():match "^[^\0]*%.safetensors$" ~= nil
end, "string")

local params = {
  { "data", sources.kind },
  { "loss", check.callable },
  { "optimizer", optimizers.kind, optional = true },
  { "epochs", check.size, default = 1 },
  { "batch_size", check.count, default = 32 },
  { "shuffle", check.boolean, default = true },
  { "drop_last", check.boolean, default = false },
  { "validation_split", fields.share, default = 0 },
  { "validation_data", sources.kind, optional = true },
  { "metrics", check.table, default = {} },
  { "monitor", check.string, optional = true },
  { "early_stopping", either("a patience or a table", check.count, check.table), optional = true },
  { "scheduler", schedules.kind, optional = true },
  { "scheduler_interval", fields.choice("epoch", "batch"), default = "epoch" },
  { "clip_grad_norm", check.amount, optional = true },
  { "callbacks", either("a function or a table", check.callable, check.table), default = {} },
  { "checkpoint", safetensors_path, optional = true },
  { "resume", check.boolean, default = true },
  { "compile", check.boolean, default = false },
  { "progress", check.boolean, default = true },
}

local event_params = {
  { "on_batch_end", check.callable, optional = true },
  { "on_epoch_end", check.callable, optional = true },
}

---@param given any A callback or a list of them. Each is a table of events, or just `on_epoch_end`.
---@return table<string, function>[]
local function read_callbacks(given)
  local is_list = not check.callable.accepts(given) and #given > 0
  local list, callbacks = is_list and given or { given }, {}
  check.list("fit", "callbacks", list)
  for i, callback in ipairs(list) do
    local events = check.is_options(callback) and callback or { on_epoch_end = callback }
    callbacks[i] = check.arguments("fit: callback " .. i, event_params, events)
  end
  return callbacks
end

local TAKEN_NAMES = { epoch = true, lr = true, loss = true }

---@param given table Functions by name, and a list of the names of built-in ones.
---@return table<string, function>
local function read_metrics(given)
  local metrics = {}
  for key, value in pairs(given) do
    local name, metric = type(key) == "string" and key or value, Tally.METRICS[value] or value
    if type(name) ~= "string" or not check.callable.accepts(metric) then
      local message = "a metric is 'accuracy', 'mae' or name = function(output, target), not %s"
      check.fail("fit", message, check.describe(value))
    elseif TAKEN_NAMES[name] or name:match "^val_" then
      check.fail("fit", "'%s' cannot be a metric's name, as the history uses it", name)
    end
    metrics[name] = metric
  end
  return metrics
end

---@param run wick.internal.Run
local function settle_monitor(run)
  local validates = run.validation_split > 0 or run.validation_data ~= nil
  run.monitor = run.monitor or validates and "val_loss" or "loss"
  local name = validates and run.monitor:gsub("^val_", "") or run.monitor
  if name ~= "loss" and not run.metrics[name] then
    local message =
      "monitor must name the loss or a metric, after 'val_' only with validation, not '%s'"
    check.fail("fit", message, run.monitor)
  end
end

---@param run wick.internal.Run
---@param scheduler wick.optim.Schedule One that watches the monitor.
local function check_plateau(run, scheduler)
  local name, mode = scheduler._rule.name, Stopping.mode_of(run.monitor)
  if run.scheduler_interval == "batch" then
    check.fail("fit", "%s steps after an epoch, not a batch", name)
  elseif mode and scheduler.mode ~= mode then
    check.fail("fit", "%s watches %s, so it needs mode = '%s'", name, run.monitor, mode)
  end
end

---@param run wick.internal.Run
local function settle_optimizer(run)
  local scheduler = run.scheduler
  run.optimizer = run.optimizer
    or scheduler and scheduler.optimizer
    or wick.optim.Adam(run.model:parameters())
  if scheduler and scheduler.optimizer ~= run.optimizer then
    check.fail("fit", "the scheduler belongs to another optimizer")
  elseif scheduler and scheduler._rule.needs_metric then
    check_plateau(run, scheduler)
  end
end

--- Refuses, after a step, an optimizer that was made for another model. One for tensors outside
--- the model, which the loss uses, is fine.
function Run:check_optimizer()
  local is_models = {}
  for _, parameter in ipairs(self.model:parameters()) do
    is_models[identify(parameter)] = true
  end
  for _, group in ipairs(self.optimizer.param_groups) do
    for _, parameter in ipairs(group.params) do
      if is_models[identify(parameter)] or parameter.grad then
        return
      end
    end
  end
  check.fail("fit", "the optimizer has none of this model's parameters, so nothing would learn")
end

--- For a `for` loop over the numbers and the batches of a pass, with a bar if that is wanted.
---@param source "training"|"validation"
---@param epoch integer
---@return any ...
function Run:batches(source, epoch)
  local next_batch, total = self.sources[source]()
  local function step(_, number)
    local batch = next_batch()
    return batch and (number or 0) + 1, batch
  end
  if not self.progress then
    return step
  end
  local label = ("epoch %d/%d, %s"):format(epoch, self.epochs, source)
  return wick.progress(step, { label = label, total = total, leave = false })
end

---@param event "on_batch_end"|"on_epoch_end"
---@param log table
---@return boolean should_stop
function Run:notify(event, log)
  local should_stop = false
  for _, callback in ipairs(self.callbacks) do
    should_stop = callback[event] and callback[event](log) == true or should_stop
  end
  return self.team:any(should_stop)
end

---@param text string A format.
---@param ... any
function Run:tell(text, ...)
  if self.progress then
    io.stderr:write(text:format(...), "\n")
  end
end

--- Adds a finished epoch to the history.
---@param row wick.Epoch
function Run:record(row)
  self.history[row.epoch] = row
  if self.stopping:observe(row) then
    self.stopping:keep_weights()
  end
  local names, figures = {}, {}
  for name in pairs(self.metrics) do
    names[#names + 1] = name
  end
  table.sort(names)
  for _, prefix in ipairs { "", self.sources.validation and "val_" } do
    for _, name in ipairs { "loss", table.unpack(names) } do
      figures[#figures + 1] = ("%s%s %.4g"):format(prefix, name, row[prefix .. name])
    end
  end
  self:tell("epoch %d/%d  %s", row.epoch, self.epochs, table.concat(figures, "  "))
end

---@param model any
---@param options any
---@return wick.internal.Run
return function(model, options)
  if not members.is_module(model) or not check.is_options(options) then
    check.fail(
      "fit",
      "needs a module and named options, such as { data = { x, y }, loss = F.mse_loss }"
    )
  elseif tracing.current then
    check.fail("fit", "cannot run under compile; give it the option compile = true instead")
  end
  local run = setmetatable(check.arguments("fit", params, options), Run)
  run.model = replicas.of[model] and replicas.of[model].wrapper or model
  run.history, run.team = {}, Team.of(model)
  run.progress = run.progress and run.team.rank == 1
  run.metrics, run.callbacks = read_metrics(run.metrics), read_callbacks(run.callbacks)
  sources.check_options(options)
  settle_monitor(run)
  settle_optimizer(run)
  run.stopping = Stopping.new(model, run.monitor, run.early_stopping)
  run.sources = sources.of(run)
  return run
end
