--- Feeding data to a model.

local check = require "wick.internal.check"
local wick = require "wick"

---@class wick.data
local data = {}

--- An iterator for `for` loops, each of which is a new pass. `#batches` counts a pass's batches.
---@class wick.data.Batches
---@field package _tensors wick.Tensor[]
---@field package _options { batch_size: integer, shuffle: boolean, drop_last: boolean }
---@field package _done integer Batches given in this pass.
---@field package _order wick.Tensor?
---@overload fun(): wick.Tensor?, ...
local Batches = { __name = "wick.batches" }

---@return integer
function Batches:__len()
  local samples, size = #self._tensors[1], self._options.batch_size
  return samples // size + ((samples % size == 0 or self._options.drop_last) and 0 or 1)
end

---@param ... any A `for` loop passes two, of which the second is nil only at its start.
---@return wick.Tensor? ...
function Batches:__call(...)
  local starts_loop = select("#", ...) == 2 and select(2, ...) == nil
  self._done = starts_loop and 0 or self._done
  if self._done == #self then
    return nil
  end
  local samples, size = #self._tensors[1], self._options.batch_size
  if self._done == 0 and self._options.shuffle then
    self._order = wick.randperm(samples, { backend = self._tensors[1].backend })
  end
  local skipped = self._done * size
  local first, length = skipped + 1, math.min(size, samples - skipped)
  local rows = self._order and self._order:narrow(1, first, length)
  local batch = {}
  for i, tensor in ipairs(self._tensors) do
    batch[i] = rows and tensor:index_select(1, rows:to(tensor.backend)) or tensor:narrow(1, first, length)
  end
  self._done = self._done + 1
  return table.unpack(batch)
end

local batches_params = {
  { "batch_size", check.count, default = 1 },
  { "shuffle", check.boolean, default = false },
  { "drop_last", check.boolean, default = false },
}

--- Batches of the same rows of each tensor: views in order, or copies when shuffled.
---@param tensors wick.Tensor|wick.Tensor[]
---@param ... any `batch_size`, `shuffle`, `drop_last`
---@return wick.data.Batches
function data.batches(tensors, ...)
  local options = check.arguments("batches", batches_params, ...)
  options.batch_size = math.tointeger(options.batch_size)
  local list = type(tensors) == "table" and table.move(tensors, 1, #tensors, 1, {}) or { tensors }
  for i = 1, math.max(#list, 1) do
    check.value("batches", "tensor " .. i, check.tensor, list[i])
    if list[i].ndim == 0 then
      check.fail("batches", "tensor %d has no dimension to take batches along", i)
    elseif #list[i] ~= #list[1] then
      local message = "the tensors must have one length, but have shapes %s and %s (tensor %d)"
      check.fail("batches", message, check.shape_text(list[1]), check.shape_text(list[i]), i)
    end
  end
  return setmetatable({ _tensors = list, _options = options, _done = 0 }, Batches)
end

return data
