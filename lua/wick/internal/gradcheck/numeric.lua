--- The values that differences are taken of: in float64, on the reference backend.

local World = require "wick.internal.gradcheck.world"
local attempt = require "wick.internal.attempt"
local check = require "wick.internal.check"
local private = require("wick.core").private
local wick = require "wick"

local ROUNDING = 2 ^ -50 -- a few units in the last place
local FLOAT64 = { dtype = "float64", backend = "cpu" }

---@class wick.internal.Numeric
---@field where string
---@field subject wick.internal.Subject
---@field world wick.internal.World
---@field evaluate wick.internal.Evaluate
---@field xs wick.Tensor[]
---@field flat wick.Tensor[] Views of those, to write through.
---@field written table<integer, wick.Tensor> The first values of those that the function writes to.
---@field base wick.Tensor The outputs where nothing is moved.
---@field shapes integer[][] Theirs.
---@field size? integer
local Numeric = {}
Numeric.__index = Numeric

---@param bytes string[]
---@param ... integer
---@return wick.Tensor
local function from_bytes(bytes, ...)
  return wick.frombytes(table.concat(bytes), "float64", { ... }, { backend = "cpu" })
end

function Numeric:undo_writes()
  for i, origin in pairs(self.written) do
    self.flat[i]:copy_(origin)
  end
end

--- To be called inside the world. Bytes, since an output may be a view of what is moved next.
---@return string bytes
---@return wick.Tensor[] outputs
function Numeric:sample()
  local outputs = self.evaluate()
  local bytes = outputs[1]:tobytes()
  for i = 2, #outputs do
    bytes = bytes .. outputs[i]:tobytes()
  end
  self:undo_writes()
  if self.size and #bytes ~= 8 * self.size then
    check.fail(
      self.where,
      "the output changes its shape when an input moves, so it has no derivative there"
    )
  end
  return bytes, outputs
end

---@param world wick.internal.World
---@param slot wick.internal.Slot
---@return wick.Tensor
local function origin_of(world, slot)
  return world:import((slot.point or slot.value):contiguous())
end

---@param where string
---@param subject wick.internal.Subject
---@param start wick.internal.Start
---@return wick.internal.Numeric
function Numeric.new(where, subject, start)
  local world = World.new(start, "reference", true)
  world.is_numeric = true
  local side = setmetatable({ where = where, subject = subject, world = world }, Numeric)
  side.xs, side.flat, side.shapes, side.written = {}, {}, {}, {}
  for i, slot in ipairs(subject.slots) do
    side.xs[i] = origin_of(world, slot):requires_grad_()
    side.flat[i] = side.xs[i]:detach():flatten()
  end
  side.evaluate = subject.bind(world, side.xs)
  local bytes, outputs = world:run(side.sample, side)
  for i, x in ipairs(side.xs) do
    side.written[i] = private.version(x) > 0 and origin_of(world, subject.slots[i]):flatten() or nil
  end
  side:undo_writes()
  for i, output in ipairs(outputs) do
    side.shapes[i] = output.shape
  end
  side.size = #bytes // 8
  side.base = from_bytes({ bytes }, side.size)
  return side
end

--- Slopes on either side, and across: a row for each direction, a column for each output element.
---@class wick.internal.Slopes
---@field left wick.Tensor
---@field right wick.Tensor
---@field central wick.Tensor
---@field noise wick.Tensor What the outputs' own rounding may have added.

--- The step that a value can really take, which is never 0.
---@param value number
---@param eps number
---@return number
local function step_at(value, eps)
  local step = (value + math.max(eps, math.abs(value) * 2 ^ -44)) - value
  return step == step and step or eps
end

--- An output that stays infinite, as under a mask, does not change.
---@param after wick.Tensor
---@param before wick.Tensor
---@return wick.Tensor
local function change(after, before)
  return after:eq(before):where(0, after - before)
end

---@param high wick.Tensor
---@param low wick.Tensor
---@param steps number[]
---@return wick.internal.Slopes
function Numeric:slopes_between(high, low, steps)
  local step = wick.tensor(steps, FLOAT64):unsqueeze(2)
  return {
    left = change(self.base, low) / step,
    right = change(high, self.base) / step,
    central = change(high, low) / (2 * step),
    noise = self.base:abs():nan_to_num(0, 0) * ROUNDING / step,
  }
end

--- Moves each of some elements of a slot in turn.
---@param slot integer
---@param elements integer[]
---@param eps number
---@return wick.internal.Slopes
function Numeric:by_element(slot, elements, eps)
  local flat, above, below, steps = self.flat[slot], {}, {}, {}
  local values = flat:index_select(1, elements):totable()
  self.world:run(function()
    for i, element in ipairs(elements) do
      steps[i] = step_at(values[i], eps)
      flat[element] = values[i] + steps[i]
      above[i] = self:sample()
      flat[element] = values[i] - steps[i]
      below[i] = self:sample()
      flat[element] = values[i]
    end
  end)
  return self:slopes_between(
    from_bytes(above, #elements, self.size),
    from_bytes(below, #elements, self.size),
    steps
  )
end

--- To be called inside the world. Gives a row of outputs for each element, with that one moved.
---@param slot integer
---@param elements wick.Tensor A column.
---@param steps wick.Tensor
---@return wick.Tensor
function Numeric:sample_together(slot, elements, steps)
  local xs, x = table.move(self.xs, 1, #self.xs, 1, {}), self.xs[slot]
  local moved = self.flat[slot]:expand(#elements, -1):scatter_add(2, elements, steps)
  local outputs = wick.vmap(function(example)
    xs[slot] = example
    return (self.subject.bind(self.world, xs)())
  end)(moved:reshape({ #elements, table.unpack(x.shape) }):requires_grad_())
  for i, output in ipairs(outputs) do
    outputs[i] = output:detach():unsqueeze(2):flatten(2)
  end
  return outputs[2] and wick.cat(outputs, 2) or outputs[1]
end

--- As `by_element`, with so many evaluations at a time under vmap. That spares the cost of each call,
--- and computes once what does not depend on the slot. Gives nil if the function cannot be mapped.
---@param slot integer
---@param elements integer[]
---@param eps number
---@param batch_size integer
---@return wick.internal.Slopes?
function Numeric:by_batch(slot, elements, eps, batch_size)
  local steps = self.flat[slot]:index_select(1, elements):totable()
  for i, value in ipairs(steps) do
    steps[i] = step_at(value, eps)
  end
  local ok, rows = attempt(self.world.run, self.world, function()
    local column, step = wick.tensor(elements, { dtype = "int64" }), wick.tensor(steps)
    local signed = wick.cat({ step, -step }):unsqueeze(2):split(batch_size)
    local parts = wick.cat({ column, column }):unsqueeze(2):split(batch_size)
    for i, part in ipairs(parts) do
      parts[i] = self:sample_together(slot, part, signed[i])
    end
    return wick.cat(parts)
  end)
  -- Whatever the function keeps of its last call should not be from under vmap.
  self.subject.bind(self.world, self.xs)
  self.world:run(self.sample, self)
  local halves = ok and rows:to("cpu"):split(#elements)
  return halves and self:slopes_between(halves[1], halves[2], steps) or nil
end

--- Moves a whole slot along a direction, and weighs the outputs into one.
---@param slot integer
---@param direction wick.Tensor
---@param weights wick.Tensor
---@param eps number
---@return wick.internal.Slopes
function Numeric:along(slot, direction, weights, eps)
  local flat = self.flat[slot]
  local origin, is_weighed = flat:clone(), weights:ne(0)
  local function slope(step)
    flat:copy_(origin + direction:to "reference" * step)
    local moved = from_bytes({ (self.world:run(self.sample, self)) }, self.size)
    return (is_weighed:where(change(moved, self.base), 0) * weights):sum():reshape(1, 1) / step
  end
  local left, right = slope(-eps), slope(eps)
  flat:copy_(origin)
  local noise = (self.base:nan_to_num(0, 0, 0) * weights):square():sum():sqrt():reshape(1, 1)
    * ROUNDING
    / eps
  return { left = left, right = right, central = (left + right) / 2, noise = noise }
end

return Numeric
