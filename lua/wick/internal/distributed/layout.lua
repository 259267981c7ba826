--- How a model's gradients are packed into buckets. It is worked out for each backward pass, since
--- parameters may be frozen, converted or replaced in between.

local collectives = require "wick.internal.distributed.collectives"
local members = require "wick.internal.members"

local MEBIBYTE = 1 << 20
local ELEMENT_BYTES = { float32 = 4, float64 = 8 }

---@class wick.internal.Bucket
---@field dtype wick.DType
---@field length integer
---@field n_slots integer

--- A parameter's place in a bucket.
---@class wick.internal.Slot
---@field parameter wick.Tensor
---@field bucket integer
---@field first integer
---@field length integer

---@class wick.internal.Layout
---@field slots wick.internal.Slot[]
---@field buckets wick.internal.Bucket[] In the order in which they are sent.
---@field buffers wick.Tensor[] Those that follow rank 1's.
---@field shapes string Of all those tensors, for the ranks to compare.

--- Gives a parameter a slot in the open bucket of its dtype, which closes once it has reached the
--- cap. The first has a low cap, so that something travels early in the pass.
---@param layout wick.internal.Layout
---@param open table<wick.DType, integer?>
---@param parameter wick.Tensor
---@param cap number In MiB.
local function add_slot(layout, open, parameter, cap)
  local dtype = collectives.summable_dtype(parameter)
  if not open[dtype] then
    table.insert(layout.buckets, { dtype = dtype, length = 0, n_slots = 0 })
  end
  local number, length = open[dtype] or #layout.buckets, parameter:numel()
  local bucket = layout.buckets[number]
  local slot =
    { parameter = parameter, bucket = number, first = bucket.length + 1, length = length }
  table.insert(layout.slots, slot)
  bucket.length, bucket.n_slots = bucket.length + length, bucket.n_slots + 1
  local most_bytes = (number == 1 and math.min(cap, 1) or cap) * MEBIBYTE
  open[dtype] = bucket.length * ELEMENT_BYTES[dtype] < most_bytes and number or nil
end

--- The last parameters come first, as their gradients mostly do.
---@param replica wick.internal.Replica
---@return wick.internal.Layout
return function(replica)
  local layout, open, shapes = { slots = {}, buckets = {}, buffers = {} }, {}, {}
  local found = members.unique(replica.module, function(member)
    if member.kind == "parameter" then
      return member.value.requires_grad
    end
    return member.kind ~= "module" and replica.broadcasts_buffers
  end)
  for i = #found, 1, -1 do
    local member = found[i]
    shapes[#shapes + 1] = member.name .. " " .. collectives.describe(member.value)
    if member.kind == "parameter" then
      add_slot(layout, open, member.value, replica.bucket_cap)
    else
      table.insert(layout.buffers, member.value)
    end
  end
  layout.shapes = table.concat(shapes, "\n")
  return layout
end
