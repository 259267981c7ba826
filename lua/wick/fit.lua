--- wick.fit: the usual training loop. For anything unusual, write one like it.

local check = require "wick.internal.check"
local checkpoint = require "wick.internal.fit.checkpoint"
local guard = require "wick.internal.guard"
local new_run = require "wick.internal.fit.run"
local Tally = require "wick.internal.fit.tally"
local wick = require "wick"

local single_value = check.kind("a tensor of one value, such as a batch's mean", function(value)
  return wick.is_tensor(value) and value:numel() == 1
end)

--- The loss and the model's output for a batch, whose last tensor is the target.
---@param run wick.internal.Run
---@param batch wick.Tensor[]
---@return wick.Tensor loss
---@return any output
local function forward(run, batch)
  local output = run.model(table.unpack(batch, 1, #batch - 1))
  local loss = run.loss(output, batch[#batch])
  check.value("fit", "the loss", single_value, loss)
  return loss, output
end

--- One step of the optimizer. It gives what `forward` did before the step.
---@param run wick.internal.Run
---@param batch wick.Tensor[]
---@return wick.Tensor loss
---@return any output
local function learn(run, batch)
  local first_output
  local loss = run.optimizer:step(function()
    run.optimizer:zero_grad()
    local loss, output = forward(run, batch)
    loss:backward()
    if run.clip_grad_norm then
      wick.nn.utils.clip_grad_norm_(run.model:parameters(), run.clip_grad_norm)
    end
    first_output = first_output or wick.is_tensor(output) and output:detach() or output
    return run.team:mean(loss:detach(), #batch[#batch])
  end)
  return loss, next(run.metrics) and first_output
end

--- Adds the mean loss and metrics of a pass over the training data to the epoch's row.
---@param run wick.internal.Run
---@param step fun(run: wick.internal.Run, batch: wick.Tensor[]): wick.Tensor, any
---@param row wick.Epoch
---@return boolean is_complete False if a callback stopped it.
local function train(run, step, row)
  local tally = Tally.new(run.metrics, run.team)
  run.model:train()
  for number, batch in run:batches("training", row.epoch) do
    local loss, output = step(run, batch)
    if number == 1 then
      run:check_optimizer()
    end
    tally:add(loss, output, batch[#batch])
    if run.scheduler and run.scheduler_interval == "batch" then
      run.scheduler:step()
    end
    if run:notify("on_batch_end", { epoch = row.epoch, batch = number, loss = loss:item() }) then
      return false
    end
  end
  tally:write(row, "")
  return true
end

---@param run wick.internal.Run
---@param predict fun(run: wick.internal.Run, batch: wick.Tensor[]): wick.Tensor, any
---@param row wick.Epoch
local function validate(run, predict, row)
  local _ <close> = wick.no_grad()
  local tally = Tally.new(run.metrics, run.team)
  run.model:eval()
  for _, batch in run:batches("validation", row.epoch) do
    local loss, output = predict(run, batch)
    tally:add(loss, output, batch[#batch])
  end
  tally:write(row, "val_")
end

--- Gives each module back its mode when it is closed.
---@param model wick.nn.Module
---@return table
local function keep_modes(model)
  local modes = {}
  for _, module in ipairs(model:modules()) do
    modes[module] = module.training
  end
  return guard(function()
    for module, is_training in pairs(modes) do
      module.training = is_training
    end
  end)
end

---@help wick.fit
--- Trains `model` by the usual loop, and gives its history: a row for each epoch. The model trains
--- in `train()` mode, is validated in `eval()` mode, and is left in the mode that it had. The
--- ranks of a job train a `DataParallel` model together.
--- > local x = wick.randn(64, 3)
--- > local history = wick.fit(nn.Linear(3, 1), {
--- >   data = { x, x:sum(2, true) },
--- >   loss = F.mse_loss,
--- >   epochs = 3,
--- >   progress = false,
--- > })
--- > #history, history[3].loss < history[1].loss
---@option data A list of the inputs and then the target; or batches, or a function that gives an iterator.
---@option loss `loss(output, target)`, the mean over a batch.
---@option optimizer By default that of the scheduler, or else Adam.
---@option epochs In all, with those of a resumed run.
---@option validation_split The share of `data` to hold out.
---@option validation_data Instead of a split, in any form of `data`.
---@option metrics `"accuracy"` and `"mae"` in a list; others as `name = function(output, target)`.
---@option monitor What early stopping and `ReduceLROnPlateau` watch: by default `"val_loss"`, or else `"loss"`.
---@option early_stopping The `patience` in epochs, or a table with that, `min_delta`, `mode` and `restore_best`.
---@option clip_grad_norm The largest norm of the gradients.
---@option callbacks Functions of a row, or tables with `on_epoch_end` and `on_batch_end`; true stops the run.
---@option checkpoint A `.safetensors` path, written after each epoch.
---@option resume Whether to carry on from the checkpoint if it exists.
---@option compile Whether to compile the steps.
---@option progress Whether to report on standard error.
---@param model wick.nn.Module
---@param options table
---@return wick.Epoch[] history
return function(model, options)
  local run = new_run(model, options)
  local _ <close> = keep_modes(model)
  local step = run.compile and wick.compile(learn) or learn
  local predict = run.compile and wick.compile(forward) or forward
  checkpoint.resume(run)

  for epoch = #run.history + 1, run.epochs do
    local row = { epoch = epoch, lr = run.optimizer.lr }
    if run.stopping:is_due() or not train(run, step, row) then
      break
    end
    if run.sources.validation then
      validate(run, predict, row)
    end
    if run.scheduler and run.scheduler_interval == "epoch" then
      run.scheduler:step(run.scheduler._rule.needs_metric and row[run.monitor])
    end
    run:record(row)
    local should_stop = run:notify("on_epoch_end", row)
    checkpoint.save(run)
    if should_stop then
      break
    end
  end
  run.stopping:restore_best()
  return run.history
end
