--- What is checked: a function, the tensors to differentiate by, and the same for its derivatives.

local check = require "wick.internal.check"
local core = require "wick.core"
local mirror = require "wick.internal.transforms.mirror"
local tree = require "wick.internal.tree"
local wick = require "wick"

local subject = {}

--- A tensor to differentiate by.
---@class wick.internal.Slot
---@field name string
---@field key any What a report's `input` is: a position, or the name.
---@field value wick.Tensor
---@field point? wick.Tensor Where to differentiate, if not at the value.
---@field path? wick.internal.Path Among the arguments, unless the function captures it.
---@field is_sampled? boolean It is checked by projections, even in a full check.

--- Gives the float outputs, and a function that names one by its position.
---@alias wick.internal.Evaluate fun(): wick.Tensor[], fun(i: integer): string

---@class wick.internal.Subject
---@field order integer
---@field slots wick.internal.Slot[]
---@field bind fun(world: wick.internal.World, xs: wick.Tensor[]): wick.internal.Evaluate

---@param tensor wick.Tensor
---@param path wick.internal.Path
---@return wick.internal.Slot
function subject.input_slot(tensor, path)
  return { name = tree.path_text("input", path), key = path[1], value = tensor, path = path }
end

---@param where string
---@param inputs table
---@param wrt? table By position; an input that it does not mention is as `default` says.
---@param default boolean
---@return wick.internal.Slot[]
function subject.input_slots(where, inputs, wrt, default)
  local slots, tensors, paths = {}, mirror.floats(where, inputs)
  for i, tensor in ipairs(tensors) do
    local wanted = wrt and wrt[paths[i][1]]
    if wanted or wanted == nil and default then
      slots[#slots + 1] = subject.input_slot(tensor, paths[i])
    end
  end
  return slots
end

---@param where string
---@param ... any
---@return wick.Tensor[] outputs
---@return fun(i: integer): string name_of
local function outputs_among(where, ...)
  local results = { ... }
  local first = results[1]
  local function name_of(i)
    return tree.path_text("output", select(2, mirror.floats(where, results))[i])
  end
  if select("#", ...) == 1 and wick.is_tensor(first) and first:is_floating_point() then
    return results, name_of
  end
  local outputs = mirror.floats(where, results)
  if not outputs[1] then
    local given = wick.is_tensor(first) and first.dtype or check.describe(first)
    check.fail(where, "the function must return a float tensor, not %s", given)
  end
  return outputs, name_of
end

---@param where string
---@param f function
---@param reference? function For the numeric side.
---@param inputs table With the count in `n`.
---@param slots wick.internal.Slot[]
---@return wick.internal.Subject
function subject.of(where, f, reference, inputs, slots)
  local function bind(world, xs)
    local paths, given = {}, {}
    for i = #slots, 1, -1 do
      world:assign(slots[i].value, xs[i])
      if slots[i].path then
        paths[#paths + 1], given[#given + 1] = slots[i].path, xs[i]
      end
    end
    local args, fn = tree.rebuild(inputs, paths, given), world.is_numeric and reference or f
    return function()
      world:reset()
      return outputs_among(where, fn(table.unpack(args, 1, inputs.n)))
    end
  end
  return { order = 1, slots = slots, bind = bind }
end

--- Numbers that are neither small nor alike, and that every float dtype holds exactly.
---@param shape integer[]
---@return wick.Tensor
function subject.random_weights(shape)
  local options = { dtype = "float64", backend = "cpu" }
  return wick.randint(64, 192, shape, options) / 128 * (wick.randint(0, 1, shape, options) * 2 - 1)
end

--- The same subject at a point close by, which lies on no kink.
---@param original wick.internal.Subject
---@return wick.internal.Subject
function subject.nudged(original)
  local slots = {}
  wick.manual_seed(0)
  for i, slot in ipairs(original.slots) do
    local value = slot.value:detach()
    local shift = subject.random_weights(value.shape)
      * (1 + wick.rand(value.shape, { backend = "cpu" }) / 8)
    slots[i] = setmetatable(
      { point = value + (value:abs() + 0.1) * shift:to(value) / 64 },
      { __index = slot }
    )
  end
  return { order = original.order, slots = slots, bind = original.bind }
end

--- The gradients of a weighted sum of the outputs. The weights are checked as inputs, so that each
--- rule is also differentiated by its incoming gradient.
---@param lower wick.internal.Subject
---@param outputs wick.Tensor[] Those of an evaluation of `lower`.
---@param name_of fun(i: integer): string
---@return wick.internal.Subject
function subject.derivative(lower, outputs, name_of)
  local count = #lower.slots
  local slots = table.move(lower.slots, 1, count, 1, {})
  for i, output in ipairs(outputs) do
    local name = "the weights of " .. name_of(i)
    slots[count + i] =
      { name = name, key = name, value = subject.random_weights(output.shape):to(output) }
  end
  local function gradient_name(i)
    return "the gradient of " .. slots[i].name
  end
  local function bind(world, xs)
    local own, weights = table.move(xs, 1, count, 1, {}), table.move(xs, count + 1, #xs, 1, {})
    local evaluate = lower.bind(world, own)
    local options = { create_graph = true, allow_unused = true }
    return function()
      return core.autograd.grad((evaluate()), own, weights, options), gradient_name
    end
  end
  return { order = lower.order + 1, slots = slots, bind = bind }
end

return subject
