--- Whole matrices of derivatives: jacobian and hessian.

local Trace = require "wick.internal.transforms.trace"
local check = require "wick.internal.check"
local mirror = require "wick.internal.transforms.mirror"
local open_level = require "wick.internal.transforms.level"
local private = require("wick.core").private
local symbols = require "wick.internal.graph.symbols"
local tree = require "wick.internal.tree"
local wick = require "wick"

--- Rows are found together, as many as keep each gradient on the way within so many elements.
local CHUNK_ELEMENTS = 1 << 22

local jacobian = {}

--- The rows from `first` to `last` of an identity matrix, each in the output's shape.
---@param output wick.Tensor
---@param first integer
---@param last integer
---@return wick.Tensor
local function unit_weights(output, first, last)
  local options = { dtype = "int64", backend = output.backend }
  local ones =
    wick.range(first, last, options):unsqueeze(2):eq(wick.range(1, output:numel(), options))
  return ones:to(output.dtype):reshape { last - first + 1, table.unpack(output.shape) }
end

---@param trace wick.internal.Trace
---@param output wick.Tensor
---@param outline wick.internal.Outline
---@param weights wick.Tensor
---@return wick.Tensor[] rows For each variable.
local function pull_rows(trace, output, outline, weights)
  if #weights == 1 then
    local rows = trace:pull({ output }, { weights[1] }, outline)
    for i, row in ipairs(rows) do
      rows[i] = row:unsqueeze(1)
    end
    return rows
  end
  local level <close> = open_level(#weights)
  local rows = trace:pull({ output }, { level:lift(weights) }, outline)
  for i, row in ipairs(rows) do
    rows[i] = level:batch_of(row)
  end
  return rows
end

--- A hook or a custom rule gets one row at a time, since it may read its gradient's values.
---@param trace wick.internal.Trace
---@param output wick.Tensor
---@return wick.Tensor[] blocks For each variable.
local function blocks_of(trace, output)
  local outline, count = trace:outline { output }, output:numel()
  local step = outline.has_callbacks and 1
    or math.max(CHUNK_ELEMENTS // math.max(outline.largest, count, 1), 1)
  local chunks = {}
  for first = 1, output.requires_grad and count or 0, step do
    local weights = unit_weights(output, first, math.min(first + step - 1, count))
    chunks[#chunks + 1] = pull_rows(trace, output, outline, weights)
  end
  local blocks = {}
  for i, variable in ipairs(trace.variables) do
    local shape = table.move(variable.shape, 1, variable.ndim, output.ndim + 1, output.shape)
    local rows = {}
    for c, chunk in ipairs(chunks) do
      rows[c] = chunk[i]
    end
    blocks[i] = rows[1] and (rows[2] and wick.cat(rows) or rows[1]):reshape(shape)
      or wick.zeros(shape, { dtype = variable.dtype, backend = variable.backend })
  end
  return blocks
end

--- The chunks and the result that they are joined into are in memory together.
---@param trace wick.internal.Trace
---@param outputs wick.Tensor[]
local function check_size(trace, outputs)
  local rows, columns, row_bytes = 0.0, 0.0, 0.0
  for _, output in ipairs(outputs) do
    rows = rows + output:numel()
  end
  for _, variable in ipairs(trace.variables) do
    columns = columns + variable:numel()
    row_bytes = row_bytes + variable:numel() * check.element_size(variable)
  end
  if 2 * rows * row_bytes > private.physical_memory() then
    local message = "a matrix of %.0f by %.0f derivatives is too large for memory; wick.vjp, "
      .. "wick.jvp and wick.hvp give products with it, and gradcheck has { fast = true }"
    check.fail(trace.where, message, rows, columns)
  end
end

---@param where string
---@param f function
---@param argnums integer|integer[]
---@return function
local function differentiated(where, f, argnums)
  return symbols.whole(where, function(...)
    local trace = Trace.record(where, f, table.pack(...), argnums)
    local results = trace.results
    results[1] = mirror.as_tensors(where, results[1])
    local outputs, paths = tree.flatten(where, results)
    check_size(trace, outputs)
    for i, output in ipairs(outputs) do
      outputs[i] = trace:arrange(blocks_of(trace, output))
    end
    return table.unpack(tree.rebuild(results, paths, outputs), 1, results.n)
  end)
end

---@help wick.jacobian
--- A function that gives the derivative of every element of each result of `f`, by every element of
--- its argument number `argnums`: the output's dimensions, then the input's.
--- > wick.jacobian(wick.square)(wick.tensor { 1, 2 })
---@param f function
---@param ... any
---@return function
function jacobian.jacobian(f, ...)
  return private.with_frame(differentiated("jacobian", f, Trace.read_options("jacobian", f, ...)))
end

---@help wick.hessian
--- A function that gives the second derivatives of `f` by its argument number `argnums`: the
--- Jacobian of the Jacobian.
--- > wick.hessian(wick.prod)(wick.tensor { 1, 2, 3 })
---@param f function
---@param ... any
---@return function
function jacobian.hessian(f, ...)
  local argnums = Trace.read_options("hessian", f, ...)
  return private.with_frame(
    differentiated("hessian", differentiated("hessian", f, argnums), argnums)
  )
end

return jacobian
