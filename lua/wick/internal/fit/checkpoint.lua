--- The file from which wick.fit carries on: all that the next epoch depends on.

local check = require "wick.internal.check"
local hold_interrupts = require("wick.core").private.hold_interrupts
local state = require "wick.internal.state"
local wick = require "wick"

local checkpoint = {}

local NO_SUCH_FILE = 2 -- ENOENT

--- The format's number, in the file's metadata. A change of format takes the next one, and the
--- earlier formats must stay readable.
local FORMAT_KEY, FORMAT = "wick_checkpoint", "1"

--- For each name, a row of an epoch and a value for every epoch that has a number under it.
---@param history wick.Epoch[]
---@return wick.internal.Dict
local function history_dict(history)
  local columns = {}
  for epoch, row in ipairs(history) do
    for name, value in pairs(row) do
      if type(name) == "string" and type(value) == "number" then
        columns[name] = columns[name] or {}
        table.insert(columns[name], { epoch, value })
      end
    end
  end
  for name, column in pairs(columns) do
    columns[name] = wick.tensor(column, { dtype = "float64", backend = "cpu" })
  end
  return columns
end

--- Rank 1 writes the file, and no rank goes on until it is there.
---@param run wick.internal.Run
function checkpoint.save(run)
  if not run.checkpoint then
    return
  end
  local rng_states = run.team:gather(wick.get_rng_state())
  if run.team.rank == 1 then
    wick.save(run.checkpoint, {
      model = run.model:state_dict(),
      optimizer = run.optimizer:state_dict(),
      scheduler = run.scheduler and run.scheduler:state_dict(),
      best = run.stopping.weights,
      history = history_dict(run.history),
      run = { rng_state = wick.get_rng_state(), order = run.order },
      ranks = rng_states and { rng_states = rng_states },
    }, { metadata = { [FORMAT_KEY] = FORMAT } })
  end
  run.team:agree "the checkpoint is written"
end

---@param path string
---@param format? string
local function check_format(path, format)
  if not format then
    local message = "%s is no checkpoint of wick.fit; name another file, and to start from the "
      .. "weights in this one, give them to load_state_dict"
    check.fail("fit", message, path)
  elseif format ~= FORMAT then
    local message = "%s is a checkpoint in format %s, and %s reads format %s; use a newer wick"
    check.fail("fit", message, path, format, wick._VERSION, FORMAT)
  end
end

--- The tensors of a file by the first part of their names, and then by the rest.
---@param path string
---@return table<string, wick.internal.Dict>
local function read_parts(path)
  local parts =
    { model = {}, optimizer = {}, scheduler = {}, best = {}, history = {}, run = {}, ranks = {} }
  local tensors, metadata = wick.load(path, { metadata = true })
  check_format(path, metadata[FORMAT_KEY])
  for name, tensor in pairs(tensors) do
    local part, rest = name:match "^([^.]*)%.(.*)$"
    if not parts[part] then
      check.fail("fit", "%s is no checkpoint of wick.fit, as it has '%s'", path, name)
    end
    parts[part][rest] = tensor
  end
  return parts
end

---@param columns wick.internal.Dict
---@param monitor string
---@return wick.Epoch[]
local function read_history(columns, monitor)
  local history = {}
  for epoch = 1, columns.epoch and columns.epoch:numel() // 2 or 0 do
    history[epoch] = { epoch = epoch }
  end
  for name, column in pairs(columns) do
    assert(column.ndim == 2 and column:size(2) == 2, "its history is damaged")
    for _, entry in ipairs(name ~= "epoch" and column:totable() or {}) do
      assert(history[entry[1]], "its history is damaged")[name] = entry[2]
    end
  end
  for epoch = 1, math.max(#history, 1) do
    assert(history[epoch] and history[epoch][monitor], ("its history has no '%s'"):format(monitor))
  end
  return history
end

---@param expected wick.internal.Dict
---@param dict wick.internal.Dict
local function check_like(expected, dict)
  local shapes = {}
  for name, tensor in pairs(expected) do
    shapes[name] = tensor.shape
  end
  state.refuse(state.compare(shapes, dict), state.ALL_KINDS)
end

--- A rank that the saved run did not have keeps the generator as it is.
---@param rank integer
---@param parts table<string, wick.internal.Dict>
local function load_rng_state(rank, parts)
  local rng_states = parts.ranks.rng_states
  if rank == 1 then
    wick.set_rng_state(parts.run.rng_state)
  elseif rng_states and rank <= #rng_states then
    wick.set_rng_state(rng_states[rank])
  end
end

--- The model is last, since it alone is too large to keep a copy of against a failure.
---@param run wick.internal.Run
---@param parts table<string, wick.internal.Dict>
local function load_parts(run, parts)
  local history = read_history(parts.history, run.monitor)
  if (run.scheduler == nil) ~= (next(parts.scheduler) == nil) then
    error("one has a scheduler, and the other has none", 0)
  elseif not run.order ~= not parts.run.order then
    error("one has a validation_split, and the other has none", 0)
  end
  check_like(run.model:state_dict(), parts.model)
  check_like(next(parts.best) and parts.model or {}, parts.best)
  check_like({ rng_state = wick.get_rng_state(), order = run.order }, parts.run)
  load_rng_state(run.team.rank, parts)
  run.optimizer:load_state_dict(parts.optimizer)
  if run.scheduler then
    run.scheduler:load_state_dict(parts.scheduler)
  end
  run.model:load_state_dict(parts.model)
  run.history, run.order = history, parts.run.order
end

--- Loads all of a checkpoint, or nothing.
---@param run wick.internal.Run
local function load(run)
  local parts = read_parts(run.checkpoint)
  local random, optimizer = wick.get_rng_state(), run.optimizer:state_dict()
  local scheduler = run.scheduler and run.scheduler:state_dict()
  local _ <close> = hold_interrupts()
  local ok, problem = pcall(load_parts, run, parts)
  if not ok then
    wick.set_rng_state(random)
    run.optimizer:load_state_dict(optimizer)
    if scheduler then
      run.scheduler:load_state_dict(scheduler)
    end
    local message = "%s is from another kind of run; to replace it, pass resume = false: %s"
    check.fail("fit", message, run.checkpoint, (tostring(problem):gsub("^[^\n]-:%d+: ", "")))
  end
  for _, row in ipairs(run.history) do
    run.stopping:observe(row)
  end
  run.stopping.weights = run.stopping.options.restore_best and next(parts.best) and parts.best
    or nil
  run:tell("resuming from %s, after epoch %d", run.checkpoint, #run.history)
end

---@param path string
---@return boolean
local function exists(path)
  local _ <close>, _, code = io.open(path, "rb")
  return code ~= NO_SUCH_FILE
end

--- Carries on from the run's checkpoint if that exists. A missing folder is found now, and not
--- after the first epoch.
---@param run wick.internal.Run
function checkpoint.resume(run)
  if not run.checkpoint then
    return
  end
  local folder = run.checkpoint:match "^.*/" or "./"
  if not exists(folder) then
    check.fail("fit", "the checkpoint's folder, %s, does not exist", folder)
  elseif run.resume and exists(run.checkpoint) then
    load(run)
  end
  run.team:agree(("%d epochs are done, by the checkpoint that this rank sees"):format(#run.history))
end

return checkpoint
