--- The exchange of gradients in one backward pass. It works on values, so under compile it runs in
--- each call of the plan, and not in the trace.
---
--- A rank's term for a parameter is its old `.grad`, plus its new gradient weighted by its share of
--- the samples. The mean of the terms is the new `.grad`, whether or not the old ones were equal.

local follow_buffers = require "wick.internal.distributed.buffers"
local job = require "wick.internal.distributed.job"
local wick = require "wick"

--- A model's part in a pass.
---@class wick.internal.Part
---@field replica wick.internal.Replica
---@field layout wick.internal.Layout
---@field is_used boolean[] By slot: whether this rank has a gradient for it, old or new.
---@field is_sent boolean False under no_sync.

--- The memory of a bucket, which a replica keeps from pass to pass.
---@class wick.internal.Store
---@field terms wick.Tensor
---@field total wick.Tensor
---@field n_missing integer

---@class wick.internal.Round
---@field package parts wick.internal.Part[]
---@field package weights table<wick.internal.Part, number> This rank's; their mean is 1.
---@field package is_used table<wick.internal.Slot, boolean> On any rank.
---@field package unsent wick.internal.Store[] All ranks send them in this order.
local Round = {}
Round.__index = Round

--- In a field, since Lua's generational collector takes whatever an upvalue is given for old.
---@type { round: wick.internal.Round? }
local unfinished = {}

---@param part wick.internal.Part
---@return string
local function describe(part)
  local layout, text = part.layout, "DataParallel number %d (%d parameters in %d buckets)%s"
  local mode = part.is_sent and "" or " under no_sync"
  return text:format(part.replica.number, #layout.slots, #layout.buckets, mode)
end

---@param parts wick.internal.Part[]
local function agree_on(parts)
  local models, shapes = {}, {}
  for i, part in ipairs(parts) do
    models[i], shapes[i] = describe(part), part.replica.bucket_cap .. "\n" .. part.layout.shapes
  end
  job.agree("backward", "backward: " .. table.concat(models, " and "), table.concat(shapes, "\n"))
end

--- Learns how many samples the ranks have, and which parameters any of them has used.
---@package
---@param part wick.internal.Part
function Round:take_census(part)
  local own = { part.replica.n_samples }
  for i, is_used in ipairs(part.is_used) do
    own[i + 1] = is_used and 1 or 0
  end
  local counts = wick.tensor(own, { dtype = "int64", backend = "cpu" })
  job.mpi.all_reduce(counts, "sum")
  local sums = counts:totable()
  self.weights[part] = own[1] * job.size / math.max(sums[1], 1)
  for i, slot in ipairs(part.layout.slots) do
    self.is_used[slot] = sums[i + 1] > 0
  end
end

---@package
---@param part wick.internal.Part
function Round:prepare_stores(part)
  local stores = {}
  for i, bucket in ipairs(part.layout.buckets) do
    local store = part.replica.stores[i]
    if not store or #store.terms ~= bucket.length or store.terms.dtype ~= bucket.dtype then
      local options = { dtype = bucket.dtype, backend = "cpu" }
      store = {
        terms = wick.zeros({ bucket.length }, options),
        total = wick.zeros({ bucket.length }, options),
        n_missing = 0,
      }
    end
    stores[i], store.n_missing = store, bucket.n_slots
    self.unsent[#self.unsent + 1] = part.is_sent and store or nil
  end
  part.replica.stores = stores
end

---@package
---@param even_unfilled? boolean
function Round:send(even_unfilled)
  local unsent = self.unsent
  while unsent[1] and (even_unfilled or unsent[1].n_missing == 0) do
    job.mpi.start_sum(unsent[1].terms, unsent[1].total)
    table.remove(unsent, 1)
  end
end

--- A pass that failed has left buckets unsent, which other ranks may have sent. They go now, so
--- that the ranks are in step again.
---@param parts wick.internal.Part[]
---@return wick.internal.Round
function Round.open(parts)
  if unfinished.round then
    unfinished.round:send(true)
  end
  agree_on(parts)
  job.mpi.finish_sums()
  local round = setmetatable({ parts = parts, weights = {}, is_used = {}, unsent = {} }, Round)
  for _, part in ipairs(parts) do
    round:take_census(part)
  end
  unfinished.round = round
  for _, part in ipairs(parts) do
    round:prepare_stores(part)
  end
  return round
end

---@param bucket wick.Tensor
---@param slot wick.internal.Slot
---@return wick.Tensor
local function view_of(bucket, slot)
  local first = slot.length > 0 and slot.first or 1
  return bucket:narrow(1, first, slot.length):reshape(slot.parameter.shape)
end

--- Fills a slot, and sends the buckets that are then ready. A rank without samples adds nothing,
--- not even the NaN that the mean of no losses may have led to.
---@param part wick.internal.Part
---@param slot wick.internal.Slot
---@param gradient? wick.Tensor
---@param old? wick.Tensor
function Round:put(part, slot, gradient, old)
  local store, weight = part.replica.stores[slot.bucket], self.weights[part]
  local term, scale = view_of(store.terms, slot), part.is_sent and 1 / job.size or 1
  if gradient and weight > 0 then
    local on_host <close> = gradient:to "cpu"
    term:copy_(on_host):mul_(weight * scale)
  else
    term:zero_()
  end
  if old then
    term:add_(old:to "cpu", { alpha = scale })
  end
  store.n_missing = store.n_missing - 1
  self:send()
end

--- Waits for the buckets. The ranks first agree that all of them have come this far, since one
--- whose pass has failed would be waited for in vain. The results may be views of the buckets.
---@return table<integer, wick.Tensor> grads For each slot of each part, unless no rank has used it.
function Round:close()
  job.agree("backward", "backward: its end")
  job.mpi.finish_sums()
  unfinished.round = nil
  local grads, count = {}, 0
  for _, part in ipairs(self.parts) do
    follow_buffers(part.is_sent and part.layout.buffers or {})
    for _, slot in ipairs(part.layout.slots) do
      local store, parameter = part.replica.stores[slot.bucket], slot.parameter
      local grad = view_of(part.is_sent and store.total or store.terms, slot)
      count = count + 1
      grads[count] = self.is_used[slot] and grad:to(parameter.dtype):to(parameter.backend) or nil
    end
  end
  return grads
end

return Round
