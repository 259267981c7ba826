--- What users pass as data, as copies on the cpu that are outside any graph.

local access = require "wick.internal.files.access"
local check = require "wick.internal.check"
local tracing = require "wick.internal.graph.tracing"
local wick = require "wick"

local data = {}

data.MOST_SERIES = 1000
data.DOUBLES = { dtype = "float64", backend = "cpu" }

--- Calls a function of the engine, and reports its error as one about an argument.
---@param where string
---@param name string
---@param fn function
---@param ... any
---@return any
function data.attempt(where, name, fn, ...)
  local ok, result = pcall(fn, ...)
  if not ok then
    check.fail(where, "cannot read %s: %s", name, (tostring(result):gsub("^.-:%d+: [%w_]+: ", "")))
  end
  return result
end

---@param where string
---@param name string
---@param tensor wick.Tensor
---@return wick.Tensor
function data.copy(where, name, tensor)
  access.check_tensor(where, name, tensor)
  local bytes = data.attempt(where, name, tensor.tobytes, tensor)
  return wick.frombytes(bytes, tensor.dtype, tensor.shape, { backend = "cpu" })
end

--- Values cannot be read while a function is traced.
---@param where string
function data.check_not_traced(where)
  if tracing.current then
    check.fail(where, "a compiled function has no values while it is traced; plot outside it")
  end
end

---@param where string
---@param name string
---@param value any
function data.check_container(where, name, value)
  if type(value) == "table" then
    check.list(where, name, value)
  elseif not wick.is_tensor(value) then
    check.fail(where, "%s must be a tensor or a list, not %s", name, check.describe(value))
  end
end

---@param value any
---@return boolean
local function is_scalar_tensor(value)
  return wick.is_tensor(value) and value:numel() == 1
end

---@param where string
---@param name string
---@param list any[] Of numbers, booleans and tensors of one element.
---@return wick.Tensor
local function from_list(where, name, list)
  local numbers = {}
  for i, value in ipairs(list) do
    if type(value) ~= "number" then
      if is_scalar_tensor(value) then
        access.check_tensor(where, name, value)
        value = value:item()
      elseif type(value) ~= "boolean" then
        check.fail(where, "%s[%d] must be a number, not %s", name, i, check.describe(value))
      end
    end
    numbers[i] = value == true and 1 or value or 0
  end
  return wick.tensor(numbers, data.DOUBLES)
end

---@param list any[]
---@return boolean
local function holds_series(list)
  for _, value in ipairs(list) do
    if not is_scalar_tensor(value) then
      return type(value) == "table" or wick.is_tensor(value)
    end
  end
  return false
end

---@param where string
---@param count integer
---@param hint? string
function data.check_count(where, count, hint)
  if count > data.MOST_SERIES then
    local message = "a figure holds at most %d series, not %d%s"
    check.fail(where, message, data.MOST_SERIES, count, hint or "")
  end
end

--- One series, or one for each list or tensor in a list.
---@param where string
---@param name string
---@param value any
---@return wick.Tensor[] tensors Of float64, in the shapes that they had.
function data.samples(where, name, value)
  data.check_container(where, name, value)
  local is_nested = type(value) == "table" and holds_series(value)
  local items, tensors = is_nested and value or { value }, {}
  data.check_count(where, #items, "; each list in a list is one")
  for i, item in ipairs(items) do
    local item_name = is_nested and ("%s[%d]"):format(name, i) or name
    data.check_container(where, item_name, item)
    tensors[i] = wick.is_tensor(item) and data.copy(where, item_name, item):double()
      or from_list(where, item_name, item)
  end
  return tensors
end

--- The same, where each column of a matrix is a series too.
---@param where string
---@param name string
---@param value any
---@return wick.Tensor[] vectors
function data.series(where, name, value)
  local vectors = {}
  for _, tensor in ipairs(data.samples(where, name, value)) do
    if tensor.ndim > 2 then
      local message = "%s must be a vector or a matrix, not of shape %s; reshape it"
      check.fail(where, message, name, check.shape_text(tensor))
    end
    local matrix = tensor.ndim == 2 and tensor or tensor:reshape(tensor:numel(), 1)
    data.check_count(where, #vectors + matrix:size(2), "; each column of a matrix is one")
    for column = 1, matrix:size(2) do
      vectors[#vectors + 1] = matrix:select(2, column)
    end
  end
  return vectors
end

--- 1, 2, ... up to a count.
---@param count integer
---@return wick.Tensor
function data.positions(count)
  return wick.range(1, count, data.DOUBLES)
end

return data
