-- Calls as lists of arguments, in which a slot stands for a random tensor of a shape.

local inputs = require "spec.support.inputs"
local wick = require "wick"

local slots = {}

local Slot = {}

--- Gives a maker of slots, whose tensors come from `draw(shape, dtype)`.
function slots.of(draw)
  return function(...)
    return setmetatable({ draw = draw, shape = { ... } }, Slot)
  end
end

function slots.between(low, high)
  return slots.of(function(shape, dtype)
    return inputs.random(shape, dtype, low, high)
  end)
end

--- Adds calls to a list of them.
function slots.with(calls, ...)
  return table.move({ ... }, 1, select("#", ...), #calls + 1, calls)
end

--- A copy of the arguments with `fill(slot)` for each slot, and other tensors on a backend.
local function filled(value, fill, backend)
  if getmetatable(value) == Slot then
    return fill(value)
  elseif type(value) ~= "table" then
    return backend and wick.is_tensor(value) and value:to(backend) or value
  end
  local copy = {}
  for _, key in ipairs(inputs.keys(value)) do
    copy[key] = filled(value[key], fill, backend)
  end
  return copy
end

--- Random tensors for a call's slots. Extents of `emptied` become 0.
function slots.drawn(call, dtype, emptied)
  local tensors = {}
  filled(call, function(slot)
    local shape = {}
    for d, extent in ipairs(slot.shape) do
      shape[d] = extent == emptied and 0 or extent
    end
    tensors[#tensors + 1] = slot.draw(shape, dtype)
  end)
  return tensors
end

--- The call's arguments, with these tensors in its slots.
function slots.arguments(call, tensors)
  local used = 0
  return table.unpack(filled(call, function()
    used = used + 1
    return tensors[used]
  end, tensors[1].backend))
end

return slots
