--- Feeding data to a model.

local check = require "wick.internal.check"
local job = require "wick.internal.distributed.job"
local respell = require "wick.internal.respell"
local wick = require "wick"

---@help wick.data
--- Feeding data to a model.
--- > #wick.data.batches(wick.zeros(100, 4), { batch_size = 32 })
local data = {}

---@help wick.data.Batches
--- An iterator for `for` loops, each of which is a new pass. `#batches` counts a pass's batches.
--- > local batches = wick.data.batches(wick.zeros(100, 4), { batch_size = 32 })
--- > #batches
---@class wick.data.Batches
---@field package _tensors wick.Tensor[]
---@field package _options { batch_size: integer, shuffle: boolean, drop_last: boolean, shard: boolean }
---@field package _passes table<wick.Tensor, wick.internal.Pass> By the first tensor of a batch.
---@field package _direct wick.internal.Pass
---@overload fun(): wick.Tensor?, ...
local Batches = { __name = "wick.batches" }

---@return integer
function Batches:__len()
  local samples, size = #self._tensors[1], self._options.batch_size
  return samples // size + ((samples % size == 0 or self._options.drop_last) and 0 or 1)
end

---@return string
function Batches:__tostring()
  local text = "batches(%d samples, batch_size=%d, shuffle=%s, drop_last=%s)"
  local options = self._options
  return text:format(#self._tensors[1], options.batch_size, options.shuffle, options.drop_last)
end

---@class wick.internal.Pass
---@field done integer Batches given.
---@field order wick.Tensor?

---@param batches wick.data.Batches
---@return boolean
local function is_sharded(batches)
  return batches._options.shard and job.size > 1
end

--- Ranks that share the batches must have the same data, and follow rank 1's order.
---@param batches wick.data.Batches
---@return wick.Tensor? order
local function begin_pass(batches)
  local first = batches._tensors[1]
  local order = batches._options.shuffle and wick.randperm(#first, { backend = first.backend })
  if is_sharded(batches) then
    local collectives = require "wick.internal.distributed.collectives"
    collectives.agree("batches", ("%s, shared unless shard = false"):format(batches))
    if order then
      collectives.broadcast("batches", order, 1, "the order")
    end
  end
  return order or nil
end

--- This rank's part of some rows. The first ranks have one more where they do not divide evenly.
---@param first integer
---@param length integer
---@return integer first
---@return integer length
local function own_part(first, length)
  local each, left_over, before = length // job.size, length % job.size, job.rank - 1
  local own = each + (before < left_over and 1 or 0)
  return own > 0 and first + before * each + math.min(before, left_over) or first, own
end

---@param batches wick.data.Batches
---@param pass wick.internal.Pass
---@return wick.Tensor[]
local function next_batch(batches, pass)
  local tensors, size = batches._tensors, batches._options.batch_size
  if pass.done == 0 then
    pass.order = begin_pass(batches)
  end
  local skipped = pass.done * size
  local first, length = skipped + 1, math.min(size, #tensors[1] - skipped)
  if is_sharded(batches) then
    first, length = own_part(first, length)
  end
  local rows = pass.order and pass.order:narrow(1, first, length)
  local batch = {}
  for i, tensor in ipairs(tensors) do
    batch[i] = rows and tensor:index_select(1, rows:to(tensor.backend))
      or tensor:narrow(1, first, length)
  end
  pass.done = pass.done + 1
  return batch
end

--- A `for` loop hands back the first tensor of its last batch, which tells nested loops apart.
--- Calls without arguments share one pass of their own.
---@param ... any
---@return wick.Tensor? ...
function Batches:__call(...)
  local _, previous = ...
  local pass = select("#", ...) == 0 and self._direct or self._passes[previous] or { done = 0 }
  if pass.done == #self then
    return nil
  end
  local batch = next_batch(self, pass)
  self._passes[batch[1]] = pass
  return table.unpack(batch)
end

local batches_params = {
  { "batch_size", check.count, default = 1 },
  { "shuffle", check.boolean, default = false },
  { "drop_last", check.boolean, default = false },
  { "shard", check.boolean, default = true },
}

---@help wick.data.batches
--- An iterator over the same `batch_size` rows of each of `tensors`. They are views in order, or
--- with `shuffle` copies in a new order for each pass. `drop_last` leaves out a last, smaller
--- batch. After `wick.distributed.init()`, each rank gets its part of every batch, unless `shard` is
--- false.
--- > local inputs, labels = wick.range(1, 3), wick.randint(1, 2, { 3 })
--- > for x, y in wick.data.batches({ inputs, labels }, { batch_size = 2 }) do
--- >   print(x, #y)
--- > end
---@param tensors wick.Tensor|wick.Tensor[]
---@param ... any
---@return wick.data.Batches
function data.batches(tensors, ...)
  local options = check.arguments("batches", batches_params, ...)
  options.batch_size = math.tointeger(options.batch_size)
  tensors = type(tensors) == "table" and tensors or { tensors }
  check.list("batches", "tensors", tensors)
  local list = table.move(tensors, 1, #tensors, 1, {})
  for i = 1, math.max(#list, 1) do
    check.value("batches", "tensor " .. i, check.tensor, list[i])
    if list[i].ndim == 0 then
      check.fail("batches", "tensor %d has no dimension to take batches along", i)
    elseif #list[i] ~= #list[1] then
      local message = "the tensors must have one length, but have shapes %s and %s (tensor %d)"
      check.fail("batches", message, check.shape_text(list[1]), check.shape_text(list[i]), i)
    end
  end
  return setmetatable({
    _tensors = list,
    _options = options,
    _passes = setmetatable({}, { __mode = "k" }),
    _direct = { done = 0 },
  }, Batches --[[@as table]])
end

return respell(data, "data") --[[@as wick.data]]
