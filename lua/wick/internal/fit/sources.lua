--- Where the batches of wick.fit come from.

local check = require "wick.internal.check"
local job = require "wick.internal.distributed.job"
local wick = require "wick"

local sources = {}

--- Starts a pass. Gives a function that returns each batch and then nothing, and their count.
---@alias wick.internal.Source fun(): function, integer?

sources.kind = check.kind(
  "a list of tensors such as { inputs, targets }, batches, or a function that gives an iterator",
  function(value)
    return check.callable.accepts(value) or type(value) == "table" and #value >= 2
  end,
  "table|function"
)

--- The source for wick.data.batches, or for a function that gives what a `for` loop takes.
---@param data any
---@return wick.internal.Source
local function of_iterator(data)
  return function()
    local step, subject, control = data, nil, nil
    if type(data) == "function" then
      step, subject, control = data()
      check.value("fit", "what the data's function gives", check.callable, step)
    end
    local function next_batch()
      local batch = { step(subject, control) }
      control = batch[1]
      if control ~= nil then
        check.value(
          "fit",
          "a batch's last value, after its inputs,",
          check.tensor,
          batch[math.max(#batch, 2)]
        )
        return batch
      end
    end
    return next_batch, type(step) == "table" and getmetatable(step).__len and #step or nil
  end
end

--- The source for some rows of tensors. Only a batch at a time is copied.
---@param tensors wick.Tensor[]
---@param rows fun(): wick.Tensor
---@param options table For wick.data.batches.
---@return wick.internal.Source
local function of_rows(tensors, rows, options)
  return function()
    local positions = wick.data.batches(rows(), options)
    local function next_batch()
      local chosen, batch = positions(), {}
      if not chosen then
        return nil
      end
      for i, tensor in ipairs(tensors) do
        batch[i] = tensor:index_select(1, chosen:to(tensor.backend))
      end
      return batch
    end
    return next_batch, #positions
  end
end

---@param data any
---@param options table For wick.data.batches.
---@return wick.internal.Source
local function of_data(data, options)
  local is_sharded = type(data) == "table" and data._options and data._options.shard
  if is_sharded and job.size > 1 and not options.shard then
    local message = "the batches are shared among the ranks, but the model is not; wrap it in "
      .. "wick.distributed.DataParallel, or give wick.data.batches shard = false"
    check.fail("fit", message)
  end
  return of_iterator(check.callable.accepts(data) and data or wick.data.batches(data, options))
end

--- Holds out the last rows of `run.order`, which a checkpoint may yet replace.
---@param run wick.internal.Run
---@param training table The options of its batches.
---@param validation table
---@return table<string, wick.internal.Source>
local function split(run, training, validation)
  if run.validation_data or check.callable.accepts(run.data) then
    check.fail("fit", "validation_split needs data as a list of tensors, and no validation_data")
  end
  local count = #wick.data.batches(run.data)
  local kept = count - math.floor(count * run.validation_split + 0.5)
  if kept == 0 or kept == count then
    local message =
      "a validation_split of %s leaves %d of the %d samples to train on, and %d to validate"
    check.fail("fit", message, run.validation_split, kept, count, count - kept)
  end
  run.order = run.shuffle and wick.randperm(count) or wick.range(1, count, { dtype = "int64" })
  run.team:follow(run.order, "the order of the split")
  local function rows(first, last)
    return function()
      return run.order[{ { first, last } }]
    end
  end
  return {
    training = of_rows(run.data, rows(1, kept), training),
    validation = of_rows(run.data, rows(kept + 1, count), validation),
  }
end

--- Refuses an option that would do nothing, as the data comes in batches already.
---@param options table As the user gave them.
function sources.check_options(options)
  if not check.callable.accepts(options.data) then
    return
  end
  local cuts_validation = options.validation_data
    and not check.callable.accepts(options.validation_data)
  for _, name in ipairs { "shuffle", "drop_last", not cuts_validation and "batch_size" or nil } do
    if options[name] ~= nil then
      local message =
        "%s is for data that is a list of tensors; give it to wick.data.batches instead"
      check.fail("fit", message, name)
    end
  end
end

---@param run wick.internal.Run
---@return table<string, wick.internal.Source> sources "training", and perhaps "validation".
function sources.of(run)
  local training = { batch_size = run.batch_size, shuffle = run.shuffle, drop_last = run.drop_last }
  local validation = { batch_size = run.batch_size }
  training.shard, validation.shard = run.team.size > 1, run.team.size > 1
  if run.validation_split > 0 then
    return split(run, training, validation)
  end
  return {
    training = of_data(run.data, training),
    validation = run.validation_data and of_data(run.validation_data, validation),
  }
end

return sources
